"""Reading text as people save it, and showing it so that it stays text."""

import codecs
import re
from collections.abc import Sequence

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
DECLARED_ENCODING = rb"\A((?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)"
# Controls, direction overrides, line separators, and what XML or UTF-8 cannot hold.
_UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
CONTROL_CODES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # Colours and cursor movements.
    r"|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)"  # Window titles and links.
    r"|\x1b[()][0-9A-B]|\x1b[c=>78]"
)


def decode(data: bytes) -> tuple[str, str]:
    """The text, with `\\n` line ends, and the encoding in which it was saved."""
    encoding = _encoding_of(data)
    text = data.decode(encoding, errors="replace").lstrip("\ufeff")
    # DOS editors end a file with Ctrl-Z; a file converted twice has two CRs a line.
    return re.sub(r"\r\r\n|\r\n?", "\n", text).removesuffix("\x1a"), encoding


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    for encoding, high, low in (("utf-16-le", 1, 0), ("utf-16-be", 0, 1)):
        if head[high::2].count(0) > len(head) / 3 and head[low::2].count(0) <= len(head) / 50:
            return encoding
    declared = re.match(DECLARED_ENCODING, head)
    for encoding in ("utf-8", declared[2].decode() if declared else "cp1252", "cp1252"):
        try:
            data.decode(encoding)
        except (ValueError, LookupError):
            continue
        return encoding
    return "latin-1"


def printable(text: str) -> str:
    """The text with everything that could drive a terminal or break a file spelled out."""
    if text.replace("\n", "").isprintable():  # Most text is, and the pattern is slow to compile.
        return text
    return re.sub(_UNPRINTABLE, lambda found: ascii(found[0])[1:-1], text)


def shorten(text: str, most: int = 200) -> str:
    """The text, with an unmistakable mark where its end was cut off."""
    if len(text) <= most:
        return text
    return f"{text[:most]}[… {len(text) - most:,} more characters]"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def first_few(names: Sequence[str], most: int) -> str:
    """`a; b; and 3 more`. A name may hold a comma."""
    return "; ".join(names[:most]) + f"; and {len(names) - most} more" * (len(names) > most)


def amount(points: float) -> str:
    """Points as people write them: `90`, `93.33`."""
    return f"{points:.2f}".rstrip("0").rstrip(".")


def squashed(text: str) -> str:
    """Only the letters and digits, in one case: what is left to compare when style is free."""
    return "".join(filter(str.isalnum, text.casefold()))
