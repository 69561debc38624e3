"""Reading a YAML file into nodes. Whatever PyYAML refuses is told with its line and a fix."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

import yaml

from graders.errors import SpecError
from graders.files import read_text
from graders.spec.nodes import Document, Node

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MOST_NESTING = 40
_MOST_NODES = 200_000


def read_yaml(path: Path, name: str) -> Node:
    """The file's top node. `name` is what errors call it."""
    return parse_yaml(read_text(path), str(path), name)


# Recognising an assignment reads the spec that is then loaded.
@lru_cache(maxsize=8)
def parse_yaml(text: str, file: str, name: str) -> Node:
    try:
        _check_size(text, file)
        raw = yaml.compose(text, Loader=_LOADER)
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text, file) from None
    except (yaml.YAMLError, UnicodeError):
        odd = re.search("[^\t\n -~\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]", text)
        line = text.count("\n", 0, odd.start()) + 1 if odd else 1
        raise SpecError(
            file, line, "The file holds a control character.", "Remove it, and save as plain text."
        ) from None
    if raw is None:
        nowhere = yaml.Mark(file, 0, 0, 0, None, 0)
        raw = yaml.ScalarNode("", "", nowhere, nowhere)
    return Node(Document(file, text), raw, name)


def check_format(top: Node, known: int) -> None:
    """First of all, since a later format may have keys that this version does not know."""
    if (version := top.entries().get("format")) and version.text() != str(known):
        raise version.error(
            f"This version of grade reads format {known}, not '{version.text()}'.",
            "Upgrade grade, or correct the number.",
        )


def _check_size(text: str, file: str) -> None:
    """Refuse what would overflow the stack or multiply without end: deep nests, alias loops."""
    sizes: dict[str, int] = {}
    opened: list[tuple[str | None, int]] = []
    # A file is as large as its author made it; only aliases can multiply that.
    total, most = 0, _MOST_NODES + len(text)
    for event in yaml.parse(text, Loader=_LOADER):
        total += 1
        if isinstance(event, yaml.AliasEvent):
            looped = any(anchor == event.anchor for anchor, _ in opened)
            total += most if looped else sizes.get(event.anchor or "", 0)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor or ""] = total - before
        if len(opened) > _MOST_NESTING or total > most:
            raise SpecError(
                file,
                event.start_mark.line + 1 if event.start_mark else 1,
                "The YAML is too large, nested too deeply, or contains itself.",
                f"Keep it under {_MOST_NESTING} levels, and aliases under {_MOST_NODES:,} values.",
            )


def _explain(error: yaml.MarkedYAMLError, text: str, file: str) -> SpecError:
    lines = text.split("\n")
    mark = error.problem_mark or error.context_mark
    number = min(mark.line, len(lines) - 1) if mark else 0
    indent = re.match(r"\s*", lines[number])
    if indent and indent[0].strip(" "):
        fix = "Indent with ordinary spaces: this line has a tab or a no-break space."
    elif "\xa0" in "".join(lines[max(number - 1, 0) : number + 1]):
        fix = "Retype the spaces here and on the line above: one is a no-break space."
    elif lines[number].startswith("```"):
        fix = "Remove the ``` lines that were pasted with it."
    elif lines[number].startswith(("<<<<<<<", "=======", ">>>>>>>")):
        fix = "Finish the merge: keep the lines that you want and remove the conflict markers."
    else:
        fix = "Check the indentation, and put quotes around text that holds `: ` or ` #`."
    since = error.context_mark.line if error.context_mark else number
    context = f" ({error.context} from line {since + 1})" if since != number else ""
    return SpecError(file, number + 1, f"This is not valid YAML: {error.problem}{context}.", fix)
