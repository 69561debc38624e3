"""Telling a person's files from those that editors and systems leave beside them."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

_JUNK = {"__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"}


def is_junk(name: str) -> bool:
    """Whether an editor or a system left the file, rather than a student."""
    return any(
        part in _JUNK or part.startswith((".", "~$")) or part.endswith("~")
        for part in PurePosixPath(name).parts
    )


def without_junk(names: Iterable[str]) -> list[str]:
    """An archive's paths, less the junk and any Python environment, whatever that is called."""
    names = list(names)
    marks = (re.match(r"(.+/)(?:pyvenv\.cfg$|conda-meta/)", name) for name in names)
    environments = tuple({mark[1] for mark in marks if mark})
    # A path that climbs out is no junk: it is kept, to be refused.
    return [
        name
        for name in names
        if ".." in name.split("/") or not (is_junk(name) or name.startswith(environments))
    ]


def is_environment(folder: Path) -> bool:
    """Whether a folder holds an installed Python, with thousands of files that nobody wrote."""
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def files_under(path: Path) -> Iterator[Path]:
    """The file itself, or a folder's files without what editors and Python leave there."""
    if not path.is_dir():
        yield path
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if not is_junk(name))
        yield from (Path(folder, name) for name in sorted(names) if not is_junk(name))
