"""What every program has in common: its files, its folders, and the ways to run it."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from graders.intake.submission import Submission
from graders.run.commands import built_names
from graders.run.request import RunRequest
from graders.run.scratch import Scratch
from graders.run.session import Session, Transcriber
from graders.run.tools import find_tools
from graders.sandbox.clean_start import ENVIRONMENT
from graders.sandbox.launch import Launch, Launcher
from graders.sandbox.recording import Recording
from graders.spec.model import MEGABYTE, Limits

# Python's own objection to the source, or the run of the compiler that refused it.
BuildFailure = SyntaxError | Recording

# Each thread maps a stack of megabytes that it hardly touches. The watchdog counts what it does.
_THREADS, _ROOM_FOR_STACKS = r"[Tt]hread|concurrent|asyncio|std::async|\bomp\b", 1024 * MEGABYTE


class PipedRun(NamedTuple):
    """A run on pipes. The recording's one exchange holds standard output, as text."""

    recording: Recording
    stdout: bytes
    stderr: bytes
    stderr_text: str


class Program(ABC):
    """A submission made ready to run: built once, then started afresh for each run."""

    def __init__(self, submission: Submission, launcher: Launcher, secrets: Sequence[Path]) -> None:
        """`secrets` are folders that it must not read, even if they lie among the system's."""
        self.submission, self.toolchain = submission, submission.toolchain
        self._launcher, self._secrets = launcher, secrets
        self._tools = find_tools(self.toolchain)
        closed = {Path(__file__).parents[1], Path.home(), launcher.workspace, *secrets}
        self._closed = sorted(str(path.resolve()) for path in closed)
        self._scratch = Scratch(launcher.workspace)
        self._session: Session | None = None
        self._mentioned: dict[str, bool] = {}
        self.built_as = built_names(submission)
        self._files = {
            **submission.data,
            **{self.built_as[name]: text.encode() for name, text in submission.sources.items()},
            **_support_files(self.toolchain.support),
        }

    @abstractmethod
    def build(self) -> BuildFailure | None:
        """Must succeed before any run."""

    @abstractmethod
    def confirm_toolchain(self, limits: Limits) -> None:
        """Raise CannotGradeError unless a program known to be correct builds and runs here."""

    @abstractmethod
    def _whole_program(self, request: RunRequest, piped: bool) -> Launch: ...

    def interact(self, request: RunRequest) -> Session:
        """Start the program on a terminal. The caller types to it, and finishes the session."""
        return self._start(self._whole_program(request, piped=False), request)

    def pipe(self, request: RunRequest, data: bytes) -> PipedRun:
        """Run the program to its end, with `data` as its standard input."""
        launch = self._whole_program(request, piped=True)
        pause = self._launcher.pipe(launch, data)
        transcriber = self._transcriber(launch, request)
        return PipedRun(
            transcriber.piped_recording(pause),
            stdout=pause.output,
            stderr=pause.errors,
            stderr_text=transcriber.text(pause.errors),
        )

    @property
    def launcher(self) -> Launcher:
        return self._launcher

    def variant(self, submission: Submission, launcher: Launcher | None = None) -> "Program":
        """Another program of this class, contained alike. The caller builds it, and closes it."""
        return type(self)(submission, launcher or self._launcher, self._secrets)

    def mentions(self, pattern: str) -> bool:
        """Whether the regular expression matches anywhere in the source."""
        if pattern not in self._mentioned:
            sources = self.submission.sources.values()
            self._mentioned[pattern] = any(re.search(pattern, text) for text in sources)
        return self._mentioned[pattern]

    def protections(self) -> dict[str, bool]:
        return self._launcher.protections(self._tools.readable)

    def within_language(self, limits: Limits) -> Limits:
        """The limits, raised to the least with which this language can run."""
        least = self.toolchain.least
        return limits._replace(**{key: max(getattr(limits, key), least[key]) for key in least})

    def close(self) -> None:
        if self._session:
            self._session.finish()
        self._scratch.remove()

    def _start(self, launch: Launch, request: RunRequest) -> Session:
        self._session = Session(self._launcher.start(launch), self._transcriber(launch, request))
        return self._session

    def _transcriber(self, launch: Launch, request: RunRequest) -> Transcriber:
        return Transcriber(launch, request.collect, self.toolchain.uncaught)

    def _laid_out(self, request: RunRequest) -> Launch:
        """A launch, as yet with nothing to run, in a folder that holds the request's files."""
        files = self._files | dict(request.files)
        limits = request.limits._replace(disk=request.limits.disk + sum(map(len, files.values())))
        launch = self._launch_in(self._scratch.holding(files), limits, request.deadline)
        return launch._replace(
            prompts=request.prompts,
            errors_apart=request.errors_apart,
            spare_memory=_ROOM_FOR_STACKS if self.mentions(_THREADS) else 0,
        )

    def _launch_in(self, folder: Path, limits: Limits, deadline: float) -> Launch:
        homes = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "USERPROFILE"), str(folder))
        tools = dict.fromkeys(os.path.dirname(tool) for tool in self._tools.paths.values())
        path = os.pathsep.join([*tools, ENVIRONMENT["PATH"]])
        return Launch(
            folder=folder,
            limits=limits,
            deadline=deadline,
            environment={**homes, "PATH": path, **self._own_environment()},
            readable=self._tools.readable,
            hidden=self._closed,
        )

    def _own_environment(self) -> Mapping[str, str]:
        return self.toolchain.environment


def _support_files(paths: Sequence[Path]) -> dict[str, bytes]:
    """The spec's own files: each goes beside the student's, and a folder goes whole."""
    return {
        file.relative_to(path.parent).as_posix(): file.read_bytes()
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file() and "__pycache__" not in file.parts
    }
