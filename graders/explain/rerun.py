"""Running a Python submission's cases again: traced, or with its source edited.

A case is run by its own check, as it was when it was graded, so every kind of case can be. The
tracer is slipped in below that, by a launcher that wraps the real one.
"""

import ast
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from graders.checks.base import Context, RunnableCheck, Subject, Verdict
from graders.errors import CannotGradeError
from graders.explain.trace import Trace, read_trace
from graders.run import python_source
from graders.run.python_program import PythonProgram
from graders.run.session import Transcriber
from graders.sandbox.child import tracer
from graders.sandbox.launch import Launch, Launcher, Pause, Process
from graders.sandbox.recording import ExitKind
from graders.spec.model import MEGABYTE, Case

_LOG = ".trace"
_ROOM_FOR_THE_LOG = 16 * MEGABYTE
# What each thing takes from an allowance, in which a short run is 1.
_TYPED_LINE, _STEP, _SOURCE_LINE, _LIMIT_REACHED = 0.15, 1 / 15_000, 1 / 100, 100
_SLOW_ENDINGS = (ExitKind.TIMED_OUT, ExitKind.STOPPED)
_PRELUDE = """\
exec(__import__("marshal").loads({tracer!r}), __tracer__ := {{}})
globals().pop("__tracer__")["Tracer"](**{settings!a}).start()
exec(__import__("marshal").loads({code!r}))
"""


class RerunError(CannotGradeError):
    """A rerun cannot go on. Referees let this class of error through."""


class AllowanceError(RerunError):
    """The allowance, or the submission's budget, is used up."""


class Allowance:
    """How much more may be run. It is a count, so that a report is the same on every machine."""

    def __init__(self, runs: float) -> None:
        self._runs, self.spent = runs, 0.0

    def spend(self, runs: float) -> None:
        if self.spent >= self._runs:
            raise AllowanceError("The allowance for reruns is used up.")
        self.spent += runs


class Tracing(NamedTuple):
    """How each run is followed. See `sandbox.child.tracer.Tracer`."""

    steps: int
    logs: bool = False
    watched: tuple[str, int] | tuple[()] = ()


class Rerun(NamedTuple):
    verdicts: Sequence[Verdict]
    # One for each run, if they were logged.
    traces: Sequence[Trace]
    # A run was ended for lack of steps, so the verdicts mean nothing.
    was_cut: bool


class Rerunner:
    """A copy of a submission, on which cases can be run. It never touches the graded one."""

    def __init__(self, subject: Subject, launcher: "_TracingLauncher") -> None:
        self._subject, self._launcher = subject, launcher

    def run(self, case: Case, tracing: Tracing) -> Rerun:
        """Raises CannotGradeError, or its RerunError, where the case cannot be run to its end."""
        if time.monotonic() > self._subject.deadline:
            raise AllowanceError("The budget is used up.")
        launcher = self._launcher
        launcher.tracing, launcher.traces, launcher.was_cut = tracing, [], False
        assert isinstance(case.check, RunnableCheck)
        verdicts = case.check.run(Context(self._subject, case))
        was_cut = launcher.was_cut or any(each.out_of_time for each in verdicts)
        return Rerun(verdicts, launcher.traces, was_cut)


@contextmanager
def rerunner(
    subject: Subject,
    allowance: Allowance,
    edited: Mapping[str, str] | None = None,
    afresh: bool = False,
) -> Iterator[Rerunner]:
    """`edited` has new texts for some of the sources. Raises RerunError if they do not build.

    Referees remember what they learnt in grading, unless the copy starts `afresh`.
    """
    original = subject.program
    assert isinstance(original, PythonProgram)
    sources = {**original.submission.sources, **(edited or {})}
    allowance.spend(sum(text.count("\n") for text in sources.values()) * _SOURCE_LINE)
    launcher = _TracingLauncher(original.launcher, allowance, list(sources))
    submission = original.submission._replace(sources=sources)
    with closing(original.variant(submission, launcher)) as program:
        assert isinstance(program, PythonProgram)
        if program.build():
            raise RerunError("It is not valid Python.")
        _load_alike(program, original)
        memory = {} if afresh else dict(subject.memory)
        copy = replace(subject, program=program, memory=memory)
        # It depends on the spec alone, and is slow to make.
        copy.dialogues = subject.dialogues
        yield Rerunner(copy, launcher)


