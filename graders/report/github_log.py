"""Printing into a GitHub Actions log, where the runner obeys any line that looks like a command.

It takes `::` for one after any indent, and `##[` anywhere in a line.
"""

import os
import re


def in_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def fenced(text: str) -> str:
    """The text unchanged, with commands switched off around it by a word that it cannot guess."""
    stop, resume = _switches()
    return f"{stop}\n{text}{resume}\n"


def defused(text: str) -> str:
    """The text with every command broken by a space, for where we cannot add lines around it."""
    return re.sub(r"^([^\S\n]*:)(?=:)", r"\1 ", text, flags=re.MULTILINE).replace("##[", "## [")


def safe_to_log(document: str) -> str:
    """A JSON, XML, HTML or Markdown document that reads the same and holds no live command."""
    if document.startswith("{"):
        return document.replace("##[", "#\\u0023[")
    stop, resume = _switches()
    # An XML declaration must stay first. All three languages share this kind of comment.
    head = document[: document.index("\n") + 1] if document.startswith("<?xml") else ""
    return f"{head}<!--\n{stop}\n-->\n{document[len(head) :]}\n<!--\n{resume}\n-->\n"


def _switches() -> tuple[str, str]:
    token = os.urandom(16).hex()
    return f"::stop-commands::{token}", f"::{token}::"
