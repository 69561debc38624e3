"""Lines of styled text: wrapping them, and writing them plain or in colour.

Student text only ever travels as a span's text, so it is never read as markup.
"""

import os
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO

from graders.text import printable

WIDTH = 80


class Span(NamedTuple):
    """A stretch of a line in one style, which is given in rich's notation."""

    text: str
    style: str = ""


Line = list[Span]


def cells(text: str) -> int:
    """How many columns of a terminal the text fills."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def paragraph(
    text: str, indent: int = 0, lead: Sequence[Span] = (), style: str = ""
) -> Iterator[Line]:
    """Prose, wrapped. Later lines line up with the end of `lead`."""
    hanging = indent + sum(cells(span.text) for span in lead)
    pieces = [
        piece
        for line in printable(text).split("\n")
        for piece in textwrap.wrap(line, WIDTH - hanging, break_on_hyphens=False)
    ]
    for number, piece in enumerate(pieces or [""]):
        start = [Span(" " * hanging)] if number else [Span(" " * indent), *lead]
        yield [*start, Span(piece, style)]


def clipped(text: str, room: int) -> str:
    """One line of text, with an unmistakable mark if it had to be cut."""
    text = printable(text).expandtabs(4).replace("\n", "\\n")
    if cells(text) <= room:
        return text
    kept = text[: room - 3]
    while cells(kept) > room - 3:
        kept = kept[:-1]
    return kept + "[…]"


def as_plain(lines: Iterable[Line]) -> str:
    return "".join("".join(span.text for span in line).rstrip(" ") + "\n" for line in lines)


def takes_control_codes(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def show(lines: Iterable[Line]) -> None:
    """Write to standard output, in colour on a terminal unless NO_COLOR is set."""
    if not takes_control_codes(sys.stdout) or os.environ.get("NO_COLOR"):
        sys.stdout.write(as_plain(lines))
    elif texts := list(lines):
        from rich.console import Console
        from rich.text import Text

        text = Text("\n").join(Text.assemble(*line) for line in texts)
        Console(highlight=False, soft_wrap=True).print(text)
    sys.stdout.flush()
