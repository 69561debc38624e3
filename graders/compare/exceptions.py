"""The exception that a call or a step must raise, and its message."""

import builtins
from typing import NamedTuple

from graders.compare.excerpts import around_difference
from graders.compare.lines import Slots, composed
from graders.compare.observation import Observation, Symptom
from graders.compare.wording import explain_wording
from graders.results import Finding
from graders.spec import kinds
from graders.spec.nodes import Node
from graders.text import squashed


class ExpectedError(NamedTuple):
    # The class's own name, by which a run reports it: no module, and OSError for IOError.
    name: str
    # None where it is not judged.
    message: str | None = None


def class_name(spelling: str) -> str:
    """The name by which a run reports this class, or "" if it is not the name of one."""
    if not all(part.isidentifier() for part in spelling.split(".")):
        return ""
    name = spelling.rpartition(".")[2]
    return str(getattr(getattr(builtins, name, None), "__name__", name))


def read_raises(node: Node) -> ExpectedError:
    """`ValueError`, or `{ValueError: its message}`."""
    if not node.is_mapping:
        name, message = class_name(node.text()), None
    elif len(entries := node.entries()) == 1 and not (only := entries.popitem()[1]).is_empty:
        name, message = class_name(only.name), only.text().removesuffix("\n")
    else:
        name, message = "", None
    if not name:
        raise node.error(
            "'raises' takes the name of an exception, or one name with its message.",
            "Write `raises: ValueError` or `raises: {ValueError: 'not positive'}`.",
        )
    return ExpectedError(name, message)


def message_fits(expected: str, actual: str, slots: Slots) -> bool:
    wanted = composed(expected).split("\n")
    # A KeyError puts quotes around its message.
    for text in (actual, actual[1:-1]) if actual[:1] + actual[-1:] in ("''", '""') else (actual,):
        lines = composed(text).split("\n")
        if len(lines) == len(wanted) and slots.match_all(wanted, lines):
            return True
    return False


def wrong_message(subject: str, error: ExpectedError, actual: str, slots: Slots) -> Observation:
    """`subject` starts the sentence, as in "area()"."""
    expected = slots.shown(error.message or "")
    kind, how = kinds.WRONG_VALUE, "with the wrong message." if actual else "with no message."
    if squashed(expected) == squashed(actual) != "":
        kind, how = (
            kinds.WORDING,
            f"but its message is not exact. {explain_wording(expected, actual)}",
        )
    wanted, got = around_difference(f"{error.name}: {expected}", f"{error.name}: {actual}")
    finding = Finding(
        kind=kind,
        summary=f"{subject} raises {error.name}, {how}",
        hint=f"Pass exactly the expected text to {error.name}(...).",
        expected=wanted,
        actual=got,
    )
    return Observation(finding, Symptom.OTHER, cause=f"{subject} {expected}")
