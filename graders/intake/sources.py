"""Telling source code from what only looks like it, and reading it however it was saved."""

import codecs
import io
import re
import tokenize
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath

from graders.errors import UsageError
from graders.spec.model import MEGABYTE
from graders.text import UNKNOWN_ENCODING, decode, plain_lines

MOST_SOURCE_BYTES = MEGABYTE
_BY_SUFFIX = {
    ".doc": "a Word document",
    ".docx": "a Word document",
    ".odt": "a word-processor document",
    ".pages": "a Pages document",
    ".pdf": "a PDF",
    ".rtf": "an RTF document",
    ".ipynb": "a Jupyter notebook",
    ".png": "a picture",
    ".jpg": "a picture",
    ".jpeg": "a picture",
    ".rar": "a RAR archive",
    ".7z": "a 7-Zip archive",
    ".tar": "a tar archive",
    ".gz": "a gzip archive",
    ".tgz": "a gzip archive",
    ".bz2": "a bzip2 archive",
    ".xz": "an xz archive",
}
_BY_START = (
    (b"%PDF-", ".pdf"),
    (b"{\\rtf", ".rtf"),
    (b"\xd0\xcf\x11\xe0", ".doc"),
    (b"\x89PNG", ".png"),
    (b"\xff\xd8\xff", ".jpg"),
)
# Text that starts with one of these is full of zero bytes, and is not binary for that.
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_COMMENT_OR_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|//.*|/\*[\s\S]*?\*/"""
_DECLARATION = r"\A((?:[^\n]*\n)?[ \t]*#[^\n]*?coding[:=][ \t]*)[-\w.]+"


def foreign_kind(name: str, data: bytes) -> str:
    """What the file is if it is not plain text, by its name or its content; else ""."""
    suffix = PurePosixPath(name).suffix.lower()
    suffix = next((real for start, real in _BY_START if data.startswith(start)), suffix)
    if data.startswith(b"PK\x03\x04") and suffix not in _BY_SUFFIX:
        return _BY_SUFFIX[".docx"] if b"word/document" in data else "a zip archive"
    if data.lstrip()[:1] == b"{" and b'"cells"' in data and b'"nbformat"' in data:
        suffix = ".ipynb"
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    return "a binary file" if _is_binary(data[:4096]) else ""


def _is_binary(head: bytes) -> bool:
    if head.startswith(_WIDE_MARKS):
        return False
    controls = len(re.findall(rb"[\x01-\x08\x0e-\x19]", head))
    return b"\0" in head or controls > 3 + len(head) / 50


def refuse_foreign(label: str, data: bytes) -> None:
    if kind := foreign_kind(label, data):
        if "notebook" in kind:
            fix = "Export it as a Python script, and hand that in."
        elif "archive" in kind:
            fix = "Unpack it, or hand in a file whose name ends in .zip or .tar.gz."
        else:
            fix = "Hand in the program itself, saved from a code editor as plain UTF-8 text."
        raise UsageError(f"{label} is {kind}, not source code. {fix}")


def read_source(label: str, data: bytes) -> tuple[str, list[str]]:
    """The file's text, and a note if it was saved in a way that the student should change."""
    refuse_foreign(label, data)
    if len(data) > MOST_SOURCE_BYTES:
        raise UsageError(
            f"{label} is too large for source code: the limit is "
            f"{MOST_SOURCE_BYTES // MEGABYTE} MB. Move its data to a file beside it."
        )
    text, encoding = _decoded(data)
    if encoding == UNKNOWN_ENCODING:
        raise UsageError(
            f"{label} is in an encoding that cannot be recognised. Save the file as UTF-8."
        )
    # It is run as UTF-8 from here on, whatever its first lines declare.
    text = re.sub(_DECLARATION, r"\1utf-8", text)
    if encoding == "utf-8" and not data.startswith(b"\xef\xbb\xbf"):
        return text, []
    saved = "with a byte-order mark (BOM)" if encoding == "utf-8" else f"as {encoding.upper()}"
    return text, [f"{label} was saved {saved}. That costs nothing, but save it as plain UTF-8."]


def text_of(data: bytes) -> str:
    """A file's text, to search in. One that is too large for source code has only its start."""
    if len(data) > MOST_SOURCE_BYTES:
        return data[:MOST_SOURCE_BYTES].decode(errors="replace")
    return _decoded(data)[0]


def code_of(text: str) -> str:
    """Source in a language of C's family, without its comments and strings."""
    return re.sub(_COMMENT_OR_STRING, " ", text)


@lru_cache(maxsize=128)
def _decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding. Each step of intake asks for them, and only the first pays."""
    text, encoding = decode(data)
    if encoding != "utf-8":
        with suppress(SyntaxError, ValueError, LookupError):  # It declares none, or a wrong one.
            declared, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
            return plain_lines(data.decode(declared)), declared
    return text, encoding
