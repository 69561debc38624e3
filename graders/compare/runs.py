"""From one recording, and what was expected of it, to findings."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from graders.compare import endings, values
from graders.compare.differ import Diff, Differ, data_of
from graders.compare.difference import Difference
from graders.compare.excerpts import abridged, around_difference, before_breakdown, excerpt
from graders.compare.places import Places
from graders.results import Finding, Row
from graders.sandbox.recording import BROKEN_OFF, ENDLESS, ExitKind, Recording
from graders.spec import kinds
from graders.spec.model import Case, Limits

_HINTS = {
    kinds.WORDING: "Make the output match the expected text, character for character.",
    kinds.OMITTED_OUTPUT: "Print the missing line at this point.",
    kinds.EXTRA_OUTPUT: "Remove this print, or comment it out.",
    kinds.WRONG_OUTPUT: "Type the same input yourself, and check the values behind this line.",
    kinds.SHIFTED_LABEL: "Check the number that your counter starts from.",
}
_FLOW_HINT = "Check the condition that ends your loop, and when it is tested."


class Script(NamedTuple):
    """What was expected of a run."""

    # Each step's text, or None where it is not judged.
    outputs: Sequence[str | None] = ()
    # After the last step: True if it should wait for more, False if end, None if either will do.
    goes_on: bool | None = False
    data: Sequence[str] = ()


class Judged(NamedTuple):
    findings: tuple[Finding, ...]
    rows: tuple[Row, ...]
    resembles: bool

    @property
    def dialogue(self) -> tuple[Row, ...]:
        return abridged(self.rows, keep_end=bool(self.findings))


class RunJudge:
    def __init__(self, differ: Differ, places: Places) -> None:
        self._differ, self._places = differ, places

    def judge(self, case: Case, script: Script, recording: Recording, limits: Limits) -> Judged:
        ending, last = recording.ending, len(recording.steps) - 1
        waits = ending.kind is ExitKind.WAITING
        expected_error = values.raised_as_expected(case, ending)
        broke = ending.kind in BROKEN_OFF and not expected_error
        unfinished = broke or ending.kind is ExitKind.CUT_SHORT
        outputs = script.outputs[:last] if unfinished else script.outputs
        data = chain(data_of(case), script.data)
        diff = self._differ.compare(outputs, recording.steps, data, ended=not waits)
        strayed = not unfinished and script.goes_on is not None and script.goes_on != waits
        # A dialogue that is out of step also lacks lines, through no separate fault.
        differences = [
            each
            for each in diff.differences
            if not strayed or (each.step < last and each.kind != kinds.OMITTED_OUTPUT)
        ]
        findings = list(self._output_findings(case, recording, diff, differences))
        if broke:
            finding = endings.breakdown(recording, case.whole_program, limits, self._places)
            if case.raises and ending.errors:
                finding = finding._replace(hint=f"For this call it should raise {case.raises}.")
            shown = before_breakdown(diff.rows, is_endless=ending.kind in ENDLESS)
            findings.append(finding._replace(dialogue=shown))
        elif strayed:
            findings.append(self._flow_finding(case, recording, diff))
        elif ending.kind is ExitKind.FINISHED:
            findings += values.value_findings(case, ending) if case.call else ()
            findings += values.file_findings(case, recording, self._differ.spec.comparison)
        return Judged(tuple(findings), diff.rows, diff.resembles)

    def _output_findings(
        self, case: Case, recording: Recording, diff: Diff, differences: Sequence[Difference]
    ) -> Iterator[Finding]:
        told = set()
        # Where a function prints nothing at all, or goes wrong, an absent line may be that fault.
        goes_wrong = case.call and any(each.kind == kinds.WRONG_OUTPUT for each in differences)
        doubts_omissions = bool(goes_wrong) or not any(row.actual for row in diff.rows)
        for each in differences:
            origins = recording.steps[each.step].origins
            place = None
            if each.kind != kinds.OMITTED_OUTPUT:
                place = self._places.at(origins.get(each.line))
            is_blank = not (each.expected or each.actual or "").strip()
            cause = f"{place.file}:{place.line}" if place and not is_blank else each.shape
            cause = "" if each.kind == kinds.SHIFTED_LABEL else cause + " blank" * is_blank
            if each.actual and "\n" in each.actual and not place:
                cause = (
                    each.summary
                )  # One stray line break in a value shows wherever it is printed.
            kind = each.kind
            # A function that says too much is a slip; a program that says a false thing is wrong.
            if kind == kinds.WRONG_OUTPUT and each.expected is None and not case.whole_program:
                kind = kinds.EXTRA_OUTPUT
            # After one wrong result in a run, the later ones are most likely its echoes.
            key = (kind, "" if kind == kinds.WRONG_OUTPUT else cause)
            if key in told:
                continue
            told.add(key)
            expected, actual = around_difference(each.expected, each.actual)
            yield Finding(
                kind,
                each.summary,
                _hint(case, kind, each),
                place=place or self._places.holding(each.actual or ""),
                dialogue=excerpt(diff.rows, each.rows),
                expected=expected,
                actual=actual,
                cause=cause or kind,
                tentative=kind == kinds.SHIFTED_LABEL
                or (kind == kinds.OMITTED_OUTPUT and doubts_omissions),
            )

    def _flow_finding(self, case: Case, recording: Recording, diff: Diff) -> Finding:
        last = len(recording.steps) - 1
        own = [each for each in diff.differences if each.step == last]
        start = min((each.rows.start for each in own), default=len(diff.rows))
        kind, hint = kinds.WRONG_FLOW, case.hint or _FLOW_HINT
        summary = "The program ends when it should ask for more input."
        if recording.ending.kind is ExitKind.WAITING:
            summary = "The program asks for more input when it should have finished."
            if not own and diff.rows and not diff.rows[-1].actual:
                summary = "The program prints all that it should, but then does not end."
                hint = "Stop reading input once the work is done, or close the reader."
            # All was done, and then comes a question of its own, such as "Press Enter to exit".
            only_adds = all(each.kind in (kinds.EXTRA_OUTPUT, kinds.WORDING) for each in own)
            if case.whole_program and only_adds and any(e.kind == kinds.EXTRA_OUTPUT for e in own):
                kind, hint = kinds.EXTRA_OUTPUT, "Remove this last question."
        frames = recording.ending.frames
        # The two sides went different ways, so their lines are not set against each other.
        rest = diff.rows[start:]
        rows = [
            *diff.rows[:start],
            *(Row(None, row.actual, differs=True) for row in rest if row.actual),
            *(Row(row.expected, None, differs=True) for row in rest if row.expected),
        ]
        return Finding(
            kind,
            summary,
            hint,
            place=self._places.at(frames[-1]) if frames and kind != kinds.WRONG_FLOW else None,
            dialogue=excerpt(rows, range(start, len(rows))),
            cause=f"{case.part}: {summary}",
        )


def _hint(case: Case, kind: str, difference: Difference) -> str:
    if kind == kinds.EXTRA_OUTPUT and difference.actual == "None":
        return "A function that returns nothing is inside a print. Call it by itself."
    if (
        kind == kinds.WORDING
        and "{" in (difference.actual or "")
        and "{" not in (difference.expected or "")
    ):
        return "The braces are printed as they are. In Python, put an f before the string."
    return case.hint if case.hint and kind == kinds.WRONG_OUTPUT else _HINTS[kind]
