"""Reading and writing the user's files, with errors that a person can act on."""

import errno
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from graders.errors import UsageError
from graders.text import decode


class FileInUseError(UsageError):
    """A file cannot be replaced while another program has it open, as is the rule on Windows."""


def working_folder() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise UsageError(
            f"The working folder cannot be used: {error.strerror}. Change to another, with `cd`."
        ) from None


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def read_text(path: Path) -> str:
    return decode(read_bytes(path))[0]


def write_atomically(
    path: Path, content: str | bytes, through_link: bool = False, durable: bool = False
) -> None:
    """Write so that a reader, or a run killed midway, finds the old file or the new one.

    The file keeps its permissions. A link is replaced, since a student's checkout may hold one
    that leads anywhere, unless `through_link` says that the folder is the instructor's own.
    With `durable`, the content is on the disk on return, and so outlasts a power cut.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which must stay a device.
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path)) if through_link and path.is_symlink() else path
        target.parent.mkdir(parents=True, exist_ok=True)
        _replace(target, data, durable)
    except OSError as error:
        fix = "Make room" if error.errno == errno.ENOSPC else "Choose a place that you can write to"
        raise UsageError(f"Cannot write {path}: {error.strerror}. {fix}.") from None


def _replace(path: Path, data: bytes, durable: bool) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            _copy_permissions(path, partial)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        try:
            partial.replace(path)
        except PermissionError:  # The folder took the new file, so it is the old one that is held.
            raise FileInUseError(
                f"Cannot replace {path}, which another program such as Excel may have open. "
                "Close it, and try again."
            ) from None
    finally:
        partial.unlink(missing_ok=True)
    if durable:
        _sync_folder(path.parent)


def _copy_permissions(old: Path, new: Path) -> None:
    """Some file systems have none, and only a member may give a file to a group."""
    with suppress(OSError):
        facts = old.lstat()
        if stat.S_ISREG(facts.st_mode) and sys.platform != "win32":
            new.chmod(stat.S_IMODE(facts.st_mode))
            os.chown(new, -1, facts.st_gid)


def _sync_folder(folder: Path) -> None:
    """A rename is on the disk once its folder is. Windows cannot open a folder, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
