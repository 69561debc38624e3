"""From a wrong line of a C or C++ program's output to the statement that printed it."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from graders.explain.native_input import Clue, quoted
from graders.explain.native_runs import Laboratory, may_have_run
from graders.explain.native_source import Statement
from graders.results import Finding, Place
from graders.run.native_trace import Deed, Event, Trace

_CONVERSION = re.compile(r"%[-+ #0]*\d*(?:\.\d+)?[hlLjzt]*[a-zA-Z]")
_LITERAL = re.compile(r""""((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])+)'""")
_ESCAPES = {"n": "\n", "t": "\t", "0": "\0"}
_SPACES = {" ": "a space", "\t": "a tab", "\n": "a line break"}
_CONSTANT = re.compile(r"(?<![-+*/%])=\s*(-?[\d.]+|' *')\s*(,|$)")
_NUMBER = re.compile(r"-?\d+(?:\.(\d+))?")
# Stands for the line break that a terminal shows when a line is typed.
_TYPED = Event(Deed.INPUT, 0, b"\n", ())


class Spot(NamedTuple):
    """Where in a trace the output first departs from what was expected."""

    trace: Trace
    # The print that holds the wrong byte, and the byte's place in it. If the output stops short,
    # it is the last print, if any, and the offset is its length.
    event: Event | None
    offset: int
    # What should have come from there on: the rest of that line. None if no line was expected.
    wanted: str | None
    # What did come, and what both lines start with.
    found: str
    agreed: str

    @property
    def is_at_the_end(self) -> bool:
        return self.event is None or self.offset >= len(self.event.text)


class _Value(NamedTuple):
    """The part of a print that one conversion made."""

    expression: str
    conversion: str
    text: str
    # How much of it lies before the wrong byte.
    offset: int


def find_spot(finding: Finding, trace: Trace) -> Spot | None:
    """None unless this run printed the same wrong line, after the same lines."""
    bytes_ = [
        (event, offset)
        for event in _output(trace)
        for offset in range(len(event.text) if event.number <= len(event.text) else 0)
    ]
    data = bytes(event.text[offset] for event, offset in bytes_)
    lines = data.split(b"\n")
    if (index := _line_index(finding, lines)) is None:
        return None
    start = sum(len(line) + 1 for line in lines[:index])
    own = b"\n".join(lines[index : index + (finding.actual or "").count("\n") + 1])
    expected = (finding.expected or "").encode()
    column = sum(1 for _ in takewhile(bool, map(eq, own, expected)))
    if expected[column:] == b"" and finding.expected:
        column += len(own[column:]) - len(own[column:].lstrip()) if own[column:].strip() else 0
    at = start + column
    if at >= len(bytes_) and trace.first(Deed.FULL):
        return None
    event, offset = bytes_[at] if at < len(bytes_) else _end_of(bytes_)
    wanted, found, agreed = (
        each.decode(errors="backslashreplace")
        for each in (expected[column:], own[column:], own[:column])
    )
    return Spot(trace, event, offset, None if finding.expected is None else wanted, found, agreed)


def _output(trace: Trace) -> Iterator[Event]:
    for event in trace.of(Deed.PRINT, Deed.INPUT):
        if event.deed is Deed.PRINT:
            yield event
        elif trace.is_on_a_terminal:
            yield _TYPED


def _end_of(bytes_: Sequence[tuple[Event, int]]) -> tuple[Event | None, int]:
    last = next((event for event, _ in reversed(bytes_) if event is not _TYPED), None)
    return last, len(last.text) if last else 0


def _line_index(finding: Finding, lines: Sequence[bytes]) -> int | None:
    texts = [line.decode(errors="backslashreplace").rstrip() for line in lines]
    rows = list(takewhile(lambda row: not row.differs, finding.dialogue))
    before = [(row.actual or "").rstrip() for row in rows if not row.omitted]
    own = [] if finding.actual is None else [e.rstrip() for e in finding.actual.split("\n")]
    least = len(before) + sum(row.omitted for row in rows)
    for index in range(least, len(texts) + 1):
        if texts[index - len(before) : index + len(own)] == before + own:
            return index
    return None


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)


