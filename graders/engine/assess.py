"""Judging one submission from start to end: build, load, each case, then the rules."""

from collections.abc import Collection, Iterator, Mapping

from graders.compare.places import Places
from graders.engine.cases import CaseRunner
from graders.engine.causes import distinct_causes
from graders.engine.compiling import build_failure
from graders.engine.loading import Module, load_module
from graders.engine.verdict import OUT_OF_TIME, Verdict
from graders.intake.submission import Submission
from graders.results import Assessment, Finding, Outcome
from graders.rules import check_rules
from graders.rules.evidence import Evidence
from graders.run.outline import Outline
from graders.run.program import Program
from graders.spec import kinds
from graders.spec.model import Spec


def assess(spec: Spec, program: Program, seed: int, student: str = "") -> Assessment:
    submission = program.submission
    places = Places(submission, program.built_as)
    failure = build_failure(program, places)
    outline = Outline(program.trees, submission.main)
    module = Module(findings=(failure,), broken=True) if failure else Module()
    if not failure and any(case.call for case in spec.cases):
        module = load_module(spec, program, outline, places, seed)

    verdicts = CaseRunner(spec, program, places, module, seed).run_all()
    required = [verdicts[case.name] for case in spec.cases if not case.extra]
    observed = [finding for verdict in required for finding in verdict.findings]
    never_started = not any(
        each.took_input or each.result.outcome == Outcome.PASSED for each in required
    )
    if never_started:
        program.confirm_toolchain()
    whole = [verdicts[case.name] for case in spec.cases if case.whole_program and not case.extra]
    plays = any(each.works for each in whole) and not any(each.misbehaves for each in whole)
    evidence = Evidence(spec, submission, outline, places, module.found, observed, plays, student)
    ruled, rule_notes = check_rules(evidence)
    findings = [*_of_loading(module, evidence), *observed, *ruled]
    if (
        not module.broken
        and spec.rubric.covers(kinds.NOTHING_WORKS)
        and _nothing_works(spec, required)
    ):
        findings.insert(0, _NOTHING_WORKS)
    notes = [*submission.notes, *module.notes, *rule_notes]
    notes += [note for verdict in verdicts.values() for note in verdict.notes]
    return Assessment(
        submission.label,
        tuple(_told_once(findings, spec, outline, places, module.found)),
        tuple(verdict.result for verdict in verdicts.values()),
        tuple(dict.fromkeys(notes)),
        {name: value for each in verdicts.values() for name, value in each.measures.items()},
        _sources_as_saved(submission),
        submission.toolchain.title,
        program.protections(),
        seed,
        _why_ungraded(spec, required, findings),
    )


_NOTHING_WORKS = Finding(
    kinds.NOTHING_WORKS,
    "The program runs, but no part of it does what the assignment asks.",
    "Check that this is the right file, saved with your latest work. Then start on the first task.",
    cause="nothing works",
)


def _sources_as_saved(submission: Submission) -> dict[str, str]:
    return {submission.saved_as[name]: text for name, text in submission.sources.items()}


def _of_loading(module: Module, evidence: Evidence) -> Iterator[Finding]:
    # In a script the unguarded lines are the program: the missing functions are the one cause.
    is_script = evidence.plays and evidence.most_functions_missing
    script_cases = {
        case.part for case in evidence.spec.cases if case.whole_program and not case.extra
    }
    for finding in module.findings:
        if not (finding.kind == kinds.UNGUARDED and is_script and script_cases - {*module.found}):
            yield finding


def _nothing_works(spec: Spec, required: Collection[Verdict]) -> bool:
    if any(verdict.result.outcome == Outcome.INCONCLUSIVE for verdict in required):
        return False
    if any(
        finding.kind in (kinds.CRASH, kinds.HANG) for each in required for finding in each.findings
    ):
        return False
    if spec.functions():
        return not any(verdict.works for verdict in required)
    # A program that gets every answer wrong may still be an attempt at the right problem.
    return all(
        verdict.result.outcome == Outcome.FAILED and not verdict.resembles for verdict in required
    )


def _told_once(
    findings: list[Finding], spec: Spec, outline: Outline, places: Places, found: Mapping[str, str]
) -> Iterator[Finding]:
    parts = {name: part for part, name in found.items()}
    given = {name for case in spec.cases for name in case.given}

    def callees(part: str) -> tuple[list[str], list[str]]:
        own = found.get(part, part)
        direct = [use for name in outline.reach(own, stop_at=parts) for use in outline.uses(name)]
        others = {name: each for name, each in parts.items() if name != own and each not in given}
        return (
            [others[name] for name in direct if name in others],
            [others[name] for name in outline.reach(own) if name in others],
        )

    for finding in distinct_causes(findings, callees, parts):
        if finding.place is None and finding.kind != kinds.MISSING and finding.part in found:
            finding = finding._replace(place=places.at(outline.frame_of(found[finding.part])))
        yield finding


def _why_ungraded(spec: Spec, required: Collection[Verdict], findings: list[Finding]) -> str:
    unreached = sum(verdict.result.reason == OUT_OF_TIME for verdict in required)
    broke = any(finding.kind in (kinds.CRASH, kinds.HANG) for finding in findings)
    if unreached * 2 < len(required) or broke or not unreached:
        return ""
    return (
        f"The {spec.limits.budget:g} s allowed for a submission ran out with {unreached} of "
        f"{len(required)} cases unfinished. Remove long pauses, or raise the spec's `budget`."
    )
