"""Assessing one submission from start to end: build it, load it, run each case, check the rules."""

from collections.abc import Iterator, Mapping, Sequence

from graders.checks.base import Subject, Verdict
from graders.compare.building import build_failure
from graders.compare.observation import Observation
from graders.engine.cases import CaseRunner, Matters
from graders.engine.causes import CallGraph, distinct_causes
from graders.engine.loading import Module, load_module
from graders.explain import explained
from graders.results import Assessment, Finding, Outcome
from graders.rules import check_rules
from graders.rules.evidence import Evidence
from graders.run.outline import Outline
from graders.run.python_program import PythonProgram
from graders.spec import kinds
from graders.spec.model import Case, Spec
from graders.text import counted

_NOTHING_WORKS = Finding(
    kinds.NOTHING_WORKS,
    "The program runs, but no part of it does what the assignment asks.",
    "Check that this is the right file, saved with your latest work. Then start on the first task.",
    only_with=kinds.NOTHING_WORKS,
)
_Verdicts = Sequence[tuple[Case, Verdict]]


def assess(subject: Subject, matters: Matters, student: str = "") -> Assessment:
    """`student` is the name that the header must give, if it is known."""
    program, submission = subject.program, subject.program.submission
    failure = None
    if not all(case.check.has_own_build for case in subject.spec.cases):
        failure = build_failure(program, subject.places)
    outline = Outline(program.trees if isinstance(program, PythonProgram) else {}, submission.main)
    subject.start_budget()
    module = (
        Module(observations=(failure,), broken=True) if failure else load_module(subject, outline)
    )
    subject.found = module.found

    runner = CaseRunner(subject, outline, matters)
    verdicts = runner.block_all() if module.broken else runner.run_all()
    required = [(case, verdict) for case, verdict in verdicts if not case.extra]
    if not any(each.took_input or each.result.outcome is Outcome.PASSED for _, each in required):
        program.confirm_toolchain(subject.spec.limits)

    evidence = _evidence(subject, outline, required, student)
    ruled, rule_notes = check_rules(evidence)
    observations = [
        *_of_loading(module, evidence),
        *(each for _, verdict in required for each in verdict.observations),
        *ruled,
    ]
    if not module.broken and _nothing_works(subject.spec, [each for _, each in required]):
        observations.insert(0, Observation(_NOTHING_WORKS))
    causes = distinct_causes(observations, CallGraph(subject.spec, outline, module.found))
    findings = explained(causes, subject, outline, verdicts)
    case_notes = (note for _, verdict in verdicts for note in verdict.notes)
    return Assessment(
        label=submission.label,
        findings=findings,
        cases=tuple(verdict.result for _, verdict in verdicts),
        notes=tuple(dict.fromkeys([*submission.notes, *module.notes, *rule_notes, *case_notes])),
        measures=_measures(verdicts),
        sources={submission.saved_as[name]: text for name, text in submission.sources.items()},
        language=submission.toolchain.title,
        protections=program.protections(),
        seed=subject.seed,
        ungraded=_why_ungraded(subject.spec, verdicts, findings),
        hidden_measures=tuple(_measures([pair for pair in verdicts if pair[0].hidden])),
    )


def _measures(verdicts: _Verdicts) -> Mapping[str, float]:
    return {name: value for _, verdict in verdicts for name, value in verdict.measures.items()}


def _evidence(subject: Subject, outline: Outline, required: _Verdicts, student: str) -> Evidence:
    whole = [verdict for case, verdict in required if case.check.is_whole_program]
    return Evidence(
        spec=subject.spec,
        submission=subject.program.submission,
        outline=outline,
        places=subject.places,
        found=subject.found,
        observed=[each.finding for _, verdict in required for each in verdict.faults],
        plays=any(each.works for each in whole) and not any(each.misbehaves for each in whole),
        student=student,
    )


def _of_loading(module: Module, evidence: Evidence) -> Iterator[Observation]:
    """In a script the unguarded lines are the program: the missing functions are the one cause."""
    main_parts = {
        case.part for case in evidence.spec.cases if case.check.is_whole_program and not case.extra
    }
    is_script = evidence.plays and evidence.most_functions_missing and main_parts - {*module.found}
    return (e for e in module.observations if not (is_script and e.kind == kinds.UNGUARDED))


def _nothing_works(spec: Spec, required: Sequence[Verdict]) -> bool:
    if any(verdict.result.outcome is Outcome.INCONCLUSIVE for verdict in required):
        return False
    if any(e.kind in (kinds.CRASH, kinds.HANG) for verdict in required for e in verdict.faults):
        return False
    if any(verdict.result.not_run for verdict in required):
        return False
    if spec.functions():
        return not any(verdict.works for verdict in required)
    # A program that gets every answer wrong may still be an attempt at the right problem.
    return all(each.result.outcome is Outcome.FAILED and not each.resembles for each in required)


def _why_ungraded(spec: Spec, verdicts: _Verdicts, findings: Sequence[Finding]) -> str:
    """How far a budget goes depends on the machine, so no grade may rest on it."""
    if not (unfinished := sum(verdict.out_of_time for _, verdict in verdicts)):
        return ""
    spent = (
        f"The {spec.limits.budget:g} s allowed for a submission ran out with {unfinished:,} of "
        f"{counted(len(verdicts), 'case')} unfinished."
    )
    hangs = [each for each in findings if each.kind in kinds.HANGS and not each.hidden]
    if not (hang := max(hangs, key=lambda each: len(each.cases), default=None)):
        return f"{spent} Remove long pauses, or raise the spec's `budget`."
    where = f" at {hang.place.position} of {hang.place.file}" if hang.place else ""
    return (
        f"The program gets stuck{where}, as in an endless loop, in "
        f"{counted(len(hang.cases), 'case')}. {spent} Fix that first. Staff can grade it as it is "
        "by raising the spec's `budget`."
    )
