"""Explaining the findings of a program that is not Python.

A failing C or C++ case runs again, traced, with its unset variables filled with zeros. If the same
thing goes wrong, the trace says where. If it does not, a run with other filling shows whether an
unset variable is the cause. A program that passes has no findings, and so pays for none of this.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from graders.checks.base import Subject
from graders.checks.sanitizer_reports import Fault, faults_in
from graders.compare.observation import Observation, Symptom
from graders.errors import CannotGradeError, UsageError
from graders.explain import native_input, native_loops, native_output
from graders.explain.native_input import Clue
from graders.explain.native_runs import Laboratory, Warned, case_to_repeat, first_to_differ
from graders.explain.native_spot import Spot, find_spot
from graders.explain.native_stacks import with_stack
from graders.results import Finding, Place
from graders.run.instrumented import Build, calls_a_compiler, is_c_or_cpp
from graders.run.native_trace import Deed, Trace
from graders.spec import kinds

_MOST_EXPLAINED, _MOST_RELATED, _MOST_CASES_SURVEYED = 6, 3, 8
_MOST_VARIABLES_TRIED = 3
_NOT_AS_EXPECTED = "The line is not as expected."
_ENDLESS = (Symptom.NEVER_ENDS, Symptom.PRINTS_TOO_MUCH, Symptom.IS_STOPPED)
_WAITING = (Symptom.ASKS_AGAIN, Symptom.WAITS_AT_THE_END, Symptom.ASKS_A_LAST_QUESTION)


def with_native_evidence(
    findings: Sequence[Finding], observations: Sequence[Observation], subject: Subject
) -> tuple[Finding, ...]:
    """The findings, each of which came from the observation in the same position."""
    toolchain = subject.program.toolchain
    explained = list(findings)
    of_runs = [i for i, each in enumerate(observations) if each.case and not _is_placed(each)]
    chosen = sorted(of_runs, key=lambda index: findings[index].hidden)[:_MOST_EXPLAINED]
    # What goes wrong here must cost the explanation alone, and never the grade.
    with suppress(CannotGradeError, UsageError, OSError, RecursionError):
        is_traceable = chosen and is_c_or_cpp(toolchain) and calls_a_compiler(toolchain)
        lab = Laboratory(subject) if is_traceable else None
        told: set[Place] = set()
        for index in chosen:
            finding, observation = findings[index], observations[index]
            if lab is None:
                explained[index] = with_stack(finding, observation, subject)
                continue
            finding = _Inquiry(lab, finding, observation).explained()
            related = tuple(each for each in finding.related if each not in told)[:_MOST_RELATED]
            explained[index] = finding._replace(related=related)
            told.update(related)
    return tuple(explained)


def _is_placed(observation: Observation) -> bool:
    """The compiler, a memory check or a referee has said all that there is to say."""
    return observation.kind in (kinds.SYNTAX, kinds.BROKEN_RULE)


class _Inquiry:
    """Looks for the cause of one finding, trying the strongest evidence first."""

    def __init__(self, lab: Laboratory, finding: Finding, observation: Observation) -> None:
        self._lab, self._finding, self._observation = lab, finding, observation
        self._case = case_to_repeat(observation, lab.subject)
        self._zeroed = lab.rerun(self._case)

    def explained(self) -> Finding:
        symptom = self._observation.symptom
        if symptom is Symptom.LINE_DIFFERS or self._finding.kind == kinds.NOTHING_WORKS:
            return self._of_a_line()
        for trace in self._zeroed.traces:
            if clue := self._of_an_ending(trace):
                return self._told(clue, self._warnings(trace))
        return self._told(self._unset_variable() or Clue(None), self._warnings(self._zeroed.last))

    def _of_an_ending(self, trace: Trace) -> Clue | None:
        lab, symptom = self._lab, self._observation.symptom
        if symptom in _WAITING or symptom is Symptom.ENDS_EARLY:
            clue = native_input.waiting_format(lab, trace) or self._misreading(trace)
            last = trace.events[-1]
            if not clue and symptom in _WAITING and last.deed is Deed.WAIT and last.frames:
                return Clue(lab.noted(last.frames[0], "The program is waiting for input here."))
            return clue
        if symptom in _ENDLESS and (loop := native_loops.endless_loop(lab, trace)):
            return loop._replace(related=(*loop.related, *self._fault_places(trace)[:1]))
        faults = faults_in(trace)
        # After a bad access a program goes on, until something else stops it.
        fault = next((each for each in faults if each.is_bad_access), None)
        if symptom is Symptom.CRASHES and faults:
            fault = fault or faults[-1]
        return self._of_a_fault(fault, trace) if fault else None

    def _of_a_line(self) -> Finding:
        lab = self._lab
        spots = (find_spot(self._finding, each) for each in self._zeroed.traces)
        spot = next(filter(None, spots), None)
        if spot is None or self._zeroed.passed:
            return self._of_a_line_that_varies()
        trace = (
            spot.trace if spot.is_at_the_end or not spot.event else spot.trace.before(spot.event)
        )
        printing = native_output.printing_clue(lab, spot) or Clue(None)
        if waiting := native_input.waiting_format(lab, spot.trace):
            return self._told(waiting)
        if native_output.is_fixed_text(lab, spot) or printing.hint:
            return self._told(printing, self._warnings_at(printing.place))
        self._finding = _as_computed(self._finding, spot)
        faults, stray_writes = self._reads_and_writes(trace)
        needless = native_input.scan_too_many(lab, trace)
        cause = None if needless else self._misreading(trace)
        cause = cause or (self._of_a_fault(faults[0], trace) if faults else None)
        is_suspect = spot.found.startswith("\0") or any(e.unset_variable for e in lab.warnings)
        if is_suspect and not cause:
            poisoned = lab.rerun(self._case, Build.POISONED).traces
            if not any(find_spot(self._finding, e) or spot.is_also_in(e) for e in poisoned):
                cause = self._unset_variable()
        if cause:
            return self._told(cause, [*self._warnings(spot.trace), printing.place, *stray_writes])
        idle = self._idle_loop(spot.trace)
        more = [*stray_writes, needless, native_input.unread_input(lab, spot.trace), idle]
        related = [
            each for each in printing.related if not (each and idle and each[:2] == idle[:2])
        ]
        return self._told(printing._replace(related=(*self._warnings(spot.trace), *more, *related)))

    def _reads_and_writes(self, trace: Trace) -> tuple[list[Fault], list[Place | None]]:
        """The faults that may have made the output wrong, and the first stray write.

        This run has laid memory out otherwise and printed the same, so such a write spoilt nothing.
        It is told after the print, as it may have no part in the failure.
        """
        faults = faults_in(trace)
        writers = {each.event.frames[0] for each in faults if each.is_a_write}
        others = [each for each in faults if each.event.frames[0] not in writers]
        writes = [each for each in faults if each.event.frames[0] in writers]
        note = "This line also {}."
        return others, [self._lab.noted(e.event.frames[0], note.format(e.deed)) for e in writes[:1]]

    def _of_a_line_that_varies(self) -> Finding:
        """The second run printed something else, so memory or chance has a part in it."""
        if self._finding.kind == kinds.WORDING and self._finding.expected and self._finding.actual:
            self._finding = self._finding._replace(summary=_NOT_AS_EXPECTED)
        trace = self._zeroed.last
        cause = None
        if trace:
            fault = next((each for each in faults_in(trace) if each.is_bad_access), None)
            cause = self._of_a_fault(fault, trace) if fault else self._misreading(trace)
        return self._told(cause or self._unset_variable() or Clue(None), self._warnings(trace))

    def _misreading(self, trace: Trace) -> Clue | None:
        lab = self._lab
        return (
            native_input.failed_scan(lab, trace)
            or native_input.overflowing_scan(lab, trace)
            or native_input.stray_line_break(lab, trace)
            or native_input.comparison_stored(lab, trace)
            or native_loops.stale_character(lab, trace)
        )

    def _of_a_fault(self, fault: Fault, trace: Trace) -> Clue:
        lab, before = self._lab, trace.before(fault.event)
        clue = Clue(
            fault.place(lab.places), fault.hint, fault.related(lab.places), fault.trail(lab.places)
        )
        earlier = (
            native_input.comparison_stored(lab, before)
            or native_loops.reading_loop_at(lab, before, fault.event.frames[0])
            or native_loops.stale_character(lab, before)
            or native_input.failed_scan(lab, before)
        )
        if earlier:
            return clue._replace(hint=earlier.hint, related=(earlier.place, *clue.related))
        for warning in lab.warnings:
            name = warning.unset_variable
            if name and clue.place and name in re.findall(r"\w+", clue.place.text):
                return clue._replace(related=(self._quoting(warning), *clue.related))
        return clue

    def _fault_places(self, trace: Trace) -> list[Place | None]:
        return [each.place(self._lab.places) for each in faults_in(trace) if each.is_bad_access]

    def _unset_variable(self) -> Clue | None:
        """A warning is believed only if the variable's first value proves to change the run."""
        lab, trace = self._lab, self._zeroed.last
        warnings = lab.warnings_on_the_way(trace) if trace else lab.warnings
        unset = list({e.unset_variable: e for e in warnings if e.unset_variable}.values())
        if not (trace and lab.is_repeatable):
            return Clue(None, related=tuple(map(self._quoting, unset))) if unset else None
        for warning in unset[:_MOST_VARIABLES_TRIED]:
            if lab.reads_unset(self._case, warning):
                name = warning.unset_variable
                note = f"`{name}` gets here without ever having been given a value."
                if any(each.declares(name) for each in lab.source.at(warning.frame)):
                    note = f"`{name}` is declared here, and is used before it is given a value."
                hint = f"Give `{name}` a value before it is used. It does not start at 0 by itself."
                return Clue(lab.noted(warning.frame, note), hint)
        pair = first_to_differ(self._zeroed, lab.rerun(self._case, Build.POISONED))
        return _of_unset_memory(lab, *pair) if pair else None

    def _idle_loop(self, trace: Trace) -> Place | None:
        lab = self._lab
        if not native_loops.idle_loop(lab, [trace]):
            return None
        cases = [e for e in lab.subject.spec.cases if not e.hidden and not e.check.referee]
        if not 1 < len(cases) <= _MOST_CASES_SURVEYED:
            return None
        traces = [trace, *(each for case in cases for each in lab.rerun(case).traces)]
        loop = native_loops.idle_loop(lab, traces)
        note = "This loop's body never runs, in any of the cases."
        return lab.noted(loop.frame, note) if loop else None

    def _warnings(self, trace: Trace | None) -> list[Place | None]:
        """Those on unset variables are told only where a run bears them out."""
        warnings = self._lab.warnings_on_the_way(trace) if trace else self._lab.warnings
        return [self._quoting(each) for each in warnings if not each.unset_variable]

    def _warnings_at(self, place: Place | None) -> Iterator[Place]:
        if place and "%" in place.text:
            yield from (each for each in self._warnings(None) if each and each.line == place.line)

    def _quoting(self, warning: Warned) -> Place | None:
        return self._lab.noted(warning.frame, f"The compiler warns: {warning.text}.")

    def _told(self, clue: Clue, more: Iterable[Place | None] = ()) -> Finding:
        finding, case = self._finding, self._case
        own_hint = self._observation.finding.hint or (
            case.hint if finding.hint == case.hint else ""
        )
        places = _joined(filter(None, [clue.place, *clue.related, *more]))
        if clue.place is None:
            return finding._replace(related=tuple(places))
        return finding._replace(
            place=places[0], trail=clue.trail, related=tuple(places[1:]), hint=clue.hint or own_hint
        )


