"""`memory check: true`: a C or C++ case that has passed runs again, under AddressSanitizer.

What that run prints is not judged again. Only a bad access or a leak fails the case. Unset
variables hold zeros there, so the result does not depend on what happened to be in memory.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from graders.checks.base import Context, RunnableCheck, Subject, Verdict
from graders.checks.sanitizer_reports import fault_of
from graders.compare.observation import Observation
from graders.compare.places import Places
from graders.errors import CannotGradeError
from graders.results import Finding, Outcome
from graders.run.instrumented import (
    Build,
    InstrumentedProgram,
    calls_a_compiler,
    has_probes,
    is_c_or_cpp,
)
from graders.run.native_trace import Deed, Trace
from graders.sandbox.recording import Frame
from graders.spec import kinds
from graders.spec.model import Case
from graders.text import counted

_MOST_LEAKS_TOLD, _ROWS_SHOWN = 3, 8
_NEEDS = "A memory check needs AddressSanitizer (libasan) and addr2line (binutils)."


def run_again(case: Case, subject: Subject, program: InstrumentedProgram) -> Sequence[Verdict]:
    """Run the case on another build, so that nothing of it reaches the cases still to come."""
    assert isinstance(case.check, RunnableCheck)
    program.traces.clear()
    again = replace(subject, program=program, memory=deepcopy(subject.memory))
    return case.check.run(Context(again, case))


def with_memory_check(context: Context, verdicts: Sequence[Verdict]) -> Sequence[Verdict]:
    """The verdicts of a case that has `memory check`, once its memory too has been checked."""
    has_passed = all(each.result.outcome is Outcome.PASSED for each in verdicts)
    if not (has_passed and is_c_or_cpp(context.program.toolchain)):
        return verdicts
    if not has_probes():
        return _inconclusive(verdicts, "Its memory can be checked only on Linux, with glibc.")
    program = _checked_build(context)
    again = run_again(context.case, context.subject, program)
    if any(each.out_of_time for each in again):
        return [each._replace(out_of_time=True) for each in verdicts]
    if not (program.traces and all(each.first(Deed.START) for each in program.traces)):
        raise CannotGradeError(f"The program does not start for its memory check. {_NEEDS}")
    places = context.subject.places
    seen = next(filter(None, (list(_observed(each, places)) for each in program.traces)), None)
    if seen:
        return [_failed(context, each, seen) for each in verdicts]
    was_stopped = any(fault.kind in kinds.HANGS for each in again for fault in each.faults)
    if was_stopped or any(each.first(Deed.ADDRESS) for each in program.traces):
        return _inconclusive(verdicts, "The run that checks its memory broke off.")
    return verdicts


def _checked_build(context: Context) -> InstrumentedProgram:
    subject, toolchain = context.subject, context.program.toolchain
    if not calls_a_compiler(toolchain):
        raise CannotGradeError(
            f"'memory check' adds flags to the compiler's command, and the spec's `build` for "
            f"{toolchain.title} has no such command. Start one with {{cc}} or {{cxx}}."
        )
    program, started = InstrumentedProgram.of(subject.program, Build.MEMORY), time.monotonic()
    failure = None if context.case.check.has_own_build else program.build()
    subject.deadline += time.monotonic() - started  # No build counts against the budget.
    if failure:
        said = failure.exchanges[-1].output.strip()[-300:]
        raise CannotGradeError(f"The build for the memory check failed. {_NEEDS}\n{said}")
    return program


def _inconclusive(verdicts: Sequence[Verdict], reason: str) -> list[Verdict]:
    return [
        each._replace(result=each.result._replace(outcome=Outcome.INCONCLUSIVE, reason=reason))
        for each in verdicts
    ]


def _failed(context: Context, verdict: Verdict, seen: Sequence[Observation]) -> Verdict:
    stamped = [context.stamped(each, verdict.result.given) for each in seen]
    shown = [each.amended(dialogue=verdict.result.dialogue[-_ROWS_SHOWN:]) for each in stamped]
    return verdict._replace(
        result=verdict.result._replace(outcome=Outcome.FAILED, reason=seen[0].finding.summary),
        observations=(*verdict.observations, *shown),
    )


def _observed(trace: Trace, places: Places) -> Iterator[Observation]:
    """The first bad access, after which nothing can be trusted, or else the leaks."""
    for fault in map(fault_of, trace.of(Deed.ADDRESS, Deed.UNDEFINED)):
        # A driver may be the one to trip over a block of the student's.
        place, related = fault.place(places), fault.related(places)
        if fault.is_bad_access and (blamed := place or next(iter(related), None)):
            finding = Finding(
                kinds.BROKEN_RULE,
                "The output is right, but the program uses memory that is not its own.",
                fault.hint,
                place=place,
                trail=fault.trail(places),
                related=related,
            )
            yield Observation(finding, cause=f"access {blamed.file}:{blamed.line}")
            return
    sizes: dict[Frame, list[int]] = defaultdict(list)
    for leak in trace.of(Deed.LEAK):
        if leak.frames:
            sizes[leak.frames[0]].append(leak.number)
    for frame, lost in sorted(sizes.items())[:_MOST_LEAKS_TOLD]:
        place = places.at(frame)
        note = (
            f"This line allocates {counted(len(lost), 'block')} "
            f"({counted(sum(lost), 'byte')}) that the program never frees."
        )
        finding = Finding(
            kinds.BROKEN_RULE,
            "The output is right, but the program leaks memory.",
            "Free each block while a pointer to it is still at hand.",
            place=place and place._replace(note=note),
        )
        yield Observation(finding, cause=f"leak {frame.file}:{frame.line}")
