"""Reading and writing the user's files, with errors that a person can act on."""

import os
from pathlib import Path

from graders.errors import UsageError
from graders.text import decode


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


def write_atomically(path: Path, content: str | bytes) -> None:
    """Write so that a reader, or a run killed midway, finds the old file or the new one."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if path.exists() and not path.is_file():  # Such as /dev/stdout, which must stay a device.
            path.write_bytes(data)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error.strerror}. Choose a place that you can write to."
        ) from None
