"""Which cases run, and where. A case that cannot run gets its verdict here."""

from graders.checks.game import Shared
from graders.compare.places import Places
from graders.engine.loading import Module
from graders.engine.recorder import Recorder
from graders.engine.side_lane import SideLane
from graders.engine.verdict import OUT_OF_TIME, CaseJudge, Verdict, result_of
from graders.results import Outcome
from graders.run.program import Program
from graders.spec import kinds
from graders.spec.model import Case, Spec


class CaseRunner:
    def __init__(
        self, spec: Spec, program: Program, places: Places, module: Module, seed: int
    ) -> None:
        self._spec, self._program, self._module = spec, program, module
        submission = program.submission
        shared = Shared(spec, submission.sources, submission.toolchain.flags, {})
        self._recorder = Recorder(spec, shared, seed, module.renamed)
        self._judge = CaseJudge(spec, places)
        self._absent = {*spec.functions(), *spec.functions(extra=True)} - {*module.found}

    def run_all(self) -> dict[str, Verdict]:
        cases = self._spec.cases
        if self._module.broken:
            reason = "The program does not run."
            return {
                c.name: Verdict(result_of(c, Outcome.SKIPPED, reason, blocked=True)) for c in cases
            }
        # Referees share a memory, so they keep their order. Of the rest, whole programs go first:
        # a loop that hangs one of them need not be waited out again in a function's case.
        first = [c for c in cases if self._stands_alone(c) and c.whole_program and not c.extra]
        spare = self._program.on_spare()
        verdicts: dict[str, Verdict] = {}
        order = {case.name: case for case in (*first, *cases)}.values()
        for_either = [case for case in order if spare and self._stands_alone(case)]
        with SideLane(for_either, lambda case: self._run(case, spare)) as lane:
            for case in order:
                verdicts[case.name] = lane.claim(case) or self._verdict(case, verdicts)
        return {case.name: verdicts[case.name] for case in cases}

    def _stands_alone(self, case: Case) -> bool:
        return not (case.referee or case.needs or self._lacks_function(case))

    def _lacks_function(self, case: Case) -> bool:
        return bool(case.call) and case.part in self._absent

    def _verdict(self, case: Case, earlier: dict[str, Verdict]) -> Verdict:
        if self._lacks_function(case):
            return self._without_its_function(case)
        unmet = [earlier[need].result for need in case.needs if not earlier[need].works]
        if any(each.reason == OUT_OF_TIME for each in unmet):
            return Verdict(result_of(case, Outcome.INCONCLUSIVE, OUT_OF_TIME))
        if unmet:
            blocked = any(each.outcome == Outcome.FAILED or each.blocked for each in unmet)
            return Verdict(
                result_of(case, Outcome.SKIPPED, f"It needs '{unmet[0].name}'.", blocked)
            )
        return self._run(case)

    def _run(self, case: Case, spare: Program | None = None) -> Verdict:
        play = self._recorder.record(case, spare or self._program)
        return self._judge.verdict(case, play, self._program.limits_for(case))

    def _without_its_function(self, case: Case) -> Verdict:
        if case.extra:
            return Verdict(result_of(case, Outcome.SKIPPED, "Not attempted.", blocked=True))
        missing = Verdict(result_of(case, Outcome.FAILED, f"{case.part}() is missing."))
        if not (case.whole_program and case.referee):
            return missing
        # The student may have written it all as a script, which a referee can play just as well.
        script = self._run(case._replace(call="", given={}))
        crashes = any(finding.kind in kinds.BREAKDOWNS for finding in script.findings)
        counts = script.works or (crashes and not self._module.found)
        return script if script.took_input and counts else missing
