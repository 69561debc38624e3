"""Loading a Python file as a module: which functions it has, and what runs that should not."""

import ast
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from graders.compare import endings
from graders.compare.align import similarity
from graders.compare.places import Places
from graders.results import Finding
from graders.run.outline import Outline, is_main_guard
from graders.run.program import Program
from graders.run.start import Start
from graders.sandbox.recording import BROKEN_OFF, ExitKind, Frame, Recording
from graders.spec import kinds
from graders.spec.model import Case, Spec
from graders.text import listed, squashed

_NEAR_NAME = 0.8
_MOST_SKIPPED = 60
_LOADING = Case("loading the file")
_GUARD = "`if __name__ == '__main__':`"


class Module(NamedTuple):
    """What loading showed."""

    # The name under which each of the spec's functions was found.
    found: Mapping[str, str] = {}
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    broken: bool = False

    @property
    def renamed(self) -> dict[str, str]:
        return {name: found for name, found in self.found.items() if found != name}


def load_module(
    spec: Spec, program: Program, outline: Outline, places: Places, seed: int
) -> Module:
    start = Start(_LOADING, seed, time.monotonic() + spec.limits.budget, load_only=True)
    main = program.submission.main
    recording, skipped = _load_skipping_play(program, outline.trees[main], start)
    findings = []
    runs_as_program = any(not case.call for case in spec.cases)
    if skipped:
        findings.append(
            Finding(
                kinds.UNGUARDED,
                "This line runs as soon as the file is loaded, which is what causes an 'EOF "
                "error' in a test. The functions were graded without it.",
                f"Indent it, and the rest of the main program, under {_GUARD}."
                if runs_as_program
                else f"Delete it, or indent it under {_GUARD}.",
                place=places.at(Frame(main, skipped[0].lineno)),
            )
        )
    if recording.ending.kind is not ExitKind.FINISHED or recording.ending.exited:
        if recording.ending.kind not in BROKEN_OFF:
            message = "It ends, or reads input, while it is being loaded."
            recording = recording._replace(
                ending=recording.ending._replace(kind=ExitKind.STOPPED, message=message)
            )
        failure = endings.breakdown(recording, True, program.limits_for(start.case), places)
        return Module(findings=(*findings, failure._replace(call=_LOADING.name)), broken=True)
    written = [name for name in recording.ending.functions if not outline.is_placeholder(name)]
    found = _match_names((*spec.functions(), *spec.functions(extra=True)), written, outline)
    findings += _name_findings(spec, found, outline, places)
    has_notes = spec.rubric.codes and not runs_as_program
    notes = _notes(recording, outline.trees[main]) if has_notes else ()
    return Module(found, tuple(findings), tuple(notes))


def _load_skipping_play(
    program: Program, tree: ast.Module, start: Start
) -> tuple[Recording, list[ast.stmt]]:
    """Load again and again, leaving out each statement that plays, until the file loads."""
    main = program.submission.main
    skipped: list[ast.stmt] = []
    while True:
        recording = program.start(start).finish()
        ending = recording.ending
        plays = ending.kind is ExitKind.WAITING or (
            ending.kind is ExitKind.FINISHED and ending.exited
        )
        # Once a statement is left out, those that used its results fail through no fault of theirs.
        if not (plays or (skipped and ending.kind in BROKEN_OFF)) or not ending.frames:
            return recording, skipped
        line = ending.frames[0].line if ending.frames[0].file == main else 0
        culprits = [
            statement
            for statement in tree.body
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


def _name_findings(
    spec: Spec, found: Mapping[str, str], outline: Outline, places: Places
) -> Iterator[Finding]:
    if missing := [name for name in spec.functions() if name not in found]:
        several = len(missing) > 1
        yield Finding(
            kinds.MISSING,
            f"The function{'s' * several} {listed([f'{name}()' for name in missing])} "
            f"{'are' if several else 'is'} missing, or empty.",
            f"Write {'each' if several else 'it'} under exactly that name, with no indent.",
            part=missing[0],
            cases=tuple(case.name for case in spec.cases if case.part in missing),
            covers=tuple(missing),
        )
    for name in spec.functions():
        if found.get(name, name) != name:
            yield Finding(
                kinds.MISNAMED,
                f"The function {found[name]}() must be named {name}(). It was graded all the same.",
                "Rename it, and every call of it.",
                part=name,
                place=places.at(outline.frame_of(found[name])),
                expected=name,
                actual=found[name],
                tentative=True,
            )


def _notes(recording: Recording, tree: ast.Module) -> Iterator[str]:
    if chatter := recording.ending.chatter:
        yield f"Line {chatter.line} prints as the file loads. That costs nothing, but remove it."
    for guard in filter(is_main_guard, tree.body):
        if any(isinstance(node, ast.Call) for node in ast.walk(guard)):
            yield f"The calls under the main guard (line {guard.lineno}) were not graded."
            return
