"""Loading a Python file as a module: which functions it has, and what runs that should not."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from graders.checks.base import Subject
from graders.compare import endings
from graders.compare.align import similarity
from graders.compare.observation import Observation
from graders.compare.places import Places
from graders.engine.cells import cell_faults
from graders.errors import CannotGradeError
from graders.results import Finding
from graders.run.notebook_program import NotebookProgram
from graders.run.outline import Outline, is_main_guard
from graders.run.python_program import PythonProgram
from graders.run.request import RunRequest
from graders.sandbox.recording import BROKEN_OFF, ExitKind, Frame, Recording
from graders.spec import kinds
from graders.spec.model import Limits, Spec
from graders.text import listed, squashed

_NEAR_NAME = 0.8
_MOST_SKIPPED = 60
_GUARD = "`if __name__ == '__main__':`"


class Module(NamedTuple):
    """What loading the student's file showed."""

    # The name under which each of the spec's functions was found.
    found: Mapping[str, str] = {}
    observations: tuple[Observation, ...] = ()
    notes: tuple[str, ...] = ()
    broken: bool = False


def load_module(subject: Subject, outline: Outline) -> Module:
    """Load it once before any case, if a case will, and prepare the program for those cases."""
    spec, program = subject.spec, subject.program
    is_notebook = isinstance(program, NotebookProgram)
    is_needed = any(case.check.code for case in spec.cases)
    if not (isinstance(program, PythonProgram) and (is_needed or is_notebook)):
        return Module()
    limits = program.within_language(spec.limits)
    request = RunRequest(limits, seed=subject.seed, deadline=subject.deadline)
    recording, skipped = _load_skipping_play(program, request)
    loads = recording.ending.kind is ExitKind.FINISHED and not recording.ending.exited
    runs_as_program = any(not case.check.code for case in spec.cases)
    if isinstance(program, NotebookProgram):  # It has no main guard, and needs none.
        seen = cell_faults(subject, program, request if loads else None, skipped)
    else:
        seen = [_unguarded(subject, skipped[0], runs_as_program)] if skipped else []
    if not is_needed:
        return Module(observations=tuple(seen))
    if not loads:
        return Module(observations=(*seen, _failure(subject, recording, limits)), broken=True)
    written = [name for name in recording.ending.functions if not outline.is_placeholder(name)]
    found = _match_names((*spec.functions(), *spec.functions(extra=True)), written, outline)
    program.aliases = {name: own for name, own in found.items() if own != name}
    seen += _of_names(spec, found, outline, subject.places)
    notes = () if runs_as_program or is_notebook else _notes(recording, outline.trees[outline.main])
    return Module(found, observations=tuple(seen), notes=tuple(notes))


def _unguarded(subject: Subject, statement: ast.stmt, runs_as_program: bool) -> Observation:
    hint = f"Delete it, or indent it under {_GUARD}."
    if runs_as_program:
        hint = f"Indent it, and the rest of the main program, under {_GUARD}."
    finding = Finding(
        kind=kinds.UNGUARDED,
        summary="This line runs as soon as the file is loaded, which is what causes an 'EOF "
        "error' in a test. The functions were graded without it.",
        hint=hint,
        place=subject.places.at(Frame(subject.program.submission.main, statement.lineno)),
    )
    return Observation(finding)


def _failure(subject: Subject, recording: Recording, limits: Limits) -> Observation:
    ending = recording.ending
    if ending.kind is ExitKind.CUT_SHORT:
        raise CannotGradeError(
            f"The {limits.budget:g} s allowed for a submission ran out while its file was being "
            "loaded. Remove long pauses, or raise the spec's `budget`."
        )
    if ending.kind not in BROKEN_OFF:
        message = "It ends, or reads input, while it is being loaded."
        ending = ending._replace(kind=ExitKind.STOPPED, message=message)
    failure = endings.breakdown(recording._replace(ending=ending), limits, subject.places)
    return failure.amended(call="loading the file")


def _load_skipping_play(
    program: PythonProgram, request: RunRequest
) -> tuple[Recording, list[ast.stmt]]:
    """Load again and again, leaving out each statement that plays, until the file loads."""
    main = program.submission.main
    skipped: list[ast.stmt] = []
    while True:
        recording = program.load(request)
        ending = recording.ending
        plays = ending.kind is ExitKind.WAITING or ending.exited
        # Once a statement is left out, those that used its results fail through no fault of theirs.
        if not (plays or (skipped and ending.kind in BROKEN_OFF)) or not ending.frames:
            return recording, skipped
        line = ending.frames[0].line if ending.frames[0].file == main else 0
        culprits = [
            statement
            for statement in program.trees[main].body
            if statement.lineno <= line <= (statement.end_lineno or 0) and statement not in skipped
        ]
        if not culprits or len(skipped) > _MOST_SKIPPED:
            return recording, skipped
        skipped.append(culprits[-1])
        program.skip_on_loading(skipped)


def _match_names(
    wanted: Sequence[str], written: Collection[str], outline: Outline
) -> dict[str, str]:
    found = {name: name for name in wanted if name in written}
    spare = [name for name in written if name not in wanted and name in outline.definitions]
    likeness = [
        (similarity(squashed(name), squashed(other)), name, other)
        for name in wanted
        if name not in found
        for other in spare
    ]
    for alike, name, other in sorted(likeness, reverse=True):
        if alike >= _NEAR_NAME and name not in found and other not in found.values():
            found[name] = other
    return found


def _of_names(
    spec: Spec, found: Mapping[str, str], outline: Outline, places: Places
) -> Iterator[Observation]:
    if missing := [name for name in spec.functions() if name not in found]:
        names = listed([f"{name}()" for name in missing])
        subject, each = (f"s {names} are", "each") if missing[1:] else (f" {names} is", "it")
        finding = Finding(
            kind=kinds.MISSING,
            summary=f"The function{subject} missing, or empty.",
            hint=f"Write {each} under exactly that name, with no indent.",
            part=missing[0],
            cases=tuple(case.name for case in spec.cases if case.part in missing),
            covers=tuple(missing),
        )
        yield Observation(finding)
    for name in spec.functions():
        if (own := found.get(name, name)) != name:
            finding = Finding(
                kind=kinds.MISNAMED,
                summary=f"The function {own}() must be named {name}(). It was graded all the same.",
                hint="Rename it, and every call of it.",
                part=name,
                place=places.at(outline.frame_of(own)),
                expected=name,
                actual=own,
            )
            yield Observation(finding, tentative=True)


def _notes(recording: Recording, tree: ast.Module) -> Iterator[str]:
    if printer := recording.ending.printed_at:
        yield f"Line {printer.line} prints as the file loads. That costs nothing, but remove it."
    for guard in filter(is_main_guard, tree.body):
        if any(isinstance(node, ast.Call) for node in ast.walk(guard)):
            yield f"The calls under the main guard (line {guard.lineno}) were not graded."
            return
