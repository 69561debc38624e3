"""C or C++ output that stops short: the print that did not run, or the last that did."""

from graders.explain.native_input import Clue, quoted, unread_input
from graders.explain.native_prints import decider, print_at, printed_elsewhere
from graders.explain.native_runs import Laboratory, may_have_run
from graders.explain.native_source import Statement
from graders.explain.native_spot import Spot
from graders.run.native_trace import Deed, Trace


def of_absent_text(lab: Laboratory, spot: Spot) -> Clue | None:
    """Either a print did not run, or the program has none for this."""
    printed = {each.frames[0][:2] for each in spot.trace.of(Deed.PRINT) if each.frames}
    prints = [each for each in lab.source.statements() if each.is_a_print]
    if not prints:
        return None
    if clue := left_in_a_stream(lab, spot):
        return clue
    if spot.event and spot.is_at_the_end and (unread := unread_input(lab, spot.trace)):
        return Clue(unread)
    other = printed_elsewhere(lab, spot, None)
    if other and other.frame[:2] not in printed:
        return _of_a_print_not_run(lab, spot.trace, other)
    if spot.event is None:
        return _of_no_print_run(lab, spot.trace, prints)
    if not spot.event.frames:
        return None
    statement = print_at(lab, spot)
    note = "This is the last thing that the program prints."
    related = decider(lab, statement) if statement else ()
    return Clue(lab.noted(spot.event.frames[0], note), related=related)


def left_in_a_stream(lab: Laboratory, spot: Spot) -> Clue | None:
    """A loop that prints as it reads characters has met the end, and something is not printed."""
    trace = spot.trace
    ended = trace.first(Deed.EXHAUSTED)
    if not (ended and ended.frames and spot.wanted) or trace.first(Deed.SCAN):
        return None
    frame, prints = ended.frames[0], trace.of(Deed.PRINT)
    loop = lab.source.loop_around(frame.file, frame.line, frame.line)
    if not (loop and (own := [each for each in loop.walk() if each.is_a_print])):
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
    wanted = spot.wanted.strip()
    note = f"The input ends at this read, and {quoted(wanted)} has not been printed."
    # Only a print of that very text shows that it was held back for later, and not dropped.
    if (holder := printed_elsewhere(lab, spot._replace(wanted=wanted), None)) in own:
        assert holder
        later = "This prints that text, but only inside the loop, which has now ended."
        return Clue(lab.noted(frame, note), related=(lab.noted(holder.frame, later),))
    related = decider(lab, own[0], "a print") if len(own) == 1 else ()
    return Clue(lab.noted(frame, note), related=related)


def _of_no_print_run(lab: Laboratory, trace: Trace, prints: list[Statement]) -> Clue:
    """Of several prints, the run came nearest to those under the deepest condition it reached."""
    reached = (control for each in prints if (control := _last_reached(each, trace)))
    depths = {each: len(list(each.controls())) for each in reached}
    if len(prints) == 1 or not depths:
        return _of_a_print_not_run(lab, trace, prints[0])
    first, *others = (each for each, depth in depths.items() if depth == max(depths.values()))
    note = "The program gets this far, but to no print under this line."
    return Clue(
        lab.noted(first.frame, f"No print runs in this case. {note}"),
        related=tuple(lab.noted(each.frame, note) for each in others),
    )


def _of_a_print_not_run(lab: Laboratory, trace: Trace, statement: Statement) -> Clue:
    related = None
    if control := _last_reached(statement, trace):
        what = "loop's body never runs" if control.is_loop else "condition keeps it from running"
        is_sure = not control.is_loop or not may_have_run(control.children[0], trace)
        related = lab.noted(control.frame, f"This {what} in this case.") if is_sure else None
    note = "This print does not run in this case."
    return Clue(lab.noted(statement.frame, note), related=(related,))


def _last_reached(statement: Statement, trace: Trace) -> Statement | None:
    """The innermost loop or condition around it that the run did reach."""
    return next((each for each in statement.controls() if may_have_run(each, trace)), None)
