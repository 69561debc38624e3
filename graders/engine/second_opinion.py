"""Making sure that a failure is the program's own, and not of our making.

Python cases are forked from a warm server, with a simulated clock and streams that we follow.
Before a crash is charged, its case runs once more without any of that. A case that passes pays
nothing for this, and a real crash pays once, however many cases it spoils.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from graders.checks.base import Context, RunnableCheck, Subject, Verdict
from graders.results import Outcome
from graders.run.python_program import PythonProgram
from graders.sandbox.recording import ExitKind
from graders.spec import kinds

# Pauses are real in a second run, and must not spend the whole budget.
_SHARE_OF_BUDGET = 0.25
_CRASHES = (kinds.CRASH, kinds.FUNCTION_CRASH)


class SecondOpinion:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        program = subject.program
        self._is_available = isinstance(program, PythonProgram) and program.offers_second_opinion
        self._confirmed: set[str] = set()

    def verdicts(self, context: Context) -> Sequence[Verdict]:
        """Run the case. Raises CannotGradeError if it fails for want of something here."""
        check, memory = context.case.check, self._subject.memory
        assert isinstance(check, RunnableCheck)
        remembered = dict(memory)
        verdicts = check.run(context)
        if not any(each.faults for each in verdicts):
            return verdicts
        if self._is_available and _crashes(verdicts) - self._confirmed:
            self._subject.memory = remembered
            with self._fresh_interpreters():
                again = check.run(Context(self._subject, context.case))
            if _is_complete(again) and _breakdowns(again) < _breakdowns(verdicts):
                verdicts = again
            else:
                self._subject.memory = memory
                self._is_available = not any(each.out_of_time for each in again)
            self._confirmed |= _crashes(verdicts)
        self._refuse_if_ours(verdicts)
        return verdicts

    @contextmanager
    def _fresh_interpreters(self) -> Iterator[None]:
        subject, deadline = self._subject, self._subject.deadline
        allowed = subject.spec.limits.budget * _SHARE_OF_BUDGET
        subject.deadline = min(deadline, time.monotonic() + allowed)
        program = subject.program
        assert isinstance(program, PythonProgram)
        program.fresh = True
        try:
            yield
        finally:
            subject.deadline, program.fresh = deadline, False

    def _refuse_if_ours(self, verdicts: Sequence[Verdict]) -> None:
        from graders.run.refusals import refuse_if_ours

        for fault in (each for verdict in verdicts for each in verdict.faults):
            if fault.kind in kinds.MISBEHAVIOUR:
                printed = [row.actual or "" for row in fault.finding.dialogue]
                said = "\n".join([*printed, fault.finding.detail])
                refuse_if_ours(self._subject.program, fault.ending, said)


def _crashes(verdicts: Sequence[Verdict]) -> set[str]:
    """The causes of those that no limit explains, since a second run has the same limits."""
    return {
        fault.cause
        for verdict in verdicts
        for fault in verdict.faults
        if fault.kind in _CRASHES and fault.ending and fault.ending.kind is ExitKind.RAISED
    }


def _breakdowns(verdicts: Sequence[Verdict]) -> set[str]:
    """Their causes. A case with several results may have a real one beside one of our making."""
    faults = (each for verdict in verdicts for each in verdict.faults)
    return {each.cause for each in faults if each.kind in kinds.BREAKDOWNS}


def _is_complete(verdicts: Sequence[Verdict]) -> bool:
    return not any(e.out_of_time or e.result.outcome is Outcome.INCONCLUSIVE for e in verdicts)
