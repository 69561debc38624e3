"""A submission that its toolchain's commands build and run: every language but Python."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

from graders.errors import CannotGradeError
from graders.intake.submission import Submission
from graders.run import console_commands
from graders.run.commands import Commands
from graders.run.program import Program
from graders.run.request import RunRequest
from graders.run.scratch import Scratch
from graders.run.session import Session, Transcriber
from graders.run.versions import require_recent
from graders.sandbox.launch import Launch, Launcher
from graders.sandbox.recording import ExitKind, Recording
from graders.spec.model import MEGABYTE, Limits

BUILD_LIMITS = Limits(
    cpu=60,
    wall=20,
    memory=2048 * MEGABYTE,
    output=MEGABYTE,
    file_size=256 * MEGABYTE,
    disk=512 * MEGABYTE,
    processes=128,
    budget=300,
)
_REFUSED = r"(?i)permission denied|not permitted|access is denied|cannot open shared object"


class CommandProgram(Program):
    def __init__(self, submission: Submission, launcher: Launcher, secrets: Sequence[Path]) -> None:
        super().__init__(submission, launcher, secrets)
        if not self.toolchain.build:
            require_recent(self.toolchain, self._tools.paths)
        self._build_scratch = Scratch(launcher.workspace)
        inside = {name: data for name, data in self._files.items() if not name.startswith("../")}
        self._build_folder = self._build_scratch.holding(inside | console_commands.SCRIPTS)
        self._commands = Commands(submission, self._tools.paths, self._build_folder)
        self._variants: list[CommandProgram] = []

    def build(self) -> Recording | None:
        return self._build_failure

    def kept_variant(self, submission: Submission) -> "CommandProgram":
        """A variant that is made once for all the cases that ask, and is closed with this."""
        if known := next((e for e in self._variants if e.submission == submission), None):
            return known
        self._variants.append(CommandProgram(submission, self._launcher, self._secrets))
        return self._variants[-1]

    @cached_property
    def _build_failure(self) -> Recording | None:
        folder = self._build_folder
        for name in (*console_commands.SCRIPTS, self.built_as[self.submission.main]):
            (folder / name).chmod(0o755)
        for command in self._commands.build():
            launch = self._launch_in(folder, BUILD_LIMITS, time.monotonic() + BUILD_LIMITS.budget)
            launch = launch._replace(command=command, is_build=True)
            recording = Session(self._launcher.start(launch), Transcriber(launch)).finish()
            if recording.ending.kind is not ExitKind.FINISHED:
                # A compiler is slow to ask, and what an old one does build is built rightly.
                require_recent(self.toolchain, self._tools.paths)
                return recording
            # The sandbox lets no build change a file's mode.
            for path in folder.iterdir():
                if not path.is_symlink():
                    path.chmod(0o755)
        return None

    def confirm_toolchain(self, limits: Limits) -> None:
        toolchain = self.toolchain
        if toolchain.hello:
            name = f"hello{toolchain.suffixes[0]}"
            if complaint := self._complaint_about(name, toolchain.hello + "\n", limits):
                raise CannotGradeError(
                    f"{toolchain.title} does not work here, even for a program that does nothing: "
                    f"{complaint}\nReinstall {toolchain.install}, or raise the spec's limits."
                )
        elif not toolchain.driver:
            # An empty file may well be no program, but nothing in it can ask for a closed file.
            complaint = self._complaint_about(self.submission.main, "", limits)
            if re.search(_REFUSED, complaint):
                raise CannotGradeError(
                    f"{toolchain.title} needs something that the sandbox closes, even for an empty "
                    f"file: {complaint}\nInstall it under /usr/local, or in a folder of its own "
                    "with the command in that folder's `bin`."
                )

    def _complaint_about(self, name: str, source: str, limits: Limits) -> str:
        """The last words with which this one file fails to build or run, or "" if it works."""
        alone = Submission(
            label=name,
            toolchain=self.toolchain,
            main=name,
            sources={name: source},
            data={},
            saved_as={name: name},
        )
        with closing(self.variant(alone)) as program:
            recording = program.build()
            assert not isinstance(recording, SyntaxError)
            if recording is None and not self.toolchain.driver:
                deadline = time.monotonic() + limits.budget
                request = RunRequest(self.within_language(limits), seed=0, deadline=deadline)
                recording = program.interact(request).finish()
        if not recording:
            return ""
        ending = recording.ending
        if ending.kind is ExitKind.FINISHED and not ending.exit_status:
            return ""
        return recording.exchanges[-1].output.strip()[-400:] or ending.message or "it fails."

    def close(self) -> None:
        try:
            for variant in self._variants:
                variant.close()
            super().close()
        finally:
            self._build_scratch.remove()

    def _whole_program(self, request: RunRequest, piped: bool) -> Launch:
        launch = self._laid_out(request)
        return launch._replace(
            command=[*self._commands.run(), *request.args],
            # The change of rules after a build is what takes away the right to write to it.
            readable=[*launch.readable, str(self._build_folder)],
        )

    def _launch_in(self, folder: Path, limits: Limits, deadline: float) -> Launch:
        launch = super()._launch_in(folder, limits, deadline)
        commands = str(self._build_folder / console_commands.FOLDER)
        path = os.pathsep.join([commands, launch.environment["PATH"]])
        return launch._replace(environment={**launch.environment, "PATH": path})

    def _own_environment(self) -> Mapping[str, str]:
        return self._commands.environment()
