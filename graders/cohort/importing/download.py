"""The class's folder or zip, as items (files or folders) that are read one at a time."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Protocol

from graders.errors import UsageError
from graders.intake.archive import check_member, damage_reported, member_name, read_member
from graders.intake.junk import is_junk
from graders.intake.upload import MOST_BYTES, MOST_FILES, Upload, read_upload, too_large


class Download(Protocol):
    """A folder or a zip, or one folder inside it."""

    # What lies at the top, and whether each is a folder.
    items: dict[str, bool]

    def inside(self, folder: str) -> "Download": ...

    def open(self, file: str) -> IO[bytes]: ...

    def read(self, item: str) -> Upload:
        """A folder's files, or a file under its own name. Raises UsageError if it is unfit."""


@contextmanager
def open_download(source: Path, leave_out: Collection[Path]) -> Iterator[Download]:
    """`leave_out` is what the instructor keeps among the submissions, such as the roster."""
    if source.is_dir():
        yield FolderDownload(source, leave_out)
        return
    if not source.is_file():
        raise UsageError(f"There is no folder or zip {source}. Check the path.")
    if source.suffix.lower() != ".zip" and not zipfile.is_zipfile(source):
        raise UsageError(
            f"{source} is neither a folder nor a zip. Name the one that holds the whole class; "
            f"for one submission, use `grade {source}`."
        )
    with damage_reported(str(source)):
        archive = zipfile.ZipFile(source)
    with archive:
        paths = {PurePosixPath(member_name(each)).parts: each for each in archive.infolist()}
        yield ZipDownload(archive, paths)


class FolderDownload:
    """A download that has been unpacked."""

    def __init__(self, root: Path, leave_out: Collection[Path]) -> None:
        self._root, self._leave_out = root.resolve(), leave_out
        theirs = {path.resolve() for path in leave_out}
        try:
            self.items = {
                path.name: path.is_dir()
                for path in sorted(self._root.iterdir())
                if not is_junk(path.name) and path not in theirs
            }
        except OSError as error:
            raise _unreadable(str(root), error) from None

    def inside(self, folder: str) -> Download:
        return FolderDownload(self._root / folder, self._leave_out)

    def open(self, file: str) -> IO[bytes]:
        try:
            return (self._root / file).open("rb")
        except OSError as error:
            raise _unreadable(file, error) from None

    def read(self, item: str) -> Upload:
        path = self._root / item
        # A link could lead to a solution, or to a classmate's work.
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise UsageError(f"{item} is a link or a device. Put the work itself in its place.")
        if self.items[item]:
            try:
                return read_upload(path)
            except UsageError as error:  # The student reads this, and has no use for our paths.
                raise UsageError(str(error).replace(str(path), item)) from None
        with self.open(item) as file:
            if path.stat().st_size > MOST_BYTES:
                raise UsageError(too_large(item))
            return Upload(item, {item: file.read()})


class ZipDownload:
    """A download that is read from its zip, so that nothing is unpacked to disk."""

    def __init__(
        self, archive: zipfile.ZipFile, paths: dict[tuple[str, ...], zipfile.ZipInfo]
    ) -> None:
        self._archive = archive
        self._below: dict[str, dict[tuple[str, ...], zipfile.ZipInfo]] = defaultdict(dict)
        for path, member in sorted(paths.items(), key=lambda pair: pair[0]):
            # A path that climbs out is no junk: it is kept, to be refused in a row of its own.
            if path and (".." in path or not is_junk("/".join(path))):
                self._below[path[0]][path[1:]] = member
        self.items = {
            item: any(below) or _is_folder(below[()]) for item, below in self._below.items()
        }

    def inside(self, folder: str) -> Download:
        return ZipDownload(self._archive, self._below[folder])

    def open(self, file: str) -> IO[bytes]:
        check_member(self._below[file][()], file)
        with damage_reported(file):
            return self._archive.open(self._below[file][()])

    def read(self, item: str) -> Upload:
        members = {
            "/".join(path) or item: member
            for path, member in self._below[item].items()
            if not _is_folder(member)
        }
        size = sum(member.file_size for member in members.values())
        if len(members) > MOST_FILES or size > MOST_BYTES:
            raise UsageError(too_large(item))
        for member in members.values():
            check_member(member, item)
        with damage_reported(item):
            files = {name: read_member(self._archive, each) for name, each in members.items()}
        return Upload(item, files)


def _is_folder(member: zipfile.ZipInfo) -> bool:
    return member_name(member).endswith("/")


def _unreadable(name: str, error: OSError) -> UsageError:
    return UsageError(f"Cannot read {name}: {error.strerror}. Check its permissions.")