def _literals(statement: Statement) -> list[str]:
    return [_unescaped(text or character) for text, character in _LITERAL.findall(statement.text)]


def _arguments(statement: Statement) -> tuple[str, list[str]]:
    """The name of the printing function, and what is passed to it."""
    call = re.search(r"\b(printf|puts|putchar)\s*\(", statement.code)
    if not call:
        return "", []
    arguments, depth, start = [], 0, call.end()
    for at in range(call.end(), len(statement.code)):
        sign = statement.code[at]
        if not depth and sign in ",)":
            arguments.append(" ".join(statement.text[start:at].split("\n")).strip())
            start = at + 1
            if sign == ")":
                break
        depth += (sign in "([") - (sign in ")]")
    return call[1], arguments


def _value_at(statement: Statement, spot: Spot) -> _Value | None:
    """The computed value in which the wrong byte lies, or which stops short of it."""
    assert spot.event
    text = spot.event.text.decode(errors="backslashreplace")
    at = len(spot.event.text[: spot.offset].decode(errors="backslashreplace"))
    function, arguments = _arguments(statement)
    if not arguments:
        return None
    if not (literal := _LITERAL.fullmatch(arguments[0])):
        if function == "puts" and text == "\n":  # It adds that in a write of its own.
            text, at = spot.agreed, len(spot.agreed)
        return _Value(arguments[0], "%s" if function != "putchar" else "%c", text, at)
    if function != "printf":
        return None
    form = _unescaped(literal[1] or "")
    conversions = _CONVERSION.findall(form.replace("%%", ""))
    pieces = [re.escape(each.replace("%%", "%")) for each in _CONVERSION.split(form)]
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
        if at == start and _lacks_a_space(spot):
            return None
        if start <= at < end or (at == end and goes_on):
            return _Value(arguments[number], conversion, found[number], at - start)
    return None


def _continues_a_number(spot: Spot) -> bool:
    return spot.agreed[-1:].isdigit() and bool(re.match(r"\.?\d", spot.wanted or ""))


def is_fixed_text(lab: Laboratory, spot: Spot) -> bool:
    """Whether the wrong text stands as it is in a print, so that no value can be at fault."""
    statement = _statement(lab, spot)
    if statement is None or spot.is_at_the_end or _value_at(statement, spot):
        return False
    assert spot.event
    if not any(spot.found[:1] in each for each in _literals(statement)):
        return False
    if {spot.found[:1], (spot.wanted or "")[:1]} == {" ", "\t"}:
        return True
    if len(_CONVERSION.sub("", "".join(_literals(statement))).strip()) > 1:
        return not (any(statement.controls()) and _printed_elsewhere(lab, spot, statement))
    # Between values, a sign that is out of place may stand for a value that is lacking.
    return not any(statement.controls()) and not (spot.wanted or "").strip()[:1].isalnum()


def _statement(lab: Laboratory, spot: Spot) -> Statement | None:
    frames = spot.event.frames if spot.event else ()
    return lab.source.printing_at(frames[0]) if frames else None


def _printed_elsewhere(lab: Laboratory, spot: Spot, own: Statement | None) -> Statement | None:
    """Another print whose fixed text is what was wanted here."""
    assert own is None or spot.event
    lead = spot.event.text[: spot.offset].decode(errors="replace") if own and spot.event else ""
    wanted = f"{lead}{spot.wanted or ''}\n"
    for each in lab.source.statements() if spot.wanted else ():
        function, arguments = _arguments(each) if each is not own and not each.keyword else ("", [])
        literal = function and _LITERAL.fullmatch(arguments[0])
        text = _CONVERSION.split(_unescaped(literal[1] or literal[2] or ""))[0] if literal else ""
        if text.strip() and len(text) > len(lead) and wanted.startswith(text.rstrip("\n")):
            return each
    return None


