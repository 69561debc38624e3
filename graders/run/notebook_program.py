"""A notebook as a program: its cells run in order, and one that fails does not stop the next.

What runs in place of the main file is a short script that holds the cells. It needs nothing of our
host, so a fresh interpreter or a test file can run it or import it just as well.
"""

import ast
import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path

from graders.intake.submission import Submission
from graders.run import python_source
from graders.run.python_program import PythonProgram
from graders.run.request import PythonStep, RunRequest
from graders.sandbox.launch import Launcher
from graders.sandbox.recording import Ending, ExitKind, Frame

_RUNNER = """\
import __future__, builtins, traceback

def display(*values, **options):
    for value in values:
        print(repr(value))

builtins.display = display
flags = __future__.annotations.compiler_flag if lazy_annotations else 0
failures = names["__cell_failures__"] = []
untold = []
for heading, source in cells:
    try:
        exec(compile("\\n" * heading + source, main, "exec", flags, dont_inherit=True), names)
    except Exception as error:
        trail = traceback.walk_tb(error.__traceback__)
        frames = [(n, f.f_code.co_name) for f, n in trail if f.f_code.co_filename == main]
        classes = [kind.__name__ for kind in type(error).__mro__[:-1]]
        failures.append((classes, str(error)[:2000], list(dict.fromkeys(frames))[:12]))
        if heading not in excused:
            untold.append(error)
if untold and names["__name__"] == "__main__":
    raise untold[0]
"""
# Each cell may have one of its own, which a file could not.
_FUTURE_IMPORT = r"(?m)^from __future__ import [\w, ]+"


class NotebookProgram(PythonProgram):
    def __init__(self, submission: Submission, launcher: Launcher, secrets: Sequence[Path]) -> None:
        super().__init__(submission, launcher, secrets)
        text = submission.sources[submission.main]
        self._lazy_annotations = "annotations" in "".join(re.findall(_FUTURE_IMPORT, text))
        self._lines = re.sub(_FUTURE_IMPORT, "pass", text).split("\n")
        # Why each cell that is not Python was left out.
        self.unreadable: list[SyntaxError] = []

    def build(self) -> SyntaxError | None:
        main = self.submission.main
        for heading, end in self._spans():
            try:
                python_source.parse(main, "\n" * heading + "\n".join(self._lines[heading:end]))
            except SyntaxError as error:
                self.unreadable.append(error)
                self._lines[heading:end] = [""] * (end - heading)
        sources = {**self.submission.sources, main: "\n".join(self._lines)}
        try:
            self.trees = python_source.parse_all(sources, main)
        except SyntaxError as error:
            return error
        self.excuse([])
        self.skip_on_loading([])
        return None

    def skip_on_loading(self, statements: Collection[ast.stmt]) -> None:
        lines = self._lines.copy()
        for statement in statements:
            decorators = getattr(statement, "decorator_list", [])
            first = min(each.lineno for each in (statement, *decorators))
            for number in range(first, (statement.end_lineno or first) + 1):
                lines[number - 1] = ""
        self._module_code = _compiled(self._script(lines, excused=[]))

    def excuse(self, lines: Collection[int]) -> None:
        """From now on, an error in a cell that holds one of these lines fails no whole run.

        Any other cell's error ends such a run as a crash, once the later cells have run.
        """
        excused = [start for start, end in self._spans() if any(start < n <= end for n in lines)]
        script = self._script(self._lines, excused)
        self._files[self.submission.main] = script.encode()
        self._program_code = self._driver_code() if self.toolchain.driver else _compiled(script)

    def cell_failures(self, request: RunRequest) -> list[Ending]:
        """Load the notebook, and give each cell's error as if it had ended a run."""
        ending = self.evaluate(request, [PythonStep("__cell_failures__")]).finish().ending
        failures = ending.results[0].value if ending.results else []
        main = self.submission.main
        try:
            return [
                Ending(
                    kind=ExitKind.RAISED,
                    errors=tuple(map(str, classes)),
                    message=str(message),
                    frames=tuple(Frame(main, int(line), str(name)) for line, name in frames),
                )
                for classes, message, frames in (failures if isinstance(failures, list) else [])
            ]
        except (TypeError, ValueError, OverflowError):  # The notebook has changed the list.
            return []

    def cell_at(self, line: int) -> str:
        """The code of the cell that holds a line."""
        lines = self.submission.sources[self.submission.main].split("\n")
        spans = (lines[start:end] for start, end in self._spans() if start < line <= end)
        return "\n".join(next(spans, []))

    def _spans(self) -> list[tuple[int, int]]:
        """The line of each cell's heading, and its last line."""
        bounds = [*self.submission.cells, len(self._lines) + 1]
        return [(heading, following - 1) for heading, following in pairwise(bounds)]

    def _script(self, lines: Sequence[str], excused: Sequence[int]) -> str:
        """One line, so that its own frame points at a heading, which is nobody's code."""
        given = {
            "main": self.submission.main,
            "cells": [(heading, "\n".join(lines[heading:end])) for heading, end in self._spans()],
            "excused": excused,
            "lazy_annotations": self._lazy_annotations,
        }
        runner = f"compile({_RUNNER!a}, '<notebook>', 'exec')"
        return f"exec({runner}, dict({given!a}, names=globals()))\n"


def _compiled(script: str) -> bytes:
    return python_source.bytecode("<notebook>", ast.parse(script))
