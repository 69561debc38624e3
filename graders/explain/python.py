"""Explaining a Python program's findings, each from a traced rerun of the case that showed it."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from graders.checks.base import Subject, Verdict
from graders.compare.observation import Observation, Symptom
from graders.errors import GradeError
from graders.explain import absent, crashes, loops, printing, returns
from graders.explain.advice import advised
from graders.explain.rerun import Allowance, Rerun, Tracing, rerunner
from graders.explain.scene import Scene
from graders.explain.source import Source, within
from graders.explain.trace import Trace
from graders.results import Finding
from graders.run.outline import Outline
from graders.spec import kinds
from graders.spec.model import Case

_RUNS = 40
_STEPS, _STEPS_IN_A_LOOP = 150_000, 20_000
_ONLY_THE_FUNCTION = (
    "The fault is in this function, or in one that it calls. Its line is not known."
)


def with_python_evidence(
    observations: Sequence[Observation],
    subject: Subject,
    outline: Outline,
    graded: Sequence[tuple[Case, Verdict]],
) -> tuple[Finding, ...]:
    scenes = _scenes(observations, subject, outline)
    findings = [_explained(each, outline) for each in scenes]
    if subject.repairs and any(each.traces for each in scenes):
        from graders.explain.repair import with_repairs

        findings = with_repairs(findings, scenes, subject, graded)
    # A wrong name costs nothing more where the function is wrong too, so no finding tells of it.
    told = {each.part for each in findings if each.kind == kinds.MISNAMED}
    for index, finding in enumerate(findings):
        if finding.part not in told and (place := absent.wrong_name(finding, subject, outline)):
            findings[index] = finding._replace(related=(*finding.related, place))
            told.update(() if finding.hidden else [finding.part])
    return tuple(findings)


def _explained(scene: Scene, outline: Outline) -> Finding:
    finding, subject = scene.finding, scene.subject
    if finding.kind == kinds.SYNTAX:
        return absent.of_a_syntax_error(finding)
    if finding.kind == kinds.MISSING and finding.covers:
        return absent.of_missing_functions(finding, subject, outline)
    finding = advised(scene.observation, _diagnosed(scene), subject)
    if finding.place or not scene.function or finding.kind == kinds.MISSING:
        return finding
    note = _ONLY_THE_FUNCTION if scene.observation.case else ""
    return finding._replace(place=scene.place(outline.frame_of(scene.function), note))


def _scenes(observations: Sequence[Observation], subject: Subject, outline: Outline) -> list[Scene]:
    texts = subject.program.submission.sources
    sources = {
        name: Source(name, texts[name], tree, subject.places)
        for name, tree in outline.trees.items()
    }
    scenes = [Scene(each, subject, sources) for each in observations]
    wanted = [each for each in scenes if _can_be_traced(each.observation)]
    # What a student is told must not depend on the hidden cases, so those come last.
    wanted.sort(key=lambda each: each.finding.hidden)
    if not wanted:
        return scenes
    done: dict[tuple[int, Tracing], Rerun] = {}
    with suppress(GradeError, OSError), rerunner(subject, Allowance(_RUNS)) as copy:
        for scene in wanted:
            case, tracing = scene.observation.case, _tracing(scene)
            assert case
            if (key := (id(case.check), tracing)) not in done:
                done[key] = copy.run(case, tracing)
            scene.traces = _if_alike(done[key], scene.observation)
    return scenes


def _can_be_traced(observation: Observation) -> bool:
    case = observation.case
    return case is not None and not case.check.has_hidden_parts


def _tracing(scene: Scene) -> Tracing:
    if not loops.is_endless(scene.observation):
        return Tracing(_STEPS, logs=True)
    found = loops.repeated_statement(scene)
    watched = (found[0].file, found[1].lineno) if found else ()
    return Tracing(_STEPS_IN_A_LOOP, logs=True, watched=watched)


def _if_alike(rerun: Rerun, observation: Observation) -> Sequence[Trace]:
    """A rerun that goes another way is no evidence about the run that was graded."""
    if loops.is_endless(observation):
        return rerun.traces[-1:]
    again = (each.finding for verdict in rerun.verdicts for each in verdict.observations)
    seen = observation.finding
    is_alike = any((each.summary, each.actual) == (seen.summary, seen.actual) for each in again)
    return rerun.traces if is_alike and not rerun.was_cut else ()


def _diagnosed(scene: Scene) -> Finding:
    """The finding with what the evidence shows. Its hint is empty where that supports none."""
    if loops.is_endless(scene.observation):
        return loops.of_an_endless_run(scene)
    return _BY_SYMPTOM.get(scene.observation.symptom, lambda scene: scene.finding)(scene)


def _of_a_complaint(scene: Scene) -> Finding:
    """A referee's complaint that quotes a value is sent to the one literal that holds it."""
    finding = scene.finding
    if finding.place or not scene.observation.case:
        return finding
    for text in re.findall(r"(?<!\w)'([^']{3,})'(?!\w)", finding.summary):
        holders = [
            source.place(node, f"'{text}' is written here.")
            for source in scene.sources.values()
            for node in within(source.tree, ast.Constant)
            if node.value == text
            and (statement := source.statement_at(node.lineno))
            and statement.lineno in scene.ran[source.file]
        ]
        if len(holders) == 1:
            return finding._replace(place=holders[0])
    return finding


_BY_SYMPTOM: Mapping[Symptom, Callable[[Scene], Finding]] = {
    Symptom.OTHER: _of_a_complaint,
    Symptom.CRASHES: crashes.of_a_crash,
    Symptom.RAISES_ANOTHER_ERROR: crashes.of_a_crash,
    Symptom.LINE_DIFFERS: printing.of_a_line,
    Symptom.ENDS_EARLY: printing.of_an_early_end,
    Symptom.EXITS: printing.of_an_early_end,
    Symptom.ASKS_AGAIN: printing.of_asking_again,
    Symptom.WAITS_AT_THE_END: printing.of_asking_again,
    Symptom.DOES_NOT_RAISE: returns.of_a_missing_error,
    Symptom.RETURNS_NOTHING: returns.of_a_return,
    Symptom.RETURNS_SOMETHING: returns.of_a_return,
    Symptom.WRONG_RETURN: returns.of_a_return,
    Symptom.CHANGES_AN_ARGUMENT: returns.of_a_changed_argument,
}
