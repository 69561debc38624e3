"""Which cases run, and in what order. A case that cannot or need not run gets its verdict here.

Every case that runs has the spec's whole limits, and nothing from another case. The one saving is
to leave a case out: after a hang, one that would probably hang too is not run if no outcome of it
could change the score.
"""

import time
from collections.abc import Callable, Sequence

from graders.checks.base import Context, Subject, Verdict
from graders.engine.second_opinion import SecondOpinion
from graders.results import CaseResult, Finding, Outcome
from graders.run.outline import Outline
from graders.spec import kinds
from graders.spec.model import Case

# Whether some outcome of a case could change the score, beside the findings and results so far.
Matters = Callable[[Case, Sequence[Finding], Sequence[CaseResult]], bool]
_NEEDLESS = "Not run: no outcome of it could change the score."
_OUT_OF_TIME = "Not finished: the time allowed for the whole submission ran out."


class CaseRunner:
    def __init__(self, subject: Subject, outline: Outline, matters: Matters) -> None:
        self._subject, self._outline, self._matters = subject, outline, matters
        self._verdicts: dict[str, Sequence[Verdict]] = {}
        self._second_opinion = SecondOpinion(subject)
        self._is_broken = False
        # The crashes and hangs of the required cases so far.
        self._breakdowns: list[Finding] = []

    def block_all(self) -> list[tuple[Case, Verdict]]:
        """The verdicts of a program that does not build or load. A case may have its own build."""
        self._is_broken = True
        return self.run_all()

    def run_all(self) -> list[tuple[Case, Verdict]]:
        """Each verdict with its case, in the spec's order."""
        cases = self._subject.spec.cases
        for case in sorted(cases, key=self._urgency, reverse=True):
            verdicts = self._verdicts[case.name] = self._judge(Context(self._subject, case))
            if not case.extra:
                faults = (each for verdict in verdicts for each in verdict.faults)
                self._breakdowns += [e.finding for e in faults if e.kind in kinds.BREAKDOWNS]
        return [(case, verdict) for case in cases for verdict in self._verdicts[case.name]]

    def _judge(self, context: Context) -> Sequence[Verdict]:
        case = context.case
        if self._is_broken and not case.check.has_own_build:
            return [Verdict(context.result(Outcome.SKIPPED, "The program does not run.", True))]
        needed = (verdict for name in case.needs for verdict in self._verdicts[name])
        unmet = [verdict for verdict in needed if not verdict.works]
        if judged := [each.result for each in unmet if not each.result.not_run]:
            blocked = any(each.outcome is Outcome.FAILED or each.blocked for each in judged)
            reason = f"It needs '{judged[0].name}'."
            return [Verdict(context.result(Outcome.SKIPPED, reason, blocked))]
        if unmet or time.monotonic() > self._subject.deadline:
            return [self._left_out(context)]
        if self._would_hang(case) and not self._could_matter(case):
            return [self._left_out(context)]
        verdicts = self._second_opinion.verdicts(context)
        if case.memory_check:
            from graders.checks.memory import with_memory_check

            verdicts = with_memory_check(context, verdicts)
        if any(each.out_of_time for each in verdicts):
            return [self._left_out(context)]
        return verdicts

    def _left_out(self, context: Context) -> Verdict:
        """A case that matters is left out only for lack of time, and then there is no grade."""
        matters = self._could_matter(context.case)
        result = context.result(Outcome.SKIPPED, _OUT_OF_TIME if matters else _NEEDLESS)
        return Verdict(result._replace(not_run=True), out_of_time=matters)

    def _could_matter(self, case: Case) -> bool:
        results = [each.result for verdicts in self._verdicts.values() for each in verdicts]
        return self._matters(case, self._breakdowns, results)

    def _would_hang(self, case: Case) -> bool:
        """Only a guess. The other cases still run, so that a report can say what does work."""
        hangs = [each for each in self._breakdowns if each.kind in kinds.HANGS]
        if not hangs or not case.function or case.check.is_whole_program:
            return bool(hangs)
        reached = self._outline.reach(self._subject.found.get(case.function, case.function))
        return any(not hang.place or hang.place.function in reached for hang in hangs)

    def _urgency(self, case: Case) -> int:
        """What settles the score soonest goes first. Referees that play keep their order.

        That is extra credit whose function is not there, and then a whole program, which may hang.
        """
        if case.needs:
            return 0
        if case.extra:
            return 2 if case.function and case.function not in self._subject.found else 0
        return 1 if case.check.is_whole_program and not case.check.referee else 0
