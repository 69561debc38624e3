"""A package's files, held by their paths inside it, and writing them as a zip or a folder."""

import io
import os
import stat
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from graders.errors import UsageError
from graders.files import write_atomically
from graders.intake.upload import is_junk

Files = dict[str, bytes]


def files_under(path: Path) -> Iterator[Path]:
    """The file itself, or a folder's files without what editors and Python leave there."""
    if not path.is_dir():
        yield path
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if not is_junk(name))
        yield from (Path(folder, name) for name in sorted(names) if not is_junk(name))


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Mend or remove it.") from None


def write_zip(files: Mapping[str, bytes], path: Path) -> None:
    """The same files always give the same zip, since no entry has a date."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode is ignored.
            entry.external_attr = (stat.S_IFREG | (0o755 if data[:2] == b"#!" else 0o644)) << 16
            zipped.writestr(entry, data, zipfile.ZIP_DEFLATED)
    write_atomically(path, archive.getvalue())


def write_folder(files: Mapping[str, bytes], folder: Path) -> None:
    for name, data in files.items():
        write_atomically(folder / name, data)
