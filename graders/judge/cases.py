"""Running one case, by its transcript or its referee, to an outcome and its findings."""

import time
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graders.judge.diff.differ import Differ
from graders.judge.excerpts import excerpt
from graders.judge.finding import FAILED, INCONCLUSIVE, PASSED, SKIPPED, CaseResult, Finding, Row
from graders.judge.game import Complaint, Play, Table
from graders.judge.places import Places
from graders.judge.referees import referee_case
from graders.judge.runs import Judged, RunJudge, Script
from graders.run.program import Program
from graders.run.recording import Frame, How, Recording
from graders.run.session import Session
from graders.run.start import Start
from graders.spec import kinds
from graders.spec.model import Case, Spec

OUT_OF_TIME = "The time allowed for the whole submission ran out."
_COMPLAINT_CONTEXT = 14
# Once a program has hung for the whole limit, hanging again need not take as long.
_AFTER_A_HANG = 0.2


class Verdict(NamedTuple):
    result: CaseResult
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    measures: Mapping[str, float] = {}
    # Whether the output is recognisably an attempt at the expected one.
    resembles: bool = True
    typed_to: bool = False


def result_of(case: Case, outcome: str, reason: str = "", blocked: bool = False) -> CaseResult:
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


class CaseRunner:
    def __init__(
        self, spec: Spec, program: Program, places: Places, seed: int, renamed: Mapping[str, str]
    ) -> None:
        self._spec, self._program, self._seed, self._renamed = spec, program, seed, renamed
        self._judge = RunJudge(Differ(spec), places)
        submission = program.submission
        self._table = Table(spec, submission.sources, submission.toolchain.flags, {})
        self._end_of_budget = time.monotonic() + spec.limits.budget
        self._deadline = self._end_of_budget
        # A referee can play these even when the program ignores what a case gives it.
        self._refereed = {
            c.part for c in spec.cases if c.referee and c.whole_program and not c.extra
        }
        # Each endless loop found so far, with the weight of the case that it spoilt.
        self._hangs: list[tuple[int, Frame | None]] = []

    def run(self, case: Case) -> Verdict:
        now = time.monotonic()
        # No one slow case may use up the time of all that follow.
        share = 1.0 if case.name == self._spec.cases[-1].name else 0.5
        self._deadline = now + (self._end_of_budget - now) * share
        case = self._hurried(case)
        play = Play(case, self._start)
        if case.referee:
            referee_case(case, play, self._table, self._seed)
        else:
            play.runs.append(self._follow_transcript(case, play.session))
        recordings = [recording for recording, _ in play.runs]
        self._remember_hangs(case, recordings)
        limits = self._program.limits_for(case)
        judged = [self._judge.judge(case, script, run, limits) for run, script in play.runs]
        return self._verdict(case, play, judged)

    def _start(self, case: Case, luck: int) -> Session:
        seed = zlib.crc32(f"{self._seed} {luck} {case.name}".encode(errors="replace"))
        loops = [loop for loop in self._hangs_as_weighty_as(case) if loop]
        start = Start(case, seed, self._deadline, renamed=self._renamed, known_loops=loops)
        return self._program.start(start)

    def _hangs_as_weighty_as(self, case: Case) -> list[Frame | None]:
        """Cutting a case short is fair only where one more hang could cost nothing more."""
        if not self._spec.rubric.codes:
            return []
        return [loop for weight, loop in self._hangs if weight >= _weight(case)]

    def _hurried(self, case: Case) -> Case:
        if None not in self._hangs_as_weighty_as(case) or case.extra:
            return case
        limits = self._program.limits_for(case)
        shorter = {"cpu": limits.cpu * _AFTER_A_HANG, "wall": limits.wall * _AFTER_A_HANG / 2}
        return case._replace(limits={**case.limits, **shorter})

    def _remember_hangs(self, case: Case, recordings: Sequence[Recording]) -> None:
        for ending in (recording.ending for recording in recordings):
            if ending.how in (How.TIMED_OUT, How.FLOODED):
                self._hangs.append((_weight(case), ending.frames[-1] if ending.frames else None))

    def _follow_transcript(self, case: Case, session: Session) -> tuple[Recording, Script]:
        turns = case.transcript or ()
        for turn in turns:
            if turn.typed is None or session.ending:
                break
            session.type(turn.typed)
        recording = session.finish()
        outputs = [turn.output for turn in turns]
        if case.transcript is None and case.call and self._spec.rubric.covers(kinds.EXTRA_OUTPUT):
            outputs = [""]
        return recording, Script(outputs, goes_on=len(recording.steps) < len(turns))

    def _verdict(self, case: Case, play: Play, judged: Sequence[Judged]) -> Verdict:
        findings = [finding for run in judged for finding in run.findings]
        for complaint in play.complaints:
            if complaint.run < len(judged) and not _explained(complaint, play, judged):
                findings.append(_complaint_finding(case, complaint, judged[complaint.run].rows))
        recordings = [recording for recording, _ in play.runs]
        outcome, reason = FAILED if findings else PASSED, findings[0].summary if findings else ""
        broke = any(finding.kind in kinds.BREAKDOWNS for finding in findings)
        counts_on_given = case.given and not case.referee and case.part in self._refereed
        # On a value of its own choosing, even a crash may be chance.
        got_going = not broke or len(recordings[0].steps) > 1
        if counts_on_given and got_going and not recordings[0].given_used:
            findings, outcome = [], SKIPPED
            reason = f"The program does not call {', '.join(case.given)}()."
        if not findings and any(each.ending.how is How.CUT_SHORT for each in recordings):
            outcome, reason = INCONCLUSIVE, OUT_OF_TIME
        elif not findings and (play.inconclusive or play.skipped):
            outcome = INCONCLUSIVE if play.inconclusive else SKIPPED
            reason = play.inconclusive or play.skipped
        shown = next((run for run in judged if run.findings), judged[-1] if judged else None)
        stamp = {"part": case.part, "cases": (case.name,), "call": case.call, "hidden": case.hidden}
        return Verdict(
            result_of(case, outcome, reason)._replace(dialogue=shown.dialogue if shown else ()),
            tuple(finding._replace(**stamp) for finding in findings),  # type: ignore[arg-type]
            () if case.hidden else tuple(play.notes),
            play.measures,
            resembles=case.transcript is None or any(run.resembles for run in judged),
            typed_to=any(len(recording.steps) > 1 for recording in recordings),
        )