def _joined(places: Iterable[Place]) -> list[Place]:
    """Each line once, with all of its notes."""
    lines: dict[tuple[str, int], Place] = {}
    for place in places:
        first = lines.setdefault((place.file, place.line), place)
        if place.note not in first.note:
            lines[place.file, place.line] = first._replace(note=f"{first.note} {place.note}")
    return list(lines.values())


def _of_unset_memory(lab: Laboratory, zeroed: Trace, poisoned: Trace) -> Clue | None:
    """The compiler has seen no unset variable, so it is likely a part of an array."""
    known = {each.event.frames for each in faults_in(zeroed)}
    fault = next((each for each in faults_in(poisoned) if each.event.frames not in known), None)
    prints = zip(zeroed.of(Deed.PRINT), poisoned.of(Deed.PRINT), strict=False)
    rest = poisoned.of(Deed.PRINT)[len(zeroed.of(Deed.PRINT)) :]
    changed = next((new for old, new in prints if old.text != new.text), next(iter(rest), None))
    event = fault.event if fault else changed
    if not (event and event.frames):
        return None
    place = lab.places.at(event.frames[0])
    is_text = changed is not None and b"\xfe" in changed.text
    if place and (is_text or "'\\0'" in place.text or "strlen" in place.text):
        note = "This line reads on into characters that were never given a value."
        hint = "A string ends only where a `'\\0'` is stored. Store one after its last character."
        return Clue(place._replace(note=note), hint)
    note = "What this line does depends on a variable or an element that was never given a value."
    return Clue(lab.noted(event.frames[0], note), "A local variable does not start at 0 by itself.")


def _as_computed(finding: Finding, spot: Spot) -> Finding:
    """A line that the program put together is not misworded, however little it differs."""
    if (
        finding.expected is None
        or finding.actual is None
        or "\n" in finding.expected + finding.actual
    ):
        return finding
    is_between_words = not (
        spot.agreed[-1:].isalnum() and (spot.found + (spot.wanted or ""))[:1].isalnum()
    )
    if not spot.wanted and is_between_words:
        return finding._replace(summary="The line goes on after it should have ended.")
    if not spot.found.strip() and is_between_words:
        return finding._replace(summary="The line stops too early.")
    is_spacing = "".join(finding.expected.split()) == "".join(finding.actual.split())
    if finding.kind == kinds.WORDING and not is_spacing:
        return finding._replace(summary=_NOT_AS_EXPECTED)
    return finding
