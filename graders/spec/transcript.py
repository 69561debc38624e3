"""Transcripts: a handout's example, pasted, with `<<typed text>>` at the ends of lines."""

import re

from graders.spec.model import END_OF_INPUT, Placeholder, Turn
from graders.spec.nodes import Node

PLACEHOLDER_KEYS = ("one of", "match", "example")
_TYPED = re.compile(r"<<((?:(?!<<).)*)>>[ \t]*(?:\n|\Z)")
# Ctrl-D shows no line break, so after a prompt the program goes on in the same line.
_END_AFTER_PROMPT = re.compile(rf"(?m)^(.+<<{re.escape(END_OF_INPUT)}>>)")


def parse_transcript(text: str) -> tuple[Turn, ...]:
    pieces = _TYPED.split(_END_AFTER_PROMPT.sub("\\1\n", text))
    turns = [Turn(output, typed) for output, typed in zip(pieces[::2], pieces[1::2], strict=False)]
    return (*turns, Turn(pieces[-1], None))


def read_block(node: Node) -> str:
    """Text whose line breaks matter."""
    start, end = node.span
    if node.style == ">" or (not node.style and len(node.text()) != end - start):
        raise node.error(
            f"YAML joins the lines of '{node.name}' into one.",
            f"Write `{node.name}: |` above them.",
        )
    return node.text()


def read_transcript(node: Node) -> tuple[Turn, ...]:
    turns = parse_transcript(read_block(node))
    if any(len((turn.typed or "").encode()) > 4000 for turn in turns):
        raise node.error(
            "A typed line is longer than a terminal takes.", "Keep it under 4,000 bytes."
        )
    return turns


def read_placeholder(node: Node) -> Placeholder:
    if not re.fullmatch(r"\w(.*\w)?", node.name):
        raise node.error(
            f"'{node.name}' cannot name a placeholder.", "Use a word or two, such as PLAYER NAME."
        )
    if not node.is_mapping:
        return Placeholder(re.escape(node.text()), node.text())
    fields = node.fields(PLACEHOLDER_KEYS)
    if "match" in fields and "one of" not in fields:
        example = fields["example"].text() if "example" in fields else node.name
        return Placeholder(fields["match"].pattern(), example)
    choices = fields["one of"].texts() if "one of" in fields else ()
    if "match" in fields or not choices or not all(choices):
        raise node.error(
            f"The placeholder '{node.name}' needs either 'one of' or 'match'.",
            "Write `{one of: [this, that]}` or `{match: '[0-9]+'}`.",
        )
    longest_first = sorted(choices, key=len, reverse=True)
    return Placeholder("|".join(map(re.escape, longest_first)), choices[0], choices)
