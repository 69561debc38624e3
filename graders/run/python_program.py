"""A Python submission. It runs in our host, which can also load it and call its functions."""

import ast
import os
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePosixPath

from graders.errors import CannotGradeError
from graders.intake.submission import Submission
from graders.run import console_commands, python_source
from graders.run.packages import own_modules, packages_of
from graders.run.program import Program
from graders.run.request import PythonStep, RunRequest
from graders.run.scratch import Scratch
from graders.run.session import Session
from graders.run.stand_ins import with_pauses
from graders.sandbox import disabled_features
from graders.sandbox.child.steps import MOST_REPEATING
from graders.sandbox.launch import Launch, Launcher
from graders.sandbox.recording import ExitKind, Recording
from graders.spec.model import Limits
from graders.text import decode


class PythonProgram(Program):
    def __init__(self, submission: Submission, launcher: Launcher, secrets: Sequence[Path]) -> None:
        super().__init__(submission, launcher, secrets)
        # Of the files that parse, once the program is built.
        self.trees: Mapping[str, ast.Module] = {}
        # For each function that a step may ask for by one name, the student's own name for it.
        self.aliases: Mapping[str, str] = {}
        # The statements of the main file that are left out when it loads as a module.
        self.skipped: tuple[ast.stmt, ...] = ()
        # The bytecode that runs as the program, and that which is loaded before any step.
        self._program_code = self._module_code = b""
        # While set, each run has a newly started interpreter, real streams and a real clock.
        self.fresh = False
        self._own_modules = own_modules(self._files)
        self._packages = packages_of(submission.sources, self._own_modules, submission.requires)
        self._commands_scratch = Scratch(launcher.workspace)
        self._commands_folder: Path | None = None
        launcher.warm_up(self._packages.preload)

    def build(self) -> SyntaxError | None:
        main = self.submission.main
        try:
            self.trees = python_source.parse_all(self.submission.sources, main)
        except SyntaxError as error:
            from graders.run.newer_python import refuse_newer_syntax

            name = error.filename or main
            refuse_newer_syntax(self.submission.saved_as[name], self.submission.sources[name])
            return error
        self._module_code = python_source.bytecode(main, self.trees[main])
        self._program_code = self._driver_code() if self.toolchain.driver else self._module_code
        return None

    def confirm_toolchain(self, limits: Limits) -> None:
        """It is the Python that runs us, so it works."""

    def skip_on_loading(self, statements: Collection[ast.stmt]) -> None:
        """From now on, leave these statements of the main file out when it loads as a module."""
        main, self.skipped = self.submission.main, tuple(statements)
        self._module_code = python_source.bytecode(main, self.trees[main], statements)

    @property
    def offers_second_opinion(self) -> bool:
        return not self.fresh and "second-opinion" not in disabled_features()

    def load(self, request: RunRequest) -> Recording:
        """Load the main file as a module, and no more.

        If only a fresh interpreter can, every later run gets one. Raises CannotGradeError if the
        file fails to load through our fault.
        """
        recording = self.evaluate(request, steps=[]).finish()
        # Once a statement is left out, crashes are to be expected.
        if recording.ending.kind is not ExitKind.RAISED or self.skipped:
            return recording
        if self.offers_second_opinion:
            self.fresh = True
            again = self.evaluate(request, steps=[]).finish()
            if again.ending.kind in (ExitKind.FINISHED, ExitKind.WAITING):
                return again
            self.fresh = False
        from graders.run.refusals import refuse_if_ours

        refuse_if_ours(self, recording.ending)
        return recording

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._commands_scratch.remove()

    def evaluate(self, request: RunRequest, steps: Sequence[PythonStep]) -> Session:
        """Load the main file as a module, then run the steps among its names, on a terminal.

        The ending has a result for each step. With no steps, it lists the module's functions.
        """
        main = self.submission.main
        job = self._job(request) | {
            "code": self._module_code,
            "module": PurePosixPath(main).stem,
            "file": main,
            "aliases": dict(self.aliases),
            "steps": [
                {
                    "code": python_source.step_bytecode(step.source, step.interactive),
                    "repeat": step.repeat,
                    "watched": step.watched,
                    "interactive": step.interactive,
                }
                for step in steps
            ],
        }
        repeating = sum(
            min(step.repeat * request.limits.cpu, MOST_REPEATING + 1) + 0.5
            for step in steps
            if step.repeat
        )
        spare = repeating + request.limits.cpu * len(steps[1:])  # Each step has the whole limit.
        return self._start(self._laid_out(request)._replace(job=job, spare_cpu=spare), request)

    def run_harness(self, request: RunRequest, code: bytes, spare_cpu: float) -> Session:
        """Run our own module in place of the program, on a terminal, and call its `main`.

        That is given a function which sets the CPU limit, up to `spare_cpu` above the request's.
        """
        job = self._job(request) | {"code": code, "module": "__harness__", "harness": True}
        job |= {"cpu": request.limits.cpu + spare_cpu, "package": "", "flush_files": False}
        return self._start(self._laid_out(request)._replace(job=job, spare_cpu=spare_cpu), request)

    def _whole_program(self, request: RunRequest, piped: bool) -> Launch:
        job, main = self._job(request), self.submission.main
        if not self.toolchain.driver and any("." not in each.name for each in request.stand_ins):
            job["code"] = python_source.bytecode(main, with_pauses(self.trees[main]))
        if piped:  # It may have opened standard output again, as a file of its own.
            job |= {"piped": True, "flush_files": True}
        return self._laid_out(request)._replace(job=job)

    def _laid_out(self, request: RunRequest) -> Launch:
        launch = super()._laid_out(request)._replace(fresh=self.fresh)
        if self._launcher.runs_commands and self.mentions(r"\bsubprocess\b|\bpopen\b"):
            launch = self._with_console_commands(launch)
        return self._packages.allowed_for(launch)

    def _with_console_commands(self, launch: Launch) -> Launch:
        if not self._commands_folder:
            self._commands_folder = self._commands_scratch.holding(console_commands.SCRIPTS)
            for path in (self._commands_folder, *self._commands_folder.rglob("*")):
                path.chmod(0o755)
        commands = self._commands_folder / console_commands.FOLDER
        search_path = os.pathsep.join([str(commands), launch.environment["PATH"]])
        return launch._replace(
            environment={**launch.environment, "PATH": search_path},
            readable=[*launch.readable, str(commands)],
        )

    def _job(self, request: RunRequest) -> dict[str, object]:
        """What the host is told in order to run the whole program on a terminal."""
        return {
            "code": self._program_code,
            "module": "__main__",
            "file": self.toolchain.driver or self.submission.main,
            "steps": None,
            "piped": False,
            "errors_apart": request.errors_apart,
            "sources": list(self.submission.sources),
            # The host may have loaded modules of these names, and the student's own must win.
            "modules": list(self._own_modules),
            "has_packages": bool(self._packages.imported),
            "finalises": self.mentions(r"\b__del__\b"),
            "package": self.submission.package,
            "args": list(request.args),
            "stand_ins": [
                each._asdict() | {"name": self.aliases.get(each.name, each.name)}
                for each in request.stand_ins
            ],
            "flush_files": bool(request.collect),
            "seed": request.seed,
            "cpu": request.limits.cpu,
            "output": request.limits.output,
        }

    def _driver_code(self) -> bytes:
        driver = self.toolchain.driver
        try:
            tree = python_source.parse(driver, decode(self._files[driver])[0])
        except SyntaxError as error:
            raise CannotGradeError(
                f"The driver {driver} is not valid Python: {error}.\n"
                "  This is a fault in the spec, not in the submission. Tell the spec's author."
            ) from None
        return python_source.bytecode(driver, tree)
