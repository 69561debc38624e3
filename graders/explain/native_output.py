"""From a wrong line of a C or C++ program's output to the statement that printed it."""

import re
from typing import NamedTuple

from graders.compare.align import similarity
from graders.explain.native_absent import left_in_a_stream, of_absent_text
from graders.explain.native_input import Clue, quoted
from graders.explain.native_origins import Related, deciders, origins
from graders.explain.native_prints import (
    CONVERSION,
    LITERAL,
    arguments_of,
    decider,
    literals_in,
    print_at,
    printed_elsewhere,
    unescaped,
)
from graders.explain.native_runs import Laboratory
from graders.explain.native_source import Statement
from graders.explain.native_spot import TYPED, Spot
from graders.run.native_trace import Deed

_SPACES = {" ": "a space", "\t": "a tab", "\n": "a line break"}
_NUMBER = re.compile(r"-?\d+(?:\.(\d+))?")
_RECOGNISABLE = 0.3


class _Value(NamedTuple):
    """The part of a print that one conversion made."""

    expression: str
    conversion: str
    text: str
    # How much of it lies before the wrong byte.
    offset: int


def _value_at(statement: Statement, spot: Spot) -> _Value | None:
    """The computed value in which the wrong byte lies, or which stops short of it."""
    assert spot.event
    text = spot.event.text.decode(errors="backslashreplace")
    at = len(spot.event.text[: spot.offset].decode(errors="backslashreplace"))
    function, arguments = arguments_of(statement)
    if not arguments:
        return None
    if not (literal := LITERAL.fullmatch(arguments[0])):
        if function == "puts" and text == "\n":  # It adds that in a write of its own.
            text, at = spot.agreed, len(spot.agreed)
        return _Value(arguments[0], "%s" if function != "putchar" else "%c", text, at)
    if function != "printf":
        return None
    form = unescaped(literal[1] or "")
    conversions = CONVERSION.findall(form.replace("%%", ""))
    pieces = [re.escape(each.replace("%%", "%")) for each in CONVERSION.split(form)]
    groups = [{"s": "(.*?)", "c": "(.+?)"}.get(e[-1], r"( *[-+]?[\w.+-]+?)") for e in conversions]
    pattern = "".join(a + b for a, b in zip(pieces, [*groups, ""], strict=False))
    if len(pieces) != len(arguments) or len(groups) > 12 or len(text) > 300:
        return None
    found = re.fullmatch(pattern, text, re.DOTALL)
    for number, conversion in enumerate(conversions, 1) if found else ():
        assert found
        start, end = found.span(number)
        is_short = conversion[-1] == "s" or (conversion[-1] != "c" and _continues_a_number(spot))
        goes_on = bool(spot.wanted) and is_short
        if at == start and spot.lacks_a_space:
            return None
        if start <= at < end or (at == end and goes_on):
            if LITERAL.fullmatch(arguments[number]):  # As in `printf("%s", "Hello")`.
                return None
            return _Value(arguments[number], conversion, found[number], at - start)
    return None


def _continues_a_number(spot: Spot) -> bool:
    return spot.agreed[-1:].isdigit() and bool(re.match(r"\.?\d", spot.wanted or ""))


def _is_a_short_number(lab: Laboratory, spot: Spot) -> bool:
    """The output ends with a value that lacks digits, and not with a print left out."""
    statement = print_at(lab, spot)
    value = statement and _continues_a_number(spot) and _value_at(statement, spot)
    return bool(value and value.conversion != "%c")


def is_fixed_text(lab: Laboratory, spot: Spot) -> bool:
    """Whether the wrong text stands as it is in a print, so that no value can be at fault."""
    statement = print_at(lab, spot)
    if statement is None or spot.is_at_the_end or _value_at(statement, spot):
        return False
    assert spot.event
    if not any(spot.found[:1] in each for each in literals_in(statement)):
        return False
    if {spot.found[:1], (spot.wanted or "")[:1]} == {" ", "\t"}:
        return True
    if len(CONVERSION.sub("", "".join(literals_in(statement))).strip()) > 1:
        return not (any(statement.controls()) and printed_elsewhere(lab, spot, statement))
    # Between values, a sign that is out of place may stand for a value that is lacking.
    return not any(statement.controls()) and not (spot.wanted or "").strip()[:1].isalnum()


def printing_clue(lab: Laboratory, spot: Spot) -> Clue | None:
    """The print, with what it printed, and the line that decided that."""
    if spot.event is TYPED or (spot.is_at_the_end and not _is_a_short_number(lab, spot)):
        return of_absent_text(lab, spot)
    assert spot.event
    if not spot.event.frames:
        return None
    if not spot.found.strip() and (clue := left_in_a_stream(lab, spot)):
        return clue
    frame, statement = spot.event.frames[0], print_at(lab, spot)
    if statement and not spot.is_early and (value := _value_at(statement, spot)):
        note, hint = _of_a_value(value, spot)
        related = () if hint else _behind_a_value(lab, spot, statement, value)
        return Clue(lab.noted(frame, note), hint, related)
    note = _of_text(spot)
    if statement is None:
        return Clue(lab.noted(frame, note))
    if is_fixed_text(lab, spot):
        return Clue(
            lab.noted(frame, note),
            _for_fixed_text(lab, spot, statement),
            decider(lab, statement) if spot.wanted is None else (),
        )
    return Clue(lab.noted(frame, note), related=deciders(lab, spot, statement))