def printing_clue(lab: Laboratory, spot: Spot) -> Clue | None:
    """The print, with what it printed, and the line that decided that."""
    if spot.is_at_the_end or spot.event is _TYPED:
        return _of_absent_text(lab, spot)
    assert spot.event
    if not spot.event.frames:
        return None
    if not spot.found.strip() and (clue := _left_in_a_stream(lab, spot)):
        return clue
    frame, statement = spot.event.frames[0], _statement(lab, spot)
    if statement and not _is_early(spot) and (value := _value_at(statement, spot)):
        note, hint = _of_a_value(value, spot)
        related = () if hint else _origins(lab, spot, statement, value)
        return Clue(lab.noted(frame, note), hint, related)
    note = _of_text(spot)
    if statement is None:
        return Clue(lab.noted(frame, note))
    if is_fixed_text(lab, spot):
        return Clue(
            lab.noted(frame, note),
            _for_fixed_text(lab, spot, statement),
            _decider(lab, statement) if spot.wanted is None else (),
        )
    return Clue(lab.noted(frame, note), related=_deciders(lab, spot, statement))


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
    if _is_early(spot):
        return f"This prints {text} where {wanted} should come first."
    if len(spot.event.text) == 1 or spot.found[0].isspace() or spot.wanted[0].isspace():
        return f"This prints {found} where {wanted} is expected."
    return "This prints the part that differs."


def _is_early(spot: Spot) -> bool:
    """Whether only white space is lacking before this print."""
    return _lacks_a_space(spot) and not spot.offset


def _lacks_a_space(spot: Spot) -> bool:
    return (spot.wanted or "")[:1] in _SPACES and not spot.found[:1].isspace()


def _for_fixed_text(lab: Laboratory, spot: Spot, statement: Statement) -> str:
    assert spot.event
    is_unwanted = spot.wanted is None or (not spot.offset and spot.found.endswith(spot.wanted))
    if not is_unwanted:
        return "Make this print's text match the expected line."
    later = spot.trace.events[len(spot.trace.before(spot.event).events) + 1 :]
    others = (each for each in later if each.frames != spot.event.frames)
    following = next((each for each in others if each.deed in (Deed.PRINT, Deed.READ)), None)
    text = _CONVERSION.split(_literals(statement)[0])[0].strip()
    cases = [case for case in lab.subject.spec.cases if not case.hidden]
    if not text or any(text in each for case in cases for each in case.check.expected_texts()):
        return ""
    if following and following.deed is Deed.READ and not spot.trace.is_on_a_terminal:
        return "Remove this prompt. All that the program prints is compared, prompts too."
    return "" if any(statement.controls()) else "No expected output has this text. Remove it."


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
        return f"{said}, in a line that should not be there.", ""
    if not spot.wanted and not value.offset:
        return f"{said}, where the line should have ended.", ""
    wanted = _NUMBER.match((value.text[: value.offset] + spot.wanted).lstrip())
    if len(value.text) == 1 and spot.wanted and value.conversion == "%c":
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
    if not own and not decimals and wanted[0].startswith("0") and len(wanted[0]) > len(value.text):
        return f"`%0{len(wanted[0])}d` fills a number up with zeros."
    return ""


def _origins(
    lab: Laboratory, spot: Spot, statement: Statement, value: _Value
) -> tuple[Place | None, ...]:
    """Where a plain variable got its value, if only a few lines can have given it one."""
    is_text = value.conversion == "%s"
    if not is_text and (not spot.wanted or value.conversion == "%c"):
        return _deciders(lab, spot, statement)
    name = value.expression
    computing = [
        each
        for each in (lab.source.setters(name, statement) if name.isidentifier() else ())
        if each.keyword or not _CONSTANT.search(each.code)
    ]
    setters = [each for each in computing if may_have_run(each, spot.trace)]
    if not setters and len(computing) == 1:
        note = f"This would give `{name}` a value, but it does not run in this case."
        return (lab.noted(computing[0].frame, note), *_decider(lab, computing[0], "that line"))
    if not 0 < len(setters) <= 2:
        return _decider(lab, statement)
    places = tuple(lab.noted(each.frame, f"`{name}` gets its value here.") for each in setters)
    return places if setters[1:] else places + _decider(lab, setters[0], "that line")


