"""File names as browsers, editors and course platforms change them."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from graders.text import squashed

# `Name (1)`, `Name-2`, `Name copy`, `Name - Copy (2)`, and the UUID that Canvas adds.
_COPY_MARK = re.compile(
    r"(?: ?\(\d+\)|-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?: -)? copy(?: \d+)?)$",
    re.IGNORECASE,
)
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_TEST = r"(?:^|/)(?:(?i:tests?)/|test(?:_|[A-Z])[^/]*$|[^/]*(?:_test|Tests?)\.\w+$)"


def is_test(path: str) -> bool:
    """Whether a file is, by its name or its folder's, a test of the program and no part of it."""
    return bool(re.search(_TEST, path))


def split_name(name: str) -> tuple[str, str]:
    """The stem and the suffix, without the `.txt` or second suffix that an editor added."""
    path = PurePosixPath(name)
    inner = PurePosixPath(path.stem)
    if path.name.lower().endswith(".ipynb.json"):  # As some browsers save a notebook.
        return inner.stem, inner.suffix
    if inner.suffix.lower() == ".tar":
        return inner.stem, inner.suffix + path.suffix
    if re.fullmatch(r"\.[A-Za-z+]{1,4}|\.ipynb", inner.suffix) and path.suffix.lower() in (
        ".txt",
        inner.suffix.lower(),
    ):
        path = inner
    return path.stem, path.suffix


def original_stems(stem: str) -> list[str]:
    """The stem, then what it may have been before each mark of a copy was added."""
    stems = [stem]
    while (shorter := _COPY_MARK.sub("", stems[-1])) != stems[-1]:
        stems.append(shorter)
    return stems


def expected_name(name: str, wanted: Iterable[str]) -> str:
    """The wanted name that this file stands for, or "". A wanted `name.*` takes any suffix."""
    stem, suffix = split_name(name)
    stems = [squashed(each) for each in original_stems(stem)]
    for want in wanted:
        want_stem, want_suffix = split_name(want)
        if squashed(want_stem) in stems and want_suffix.lower() in (suffix.lower(), ".*"):
            return want_stem + (suffix if want_suffix == ".*" else want_suffix)
    return ""
