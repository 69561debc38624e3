"""Reading and writing the user's files, with errors that a person can act on."""

import os
from pathlib import Path

from graders.errors import UsageError
from graders.text import decode


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())[0]
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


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