def _load_alike(program: PythonProgram, original: PythonProgram) -> None:
    program.aliases, program.fresh = original.aliases, original.fresh
    if original.skipped:
        old, new = (each.trees[each.submission.main].body for each in (original, program))
        if len(old) != len(new):
            raise RerunError("Its statements no longer match those that were left out.")
        program.skip_on_loading([new[old.index(each)] for each in original.skipped])


class _TracingLauncher:
    """A launcher that starts the tracer before each program, and charges each run."""

    def __init__(self, inner: Launcher, allowance: Allowance, sources: Sequence[str]) -> None:
        self._inner, self.allowance, self._sources = inner, allowance, sources
        self.workspace, self.runs_commands = inner.workspace, inner.runs_commands
        self.tracing = Tracing(steps=0)
        self.traces: list[Trace] = []
        self.was_cut = False

    def warm_up(self, preload: tuple[str, ...]) -> None:
        self._inner.warm_up(preload)

    def start(self, launch: Launch) -> Process:
        return _TracedProcess(self._inner.start(self._traced(launch)), launch, self)

    def pipe(self, launch: Launch, data: bytes) -> Pause:
        pause = self._inner.pipe(self._traced(launch), data)
        self.ended(launch, pause)
        return pause

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        return self._inner.protections(readable)

    def exposure(self, readable: Sequence[str]) -> str:
        return self._inner.exposure(readable)

    def close(self) -> None:
        """The real launcher stays open."""

    def ended(self, launch: Launch, pause: Pause) -> None:
        """Take in a run that has ended, or has been stopped at this pause."""
        ending = pause.message.ending
        if self.tracing.logs:
            log = Transcriber(launch, collect=[_LOG]).files().get(_LOG, b"")
            self.traces.append(read_trace(log, pause.message.waited_at))
        if pause.status == tracer.OUT_OF_STEPS and not ending:
            self.was_cut = True
            self.allowance.spent += self.tracing.steps * _STEP
        elif ending and (ending.kind in _SLOW_ENDINGS or "MemoryError" in ending.errors):
            self.allowance.spent += _LIMIT_REACHED

    def _traced(self, launch: Launch) -> Launch:
        self.allowance.spend(1)
        if not isinstance(code := launch.job.get("code"), bytes):
            raise RerunError("It does not run in the host.")
        limits = launch.limits
        if self.tracing.logs:
            room = limits.file_size + _ROOM_FOR_THE_LOG
            limits = limits._replace(file_size=room, disk=limits.disk + _ROOM_FOR_THE_LOG)
        traced = _with_prelude(code, tuple(self._sources), self.tracing)
        return launch._replace(job={**launch.job, "code": traced}, limits=limits)


class _TracedProcess:
    def __init__(self, inner: Process, launch: Launch, launcher: _TracingLauncher) -> None:
        self._inner, self._launch, self._launcher = inner, launch, launcher
        self._pause: Pause | None = None

    def advance(self) -> Pause:
        self._pause = self._inner.advance()
        return self._pause

    def takes_keys(self) -> bool:
        return self._inner.takes_keys()

    def send(self, text: str, enter: bool = True) -> bool:
        self._launcher.allowance.spend(_TYPED_LINE)
        return self._inner.send(text, enter)

    def close(self) -> None:
        self._inner.close()
        if self._pause:
            self._launcher.ended(self._launch, self._pause)


@lru_cache(maxsize=4)
def _with_prelude(code: bytes, sources: tuple[str, ...], tracing: Tracing) -> bytes:
    """Bytecode that starts the tracer, then runs `code`. The sandbox could not import it."""
    settings = {
        "sources": sources,
        "steps": tracing.steps,
        "log": _LOG if tracing.logs else "",
        "watched": tracing.watched,
    }
    text = _PRELUDE.format(tracer=_tracer_code(), settings=settings, code=code)
    return python_source.bytecode("<tracer>", ast.parse(text))


@cache
def _tracer_code() -> bytes:
    return python_source.bytecode("<tracer>", ast.parse(Path(tracer.__file__).read_text("utf-8")))