def _weight(case: Case) -> int:
    return 0 if case.extra else 1 + case.whole_program


def _explained(complaint: Complaint, play: Play, judged: Sequence[Judged]) -> bool:
    """Whether the referee only saw the effect of a crash, or of our stopping the program."""
    recording = play.runs[complaint.run][0]
    broke = any(finding.kind in kinds.BREAKDOWNS for finding in judged[complaint.run].findings)
    at_the_end = complaint.step == len(recording.steps) - 1
    return at_the_end and (broke or recording.ending.how is How.CUT_SHORT)


def _complaint_finding(case: Case, complaint: Complaint, rows: Sequence[Row]) -> Finding:
    typed = [index for index, row in enumerate(rows) if row.typed is not None]
    end = typed[complaint.step] + 1 if complaint.step < len(typed) else len(rows)
    seen = [*rows[: end - 1], *(row._replace(typed=None) for row in rows[end - 1 : end])]
    # The last typed line and all of its answer are the least that explains a complaint.
    answer = end - typed[complaint.step - 1] if 0 < complaint.step <= len(typed) else 0
    context = max(_COMPLAINT_CONTEXT, min(answer, 40))
    return Finding(
        complaint.kind,
        complaint.summary,
        complaint.hint or case.hint,
        dialogue=excerpt(seen, range(len(seen), len(seen)), context),
        # Summaries name the numbers of one game, so the hint is what tells causes apart.
        cause=complaint.hint or complaint.summary,
    )
