"""Tools that are too old to grade with. Correct work would fail under one, so there is no grade."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from functools import cache

from graders.errors import CannotGradeError
from graders.spec.model import Toolchain


def require_python(oldest: tuple[int, ...]) -> None:
    """Raise CannotGradeError if this Python is older than a spec's `python`."""
    if sys.version_info < oldest:
        wanted = _dotted(oldest)
        raise CannotGradeError(
            f"This assignment needs Python {wanted} or later, and grade is running on Python "
            f"{_dotted(sys.version_info[:2])}. Install grade under Python {wanted}, then run this "
            "again."
        )


def require_recent(toolchain: Toolchain, tools: Mapping[str, str]) -> None:
    """Raise CannotGradeError if the language's tool is older than its `oldest`.

    `tools` has each tool's path. One that does not tell its version gets the benefit of the doubt.
    """
    if not (toolchain.oldest and toolchain.version):
        return
    command = [re.sub(r"\{(\w+)\}", lambda f: tools.get(f[1], f[0]), w) for w in toolchain.version]
    found = _version(tuple(command))
    if found and found < toolchain.oldest:
        raise CannotGradeError(
            f"Cannot grade {toolchain.title} here: `{os.path.basename(command[0])}` is version "
            f"{_dotted(found)}, which is too old. Install version {_dotted(toolchain.oldest)} or "
            "later, then run this again. A course that teaches an older one can set `oldest` for "
            f"{toolchain.name}, under `toolchains` in its spec."
        )


@cache
def _version(command: tuple[str, ...]) -> tuple[int, ...]:
    try:
        said = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, cwd=os.sep
        )
    except (OSError, subprocess.TimeoutExpired):
        return ()
    # A line such as "Picked up JAVA_TOOL_OPTIONS: -Xmx512m" may come first.
    number = re.search(rb"(?<![\w.-])(?:v|go)?(\d+(?:\.\d+)*)\b", said.stdout or said.stderr)
    return tuple(map(int, number[1].split(b"."))) if number else ()


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))
