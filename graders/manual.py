"""The manual's pages, which the wheel carries, so that nobody needs a clone to read them."""

import re
from pathlib import Path

from graders.files import read_text

_PACKAGE = Path(__file__).resolve().parent
# A wheel has the pages inside the package, and a checkout has them beside it.
FOLDER = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent / "docs"
REFERENCE = "spec-reference"


def page_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.md"))


def page(name: str) -> str:
    return read_text(FOLDER / f"{name}.md")


def sections(name: str) -> dict[str, str]:
    """The text under each of a page's headings, by the heading."""
    return dict(re.findall(r"^##+ (.+)\n((?s:.*?))(?=^##|\Z)", page(name), re.MULTILINE))


def meanings(section: str) -> dict[str, str]:
    """What a section's tables say of each key, without links. A key is a first cell of code."""
    rows = re.findall(r"^\| `([^`]+)` \| (.*?) \|(?: |$)", section, re.MULTILINE)
    return {key: without_links(meaning) for key, meaning in rows}


def without_links(markdown: str) -> str:
    return re.sub(r"!?\[([^\]\n]+)\]\([^)\s]+\)", r"\1", markdown)
