"""Judging what a call returned, raised, changed or wrote. It is all done in our own process."""

import math
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import zip_longest

from graders.compare.excerpts import around_difference, excerpt
from graders.compare.lines import folded, split_lines
from graders.results import Finding, Row
from graders.sandbox.recording import Ending, ExitKind, Opaque, Recording
from graders.spec import kinds
from graders.spec.model import Case, Comparison
from graders.text import listed

_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    float: "a float",
    bool: "True or False",
    list: "a list",
    tuple: "a tuple",
    dict: "a dictionary",
    set: "a set",
}


def equal(expected: object, actual: object, tolerance: float = 0.0) -> bool:
    """Equal in type too, so `1` is not `True`. With a tolerance, any two numbers compare."""
    if tolerance and {type(expected), type(actual)} <= {int, float}:
        assert isinstance(expected, int | float) and isinstance(actual, int | float)
        try:
            # In binary, 1.1 is a hair more than 0.1 from 1.0.
            slack = 4 * math.ulp(expected) if math.isfinite(expected) else 0
            return math.isclose(expected, actual, rel_tol=0, abs_tol=tolerance + slack)
        except OverflowError:
            return expected == actual
    if type(expected) is not type(actual):
        return False
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        pairs = zip(expected, actual, strict=False)
        return len(expected) == len(actual) and all(equal(*pair, tolerance) for pair in pairs)
    if isinstance(expected, dict) and isinstance(actual, dict):
        same_keys = equal(set(expected), set(actual))
        return same_keys and all(equal(expected[key], actual[key], tolerance) for key in expected)
    if isinstance(expected, set | frozenset) and isinstance(actual, set | frozenset):
        if tolerance:
            with suppress(TypeError):  # Members that have no order are compared exactly.
                if equal(sorted(expected), sorted(actual), tolerance):
                    return True
        return {(type(each), each) for each in expected} == {(type(each), each) for each in actual}
    return expected == actual


def written(value: object) -> str:
    """As `repr`, but with sets in an order that is the same in every run."""
    if isinstance(value, set | frozenset) and value:
        return "{" + ", ".join(sorted(map(written, value))) + "}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{written(k)}: {written(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(written, value)) + "]"
    if isinstance(value, tuple) and not isinstance(value, Opaque):
        return "(" + ", ".join(map(written, value)) + ("," if len(value) == 1 else "") + ")"
    return repr(value)


def raised_as_expected(case: Case, ending: Ending) -> bool:
    return ending.kind is ExitKind.RAISED and case.raises in ending.errors


def value_findings(case: Case, ending: Ending) -> Iterator[Finding]:
    """For a call that finished."""
    if case.raises == "SystemExit" and ending.exited:
        return
    name = f"{case.part}()" if case.part.isidentifier() else "The call"
    # A whole program may end itself; any other call must come back.
    returned = ending.returned or ((None,) if case.whole_program and ending.frames else ())
    if not returned:
        summary = f"{name} ends the whole program instead of returning."
        yield _wrong(case, summary, "Use `return`, not `exit()` or `quit()`.")
    elif case.raises:
        hint = f"Use `raise {case.raises}(...)` for this input."
        summary = f"{name} should raise {case.raises}, but it returns."
        yield _wrong(case, summary, hint, f"raises {case.raises}", written(returned[0]))
    elif case.returns and not any(
        equal(each, returned[0], case.tolerance) for each in case.returns
    ):
        yield _wrong_return(case, name, returned[0])
    elif ending.changed:
        summary = f"{name} changes an argument that it should leave as it is."
        yield _wrong(case, summary, "Work on a copy.", *map(written, ending.changed))


def _wrong_return(case: Case, name: str, actual: object) -> Finding:
    expected = case.returns[0]
    wanted = listed([written(each) for each in case.returns], "or")
    wanted += f" (give or take {case.tolerance:g})" if case.tolerance else ""
    summary, hint = f"{name} returns the wrong value.", "Work through this call by hand."
    if actual is None:
        summary, hint = f"{name} returns nothing.", "End it with `return`: printing is not enough."
    elif expected is None:
        summary, hint = (
            f"{name} should return nothing.",
            "Print what is to be shown, and return no value.",
        )
    elif type(actual) is not type(expected) and type(expected) in _TYPE_NAMES:
        summary = f"{name} must return {_TYPE_NAMES[type(expected)]}."
    finding = _wrong(case, summary, hint, wanted, written(actual))
    for mistake, value in case.mistakes.items():
        if equal(value, actual, case.tolerance):
            summary = f"{name} returns the wrong value: {mistake}."
            return finding._replace(kind=mistake, summary=summary, tentative=True)
    return finding


def _wrong(
    case: Case, summary: str, hint: str, expected: str | None = None, actual: str | None = None
) -> Finding:
    expected, actual = around_difference(expected, actual)
    return Finding(
        kinds.WRONG_VALUE,
        summary,
        case.hint or hint,
        expected=expected,
        actual=actual,
        cause=case.part,
    )


def file_findings(case: Case, recording: Recording, ignore: Comparison) -> Iterator[Finding]:
    for name, content in case.writes.items():
        hint = case.hint or "Run your program, then open the file and compare it line by line."
        if name not in recording.files:
            summary = f"The program does not write the file {name}."
            yield Finding(kinds.WRONG_OUTPUT, summary, "Check the file's name.", cause=name)
            continue
        expected, actual = (
            [line for line in split_lines(text, ignore, False) if line or not ignore.blank_lines]
            for text in (content, recording.files[name])
        )
        ours, theirs = ([folded(line, ignore) for line in lines] for lines in (expected, actual))
        for tag, first, last, start, stop in SequenceMatcher(None, ours, theirs).get_opcodes():
            if tag != "equal":
                pairs = zip_longest(expected[first:last], actual[start:stop])
                rows = [Row(line, line) for line in actual[:start]]
                rows += [Row(want, got, differs=True) for want, got in pairs]
                yield Finding(
                    kinds.WRONG_OUTPUT,
                    f"The file {name} differs from line {start + 1} on.",
                    hint,
                    dialogue=excerpt(rows, range(start, len(rows))),
                    cause=name,
                )
                break
