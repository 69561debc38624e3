"""Adding a case to the text of a spec. Every byte that is already there stays as it is."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from difflib import SequenceMatcher
from pathlib import Path

import yaml

from graders.author.course import from_here
from graders.checks import load_spec
from graders.compare.values import equal, written
from graders.errors import GradeError, SpecError, UsageError
from graders.files import read_text, write_atomically
from graders.spec.load import name_of
from graders.spec.model import Spec
from graders.spec.nodes import Node
from graders.spec.parsing import parse_yaml
from graders.text import decode

_LINE = re.compile(r"[^\r\n]*(?:\r\r\n|\r\n?|\n)|[^\r\n]+")
# A case's keys, each with its value as YAML. A mapping stands for indented lines.
Fields = Mapping[str, "str | Fields"]


def _reads_back(spelling: str, check: Callable[[Node], bool]) -> bool:
    try:
        return check(parse_yaml(f"key: {_indented(spelling, '  ')}\n", "", "").entries()["key"])
    except SpecError:
        return False


def _indented(text: str, indent: str) -> str:
    """The text with all its lines but the first indented."""
    return re.sub(r"\n(?=[^\n])", f"\n{indent}", text)


def quoted(text: str) -> str:
    return yaml.dump(text, default_style='"', allow_unicode=True, width=sys.maxsize).rstrip("\n")


def as_text(text: str) -> str:
    """The text as YAML, without quotes where that is safe, even as a key or within brackets."""
    return text if re.fullmatch(r"\w(?:[\w .()'!/-]*[\w.)!])?", text) else quoted(text)


def as_call(call: str) -> str:
    return call if _reads_back(call, lambda node: node.text() == call) else quoted(call)


def as_block(text: str) -> str:
    """A `|` block. Quotes are the last resort, for control codes and the like."""
    sign = "|2" if text.lstrip("\n").startswith((" ", "\t")) else "|"
    if not text.endswith("\n"):
        sign += "-"
    block = sign + "\n" + text.removesuffix("\n")
    return block if text and _reads_back(block, lambda node: node.text() == text) else quoted(text)


def as_value(value: object) -> str | None:
    """The value as YAML, or None if a spec has no way to write it."""
    spelling = quoted(value) if isinstance(value, str) else written(value)
    return spelling if _reads_back(spelling, lambda node: equal(value, node.value())) else None


def yaml_lines(fields: Fields, indent: int, step: int = 2) -> Iterator[str]:
    for key, value in fields.items():
        if isinstance(value, str):
            # The `2` of a `|2` block says how far its lines are indented.
            inner = " " * (indent + (2 if value.startswith("|2") else step))
            yield from f"{' ' * indent}{key}: {_indented(value, inner)}".split("\n")
        else:
            yield f"{' ' * indent}{key}:"
            yield from yaml_lines(value, indent + step, step)


def with_case(path: Path, name: str, fields: Fields) -> bytes:
    """The spec's bytes, with the case added after the last one."""
    data = path.read_bytes()
    text, encoding = decode(data)
    label = str(from_here(path))
    top = parse_yaml(text, label, "the spec")
    keys = top.entries()
    if "cases" not in keys:
        raise top.error("The spec has no 'cases'.", "Add a `cases:` line to it.")
    cases = keys["cases"].entries()
    if name in cases:
        raise cases[name].error(f"There is already a case '{name}'.", "Choose another name.")
    if text[keys["cases"].span[0] :].startswith("{") or text[top.span[0] :].startswith("{"):
        raise keys["cases"].error(
            "A case cannot be added between braces.", "Write each case on indented lines."
        )

    plain, lines = text.split("\n"), _LINE.findall(data.decode(encoding))
    outer = _indent_of(plain[keys["cases"].line - 1])
    first = next(iter(cases.values()), None)
    step = _indent_of(plain[first.line - 1]) - outer if first else 2
    end = _end_of_cases(keys, plain, len(lines))
    newline = next(iter(re.findall(r"\r\n|\r|\n", lines[0][-2:])), "\n")
    added = list(yaml_lines({as_text(name): fields}, outer + step, step))
    if cases:
        added.insert(0, "")
    gap = "" if lines[end - 1].endswith(("\r", "\n")) else newline
    lines.insert(end, gap + "".join(line + newline for line in added))
    try:
        return "".join(lines).encode(encoding)
    except UnicodeError:
        raise UsageError(
            f"{label} is saved as {encoding}, which cannot hold this case. Save it as UTF-8."
        ) from None


def _end_of_cases(keys: Mapping[str, Node], lines: list[str], count: int) -> int:
    """How many of the spec's `count` lines come before the place for a new case."""
    start = keys["cases"].line
    end = min((key.line - 1 for key in keys.values() if key.line > start), default=count)
    indent = _indent_of(lines[start - 1])
    # Blank lines, and comments that are not indented, belong to what follows.
    while re.fullmatch(rf"\s*| {{0,{indent}}}#.*|\.\.\.\s*", lines[end - 1]):
        end -= 1
    return end


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def loaded_as(path: Path, data: bytes) -> Spec:
    """The spec that `path` would be if it held `data`. The file itself is not touched."""
    # Beside the spec, where its referees and support files are.
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        write_atomically(draft, data)
        return load_spec(draft)._replace(name=name_of(path), path=path.resolve())
    except SpecError as error:
        if error.file != str(draft):
            raise
        raise _in_the_original(error, path, data) from None
    finally:
        draft.unlink(missing_ok=True)


def _in_the_original(error: SpecError, path: Path, draft: bytes) -> GradeError:
    """The error with its line in the author's file, unless it is about the new case."""
    matcher = SequenceMatcher(None, decode(draft)[0].split("\n"), read_text(path).split("\n"))
    for start, own_start, size in matcher.get_matching_blocks():
        if start < error.line <= start + size:
            line = error.line - start + own_start
            return SpecError(str(from_here(path)), line, error.cause, error.fix)
    return UsageError(f"The new case cannot be added. {error.cause}\n  {error.fix}")
