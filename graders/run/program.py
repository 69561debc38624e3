"""A submission made ready to run: laid out, built once, and started afresh for each case."""

import ast
import os
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from graders.errors import CannotGradeError
from graders.intake.submission import Submission
from graders.run import python_source
from graders.run.commands import Commands, built_names
from graders.run.scratch import Scratch
from graders.run.session import Session
from graders.run.start import Start, host_job
from graders.run.tools import find_tools
from graders.sandbox.clean_start import ENVIRONMENT
from graders.sandbox.launch import Launch, Launcher
from graders.sandbox.recording import ExitKind, Recording
from graders.spec.model import MEGABYTE, Case, Limits
from graders.text import decode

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
# Programs written on Windows call these.
_WINDOWS_COMMANDS = {"cls": r"printf '\033[H\033[2J'", "pause": "true"}


class Program:
    def __init__(
        self, submission: Submission, limits: Limits, launcher: Launcher, hidden: Sequence[Path]
    ) -> None:
        self.submission, self._limits, self._launcher = submission, limits, launcher
        self._toolchain = submission.toolchain
        self._tools = find_tools(self._toolchain)
        self._secrets = hidden
        secrets = {Path(__file__).parents[1], Path.home(), launcher.workspace, *hidden}
        self._hidden = sorted(str(path.resolve()) for path in secrets)
        self._prompts: set[bytes] = set()
        self._build_folder: Path | None = None
        self._scratches: list[Scratch] = []
        self._run_scratch = self._new_scratch()
        self._session: Session | None = None
        self._commands: Commands | None = None
        self.built_as = built_names(submission)
        self._files = {
            **submission.data,
            **{self.built_as[name]: text.encode() for name, text in submission.sources.items()},
            **_support_files(self._toolchain.support),
        }
        # Of Python files, once they are built.
        self.trees: Mapping[str, ast.Module] = {}
        # The bytecode that runs as the program, and that which is loaded before a call.
        self._program_code = self._module_code = b""

    def protections(self) -> dict[str, bool]:
        return self._launcher.protections(self._tools.readable)

    def on_spare(self) -> "Program | None":
        """The same Python program on the launcher's spare, so that two cases can run at once."""
        if not self._toolchain.hosted or not self._launcher.spare:
            return None
        spare = Program(self.submission, self._limits, self._launcher.spare, self._secrets)
        spare._program_code, spare._module_code = self._program_code, self._module_code
        self._scratches += spare._scratches
        return spare

    def limits_for(self, case: Case) -> Limits:
        limits = self._limits._replace(**case.limits)
        least = self._toolchain.least
        return limits._replace(**{key: max(getattr(limits, key), least[key]) for key in least})

    def build(self) -> Recording | None:
        """The recording of the command that failed, if one did. Python raises SyntaxError."""
        if self._toolchain.hosted:
            self._compile_python()
            return None
        shims = {f".bin/{name}": f"#!/bin/sh\n{line}\n" for name, line in _WINDOWS_COMMANDS.items()}
        files = self._files | {name: text.encode() for name, text in shims.items()}
        folder = self._build_folder = self._new_scratch().holding(files)
        self._commands = Commands(self.submission, self._tools.paths, folder)
        for name in (*shims, self.built_as[self.submission.main]):
            (folder / name).chmod(0o755)
        for command in self._commands.build():
            launch = self._launch(folder, BUILD_LIMITS, time.monotonic() + BUILD_LIMITS.budget)
            launch = launch._replace(command=command, is_build=True)
            recording = Session(self._launcher, launch).finish()
            if recording.ending.kind is not ExitKind.FINISHED:
                return recording
            # The sandbox lets no build change a file's mode.
            for path in folder.iterdir():
                if not path.is_symlink():
                    path.chmod(0o755)
        return None

    def _compile_python(self) -> None:
        main = self.submission.main
        self.trees = python_source.parse_all(self.submission.sources, main)
        self._program_code = self._module_code = python_source.bytecode(main, self.trees[main])
        if driver := self._toolchain.driver:
            try:
                tree = python_source.parse(driver, decode(self._files[driver])[0])
            except SyntaxError as error:
                raise CannotGradeError(
                    f"The driver {driver} is not valid Python: {error}.\n"
                    "  This is a fault in the spec, not in the submission. Tell the spec's author."
                ) from None
            self._program_code = python_source.bytecode(driver, tree)

    def skip_on_loading(self, statements: Collection[ast.stmt]) -> None:
        """From now on, leave these statements of the main file out when it loads as a module."""
        main = self.submission.main
        self._module_code = python_source.bytecode(main, self.trees[main], statements)

    def confirm_toolchain(self) -> None:
        """Before a failure is charged: a program known to be correct must build and run here."""
        toolchain = self._toolchain
        if not toolchain.hello or toolchain.hosted:
            return
        name = f"hello{toolchain.suffixes[0]}"
        hello = Submission(name, toolchain, name, {name: toolchain.hello + "\n"}, {}, {name: name})
        with closing(Program(hello, self._limits, self._launcher, self._secrets)) as program:
            recording = program.build()
            if recording is None and not toolchain.driver:
                start = Start(Case(name), 0, time.monotonic() + self._limits.budget)
                recording = program.start(start).finish()
        if recording and recording.ending.kind is not ExitKind.FINISHED:
            said = recording.steps[-1].output.strip()[-400:] or recording.ending.message
            raise CannotGradeError(
                f"{toolchain.title} does not work here, even for a program that does nothing: "
                f"{said}\nReinstall {toolchain.install}, or raise the spec's limits."
            )

    def start(self, start: Start) -> Session:
        case = start.case
        files = self._files | {name: text.encode() for name, text in case.files.items()}
        limits = self.limits_for(case)
        limits = limits._replace(disk=limits.disk + sum(map(len, files.values())))
        launch = self._launch(self._run_scratch.holding(files), limits, start.deadline)
        if self._commands:
            launch = launch._replace(command=[*self._commands.run(), *case.args])
        else:
            code = self._module_code if start.as_module else self._program_code
            launch = launch._replace(
                job=host_job(start, self.submission, code, self._files, limits)
            )
        self._session = Session(self._launcher, launch, collect=case.writes)
        return self._session

    def close(self) -> None:
        if self._session:
            self._session.finish()
        for scratch in self._scratches:
            scratch.remove()

    def _new_scratch(self) -> Scratch:
        self._scratches.append(Scratch(self._launcher.workspace))
        return self._scratches[-1]

    def _launch(self, folder: Path, limits: Limits, deadline: float) -> Launch:
        build = [str(self._build_folder)] if self._build_folder else []
        homes = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "USERPROFILE"), str(folder))
        path = [
            *(f"{each}/.bin" for each in build),
            *dict.fromkeys(os.path.dirname(tool) for tool in self._tools.paths.values()),
            ENVIRONMENT["PATH"],
        ]
        own = self._commands.environment() if self._commands else self._toolchain.environment
        return Launch(
            folder,
            limits,
            deadline,
            environment={**homes, "PATH": os.pathsep.join(path), **own},
            # The change of rules after a build is what takes away the right to write to it.
            readable=[*self._tools.readable, *(build if folder != self._build_folder else [])],
            hidden=self._hidden,
            prompts=self._prompts,
        )


def _support_files(paths: Sequence[Path]) -> dict[str, bytes]:
    """The spec's own files: each goes beside the student's, and a folder goes whole."""
    return {
        file.relative_to(path.parent).as_posix(): file.read_bytes()
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file() and "__pycache__" not in file.parts
    }
