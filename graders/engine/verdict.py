"""One case's outcome and findings, from all the runs that were played for it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graders.checks.play import Complaint, Play
from graders.compare.differ import Differ
from graders.compare.excerpts import up_to_step
from graders.compare.places import Places
from graders.compare.runs import Judged, RunJudge
from graders.results import CaseResult, Finding, Outcome, Row
from graders.sandbox.recording import ExitKind
from graders.spec import kinds
from graders.spec.model import Case, Limits, Spec

OUT_OF_TIME = "The time allowed for the whole submission ran out."


class Verdict(NamedTuple):
    result: CaseResult
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    measures: Mapping[str, float] = {}
    # Whether the output is recognisably an attempt at the expected one.
    resembles: bool = True
    took_input: bool = False

    @property
    def misbehaves(self) -> bool:
        return any(finding.kind in kinds.MISBEHAVIOUR for finding in self.findings)

    @property
    def works(self) -> bool:
        """Whether the case does what was asked, even if it words it otherwise."""
        if not self.findings:
            return self.result.outcome == Outcome.PASSED
        says_nothing = any(f.kind == kinds.OMITTED_OUTPUT and f.tentative for f in self.findings)
        return not self.misbehaves and not says_nothing


def result_of(case: Case, outcome: Outcome, reason: str = "", blocked: bool = False) -> CaseResult:
    return CaseResult(
        case.name,
        outcome,
        reason,
        case.part,
        case.call,
        case.extra,
        case.points,
        case.hidden,
        blocked,
    )


class CaseJudge:
    def __init__(self, spec: Spec, places: Places) -> None:
        self._runs = RunJudge(Differ(spec), places)
        # A referee can play these even when the program ignores what a case gives it.
        self._refereed = {
            case.part
            for case in spec.cases
            if case.referee and case.whole_program and not case.extra
        }

    def verdict(self, case: Case, play: Play, limits: Limits) -> Verdict:
        judged = [self._runs.judge(case, script, run, limits) for run, script in play.runs]
        findings = [finding for run in judged for finding in run.findings]
        for complaint in play.complaints:
            if complaint.run < len(judged) and not _explained(complaint, play, judged):
                findings.append(_complaint_finding(case, complaint, judged[complaint.run].rows))
        recordings = [recording for recording, _ in play.runs]
        outcome, reason = (
            Outcome.FAILED if findings else Outcome.PASSED,
            findings[0].summary if findings else "",
        )
        broke = any(finding.kind in kinds.BREAKDOWNS for finding in findings)
        counts_on_given = case.given and not case.referee and case.part in self._refereed
        # On a value of its own choosing, even a crash may be chance.
        got_going = not broke or len(recordings[0].steps) > 1
        if counts_on_given and got_going and not recordings[0].given_used:
            findings, outcome = [], Outcome.SKIPPED
            reason = f"The program does not call {', '.join(case.given)}()."
        if not findings and any(each.ending.kind is ExitKind.CUT_SHORT for each in recordings):
            outcome, reason = Outcome.INCONCLUSIVE, OUT_OF_TIME
        elif not findings and (play.inconclusive or play.skipped):
            outcome = Outcome.INCONCLUSIVE if play.inconclusive else Outcome.SKIPPED
            reason = play.inconclusive or play.skipped
        shown = next((run for run in judged if run.findings), judged[-1] if judged else None)
        return Verdict(
            result_of(case, outcome, reason)._replace(dialogue=shown.dialogue if shown else ()),
            tuple(
                each._replace(
                    part=case.part, cases=(case.name,), call=case.call, hidden=case.hidden
                )
                for each in findings
            ),
            () if case.hidden else tuple(play.notes),
            play.measures,
            resembles=case.transcript is None or any(run.resembles for run in judged),
            took_input=any(len(recording.steps) > 1 for recording in recordings),
        )


def _explained(complaint: Complaint, play: Play, judged: Sequence[Judged]) -> bool:
    """Whether the referee only saw the effect of a crash, or of our stopping the program."""
    recording = play.runs[complaint.run][0]
    broke = any(finding.kind in kinds.BREAKDOWNS for finding in judged[complaint.run].findings)
    at_the_end = complaint.step == len(recording.steps) - 1
    return at_the_end and (broke or recording.ending.kind is ExitKind.CUT_SHORT)


def _complaint_finding(case: Case, complaint: Complaint, rows: Sequence[Row]) -> Finding:
    return Finding(
        complaint.kind,
        complaint.summary,
        complaint.hint or case.hint,
        dialogue=up_to_step(rows, complaint.step),
        # Summaries name the numbers of one game, so the hint is what tells causes apart.
        cause=complaint.hint or complaint.summary,
    )