def _behind_a_value(lab: Laboratory, spot: Spot, statement: Statement, value: _Value) -> Related:
    if value.conversion == "%s" or (spot.wanted and value.conversion != "%c"):
        return origins(lab, spot.trace, statement, value.expression) or decider(lab, statement)
    control = next(statement.controls(), None)
    # A character that is worked out in the print itself is not wrong by how often that runs.
    is_its_own = spot.wanted and "?" in value.expression and control and control.is_loop
    return () if is_its_own else deciders(lab, spot, statement)


def _of_text(spot: Spot) -> str:
    assert spot.event
    text = quoted(spot.event.text.decode(errors="backslashreplace"))
    if spot.wanted is None:
        return "This prints it."
    if not spot.wanted:
        return f"This prints {text} where the line should end."
    if not spot.found.strip():
        return f"This ends the line before {quoted(spot.wanted)} is printed."
    found, wanted = (_SPACES.get(e[0]) or quoted(e[0]) for e in (spot.found, spot.wanted))
    if spot.is_early:
        return f"This prints {text} where {wanted} should come first."
    if spot.event.text.strip().decode(errors="replace") == spot.found.strip() and not spot.agreed:
        return "This prints it."
    if len(spot.event.text) == 1 or spot.found[0].isspace() or spot.wanted[0].isspace():
        return f"This prints {found} where {wanted} is expected."
    return "This prints the part that differs."


def _for_fixed_text(lab: Laboratory, spot: Spot, statement: Statement) -> str:
    escape = {"": "/n", "\t": "/t"}.get(spot.wanted[:1]) if spot.wanted is not None else None
    if escape and spot.found.startswith(escape) and not spot.found[2:3].islower():
        return f"`{spot.found[:2]}` is just those two characters. Write `\\{spot.found[1]}`."
    pieces = [piece.strip() for each in literals_in(statement) for piece in CONVERSION.split(each)]
    text = next(filter(None, pieces), "")
    cases = [case for case in lab.subject.spec.cases if not case.hidden]
    is_expected = any(text in each for case in cases for each in case.check.expected_texts())
    is_surplus = spot.wanted is None or (not spot.offset and spot.found.endswith(spot.wanted))
    if not is_expected and _is_an_unwanted_prompt(spot, is_surplus):
        return "Remove this prompt. All that the program prints is compared, prompts too."
    if not is_surplus:
        # Where nothing of the line is right, what is expected may be a value that it never prints.
        is_alike = spot.agreed or similarity(spot.found, spot.wanted or "") > _RECOGNISABLE
        return "Make this print's text match the expected line." if is_alike else ""
    if is_expected or (spot.wanted is None and any(statement.controls())):
        return ""
    if spot.wanted is None:
        return "No expected output has this text. Remove it."
    return f"No expected output has the words {quoted(text)}. Take them out of this print."


def _is_an_unwanted_prompt(spot: Spot, is_surplus: bool) -> bool:
    """A print just before a read. If the expected line has words, it may only be misworded."""
    assert spot.event
    later = spot.trace.events[len(spot.trace.before(spot.event).events) + 1 :]
    others = (each for each in later if each.frames != spot.event.frames)
    following = next((each for each in others if each.deed in (Deed.PRINT, Deed.READ)), None)
    if not (following and following.deed is Deed.READ) or spot.trace.is_on_a_terminal:
        return False
    is_a_question = not spot.offset and re.search(rb"\w{2}\s+\w|[:?>]\s*$", spot.event.text)
    return is_surplus or bool(is_a_question and not any(map(str.isalpha, spot.wanted or "")))


def _of_a_value(value: _Value, spot: Spot) -> tuple[str, str]:
    """The note, and advice where the value's form is at fault."""
    name = quoted(value.expression)
    wrong = value.text[value.offset :]
    if wrong.startswith("\\xff") and spot.trace.first(Deed.EXHAUSTED):
        return f"{name} is `EOF` here, as the input has ended.", "`EOF` is no character to print."
    if wrong.startswith("\0"):
        return (
            f"{name} is `'\\0'` here, which no screen shows.",
            "",
        )
    if not value.text:
        return f"{name} is empty here.", ""
    said = f"{name} is printed as {quoted(value.text)} here"
    if spot.wanted is None:
        return f"{said}, in a line that is not expected at this point.", ""
    if not spot.wanted and not value.offset:
        return f"{said}, where the line should have ended.", ""
    wanted = _NUMBER.match((value.text[: value.offset] + spot.wanted).lstrip())
    is_one_digit_of_many = not value.offset and spot.agreed[-1:].isdigit()
    if len(value.text) == 1 and spot.wanted and (value.conversion == "%c" or is_one_digit_of_many):
        return (
            f"{said}, where {_SPACES.get(spot.wanted[0]) or quoted(spot.wanted[0])} is expected.",
            "",
        )
    if not (wanted and _NUMBER.fullmatch(value.text.strip()) and value.conversion[-1:] not in "sc"):
        return f"{said}.", ""
    return f"{said}, where {quoted(wanted[0])} is expected.", _for_a_number(value, wanted)


def _for_a_number(value: _Value, wanted: re.Match[str]) -> str:
    decimals, own = len(wanted[1] or ""), len(value.text.partition(".")[2])
    if abs(float(value.text) - float(wanted[0])) > 0.5 * 10 ** -max(min(decimals, own), 1):
        return ""
    if decimals and own and decimals != own:
        return f"`%.{decimals}f` prints {decimals} digits after the point."
    if own and not decimals:
        return f"`{value.conversion}` prints decimals, and a whole number is expected."
    if not (own or decimals) and wanted[0][0] == "0" and len(wanted[0]) > len(value.text.strip()):
        form = value.conversion.lstrip("%-+ #0123456789")
        return f"`%0{len(wanted[0])}{form}` fills a number up with zeros."
    return ""
