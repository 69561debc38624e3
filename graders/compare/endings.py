"""The finding about a program that did not get to its end."""

import re
import sys

from graders.compare.places import Places
from graders.errors import CannotGradeError
from graders.results import Finding
from graders.sandbox.recording import ENDLESS, ExitKind, Recording
from graders.spec import kinds
from graders.spec.model import MEGABYTE, Limits
from graders.text import shorten

_HINTS = {
    "UnboundLocalError": "Give the variable a value on every path before this line uses it.",
    "NameError": "Check the name's spelling, and that it is defined or imported before this line.",
    "IndexError": "Positions run from 0 to the length minus 1. Check how this one is worked out.",
    "KeyError": "The dictionary has no such key. Check its spelling, or test for it with `in`.",
    "TypeError": "Check the type of each value here, and the number of arguments in each call. "
    "A function without `return` gives None.",
    "AttributeError": "Check the method's spelling, and that the value has the type you expect.",
    "ValueError": "Check the value before you convert it, or catch the error with `try`.",
    "ZeroDivisionError": "Check for zero before you divide.",
    "RecursionError": "The function keeps calling itself. Check the condition that should stop it.",
    "FileNotFoundError": "Hand the file in too, and open it by its name alone, with no folder.",
    "ImportError": "Check the module's spelling. If it is your own file, hand it in too.",
    "PermissionError": "While it is graded, a program may use only its own folder, and no network.",
}
_CRASH_HINT = "Run your program with the same input, and start from the line that fails."
_LOOP_HINT = "Check that something inside the loop changes its condition on every pass."


def breakdown(recording: Recording, whole: bool, limits: Limits, places: Places) -> Finding:
    """The finding for a run that crashed, hung or was stopped."""
    ending = recording.ending
    trail = [place for frame in ending.frames if (place := places.at(frame))]
    place = trail.pop() if trail else places.named_in(recording.steps[-1].output[-4000:])
    hangs = ending.kind in ENDLESS
    if ending.kind is ExitKind.FLOODED:
        summary, hint = "The program prints without end.", _LOOP_HINT
    elif hangs:
        reason = ending.message or f"It computed for {limits.cpu:g} s without finishing or asking."
        summary, hint = f"The program never gets any further. {reason}", _LOOP_HINT
    elif ending.kind is ExitKind.STOPPED:
        summary, hint = f"The program had to be stopped. {ending.message}", _LOOP_HINT
    elif "MemoryError" in ending.errors:
        summary = f"The program used more than {limits.memory / MEGABYTE:.0f} MB of memory."
        hint = "Look for a list or a string that grows without end."
    elif ending.errors:
        _refuse_to_blame_for_our_python(ending.errors, ending.message)
        words = f": {shorten(ending.message, 300)}" if ending.message else ""
        summary = f"The program crashes with {ending.errors[0]}{words}"
        hint = next((_HINTS[name] for name in ending.errors if name in _HINTS), _CRASH_HINT)
    else:
        summary, hint = f"The program crashes. {ending.message}", _CRASH_HINT
    crash, hang = (
        (kinds.CRASH, kinds.HANG) if whole else (kinds.FUNCTION_CRASH, kinds.FUNCTION_HANG)
    )
    return Finding(
        hang if hangs else crash,
        summary,
        hint,
        place=place,
        trail=tuple(trail),
        cause=f"{place.file}:{place.line}" if place else summary,
    )


def _refuse_to_blame_for_our_python(errors: tuple[str, ...], message: str) -> None:
    missing = re.match(r"No module named '(\w+)'", message)
    if "ModuleNotFoundError" in errors and missing and missing[1] in sys.stdlib_module_names:
        from importlib.util import find_spec

        if find_spec(missing[1]) is None:
            raise CannotGradeError(
                f"The program imports {missing[1]}, a standard module that this machine's Python "
                "lacks. Grade it on a system that has the module, or remove the import."
            )
