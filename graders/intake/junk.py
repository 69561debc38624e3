"""Telling a person's files from those that editors and systems leave beside them."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

_JUNK = {"__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"}


def is_junk(name: str) -> bool:
    """Whether an editor or a system left the file, rather than a student."""
    return any(
        part in _JUNK or part.startswith((".", "~$")) or part.endswith("~")
        for part in PurePosixPath(name).parts
    )


def files_under(path: Path) -> Iterator[Path]:
    """The file itself, or a folder's files without what editors and Python leave there."""
    if not path.is_dir():
        yield path
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if not is_junk(name))
        yield from (Path(folder, name) for name in sorted(names) if not is_junk(name))
