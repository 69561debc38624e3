"""Choosing the class of program that a submission's language needs."""

from collections.abc import Sequence
from pathlib import Path

from graders.intake.submission import Submission
from graders.run.command_program import CommandProgram
from graders.run.notebook_program import NotebookProgram
from graders.run.program import Program
from graders.run.python_program import PythonProgram
from graders.sandbox.launch import Launcher


def open_program(submission: Submission, launcher: Launcher, secrets: Sequence[Path]) -> Program:
    """The caller builds it, and closes it."""
    if submission.cells:
        return NotebookProgram(submission, launcher, secrets)
    kind = PythonProgram if submission.toolchain.hosted else CommandProgram
    return kind(submission, launcher, secrets)