def _decider(
    lab: Laboratory, statement: Statement, what: str = "that print"
) -> tuple[Place | None, ...]:
    if not (control := next(statement.controls(), None)):
        return ()
    if control.is_loop:
        return (lab.noted(control.frame, f"This loop decides how often {what} runs."),)
    return (lab.noted(control.frame, f"This condition decides whether {what} runs."),)


def _deciders(lab: Laboratory, spot: Spot, statement: Statement) -> tuple[Place | None, ...]:
    """If what was wanted is more of what came just before, that loop has stopped too early."""
    assert spot.event
    earlier = spot.trace.before(spot.event).of(Deed.PRINT)
    is_about_spaces = not spot.agreed.strip() and spot.found[:1].isspace()
    last = earlier[-1] if earlier and spot.agreed and (is_about_spaces or not spot.offset) else None
    previous = lab.source.printing_at(last.frames[0]) if last and last.frames else None
    if last and previous and previous is not statement and spot.wanted:
        loop = next((each for each in previous.controls() if each.is_loop), None)
        is_more = (
            is_about_spaces or not spot.found.strip() or spot.wanted.encode().startswith(last.text)
        )
        if loop and is_more and loop not in statement.controls():
            text = quoted(last.text.decode(errors="replace"))
            note = f"This loop printed the {text} before that, and then ended."
            return (lab.noted(loop.frame, note),)
    return () if _is_early(spot) else _decider(lab, statement)


def _of_absent_text(lab: Laboratory, spot: Spot) -> Clue | None:
    """The output stops short. Either a print did not run, or the program has none for this."""
    printed = {each.frames[0][:2] for each in spot.trace.of(Deed.PRINT) if each.frames}
    prints = [each for each in lab.source.statements() if each.is_a_print]
    if not prints:
        return None
    other = _printed_elsewhere(lab, spot, None)
    if clue := _left_in_a_stream(lab, spot):
        return clue
    if other and other.frame[:2] not in printed:
        return _of_a_print_not_run(lab, spot.trace, other)
    if spot.event is None:
        return _of_a_print_not_run(lab, spot.trace, prints[0]) if len(prints) <= 3 else None
    if not spot.event.frames:
        return None
    statement = _statement(lab, spot)
    note = "This is the last thing that the program prints."
    related = _decider(lab, statement) if statement else ()
    return Clue(lab.noted(spot.event.frames[0], note), related=related)


def _left_in_a_stream(lab: Laboratory, spot: Spot) -> Clue | None:
    """A loop that prints as it reads characters has met the end with something still in hand."""
    trace = spot.trace
    ended = trace.first(Deed.EXHAUSTED)
    if not (ended and ended.frames and spot.wanted) or trace.first(Deed.SCAN):
        return None
    frame, prints = ended.frames[0], trace.of(Deed.PRINT)
    loop = lab.source.loop_around(frame.file, frame.line, frame.line)
    if not (loop and any(each.is_a_print for each in loop.walk())):
        return None
    earlier = trace.before(ended).of(Deed.PRINT)
    if not earlier or any(each.text.strip() for each in prints[len(earlier) :]):
        return None
    if not spot.is_at_the_end and any(each is spot.event for each in earlier):
        return None
    # The line may be there after all, joined to the one before.
    printed = b"".join(each.text for each in prints)
    if not spot.agreed and printed.rstrip().endswith(spot.wanted.encode()):
        return None
    note = "The input ends at this read, and the program prints no more text after that."
    hint = f"When the input ends, {quoted(spot.wanted)} is still to be printed."
    return Clue(lab.noted(frame, note), hint)


def _of_a_print_not_run(lab: Laboratory, trace: Trace, statement: Statement) -> Clue:
    """With the innermost loop or condition that the run did reach."""
    reached = (each for each in statement.controls() if may_have_run(each, trace))
    related = None
    if control := next(reached, None):
        what = "loop's body never runs" if control.is_loop else "condition keeps it from running"
        is_sure = not control.is_loop or not may_have_run(control.children[0], trace)
        related = lab.noted(control.frame, f"This {what} in this case.") if is_sure else None
    note = "This print does not run in this case."
    return Clue(lab.noted(statement.frame, note), related=(related,))
