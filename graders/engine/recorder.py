"""Playing each case, by its transcript or its referee, within the submission's time."""

import time
import zlib
from collections.abc import Mapping

from graders.checks.game import Shared
from graders.checks.play import Play
from graders.checks.referees import referee_case
from graders.compare.runs import Script
from graders.run.program import Program
from graders.run.session import Session
from graders.run.start import Start
from graders.sandbox.recording import ENDLESS, Ending, Recording
from graders.spec import kinds
from graders.spec.model import Case, Spec

# Once a program has hung for the whole limit, hanging again need not take as long.
_AFTER_A_HANG = 0.2


class Recorder:
    def __init__(self, spec: Spec, shared: Shared, seed: int, renamed: Mapping[str, str]) -> None:
        self._spec, self._shared, self._seed, self._renamed = spec, shared, seed, renamed
        self._end_of_budget = time.monotonic() + spec.limits.budget
        # Each hang so far, with the weight of the case that it spoilt.
        self._hangs: list[tuple[int, Ending]] = []

    def record(self, case: Case, program: Program) -> Play:
        now = time.monotonic()
        # No one slow case may use up the time of all that follow.
        share = 1.0 if case.name == self._spec.cases[-1].name else 0.5
        deadline = now + (self._end_of_budget - now) * share

        def start(case: Case, luck: int) -> Session:
            seed = zlib.crc32(f"{self._seed} {luck} {case.name}".encode(errors="replace"))
            hangs = self._hangs_as_weighty_as(case)
            if not case.extra and not all(hang.frames for hang in hangs):
                case = _hurried(case, program)
            loops = [hang for hang in hangs if hang.frames]
            return program.start(Start(case, seed, deadline, False, self._renamed, loops))

        play = Play(case, start)
        if case.referee:
            referee_case(case, play, self._shared, self._seed)
        else:
            play.runs.append(self._follow_transcript(case, play.session))
        for recording, _ in play.runs:
            if recording.ending.kind in ENDLESS:
                self._hangs.append((_weight(case), recording.ending))
        return play

    def _hangs_as_weighty_as(self, case: Case) -> list[Ending]:
        """Cutting a case short is fair only where one more hang could cost nothing more."""
        if not self._spec.rubric.codes:
            return []
        return [hang for weight, hang in list(self._hangs) if weight >= _weight(case)]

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


def _weight(case: Case) -> int:
    return 0 if case.extra else 1 + case.whole_program


def _hurried(case: Case, program: Program) -> Case:
    limits = program.limits_for(case)
    shorter = {"cpu": limits.cpu * _AFTER_A_HANG, "wall": limits.wall * _AFTER_A_HANG / 2}
    return case._replace(limits={**case.limits, **shorter})
