"""The ways in which grading stops without a grade. Each message names the cause and the fix."""

from collections.abc import Iterable


class GradeError(Exception):
    """No grade can be given. `status` is the command's exit status."""

    status = 2


class UsageError(GradeError):
    """The command, or what it was pointed at, cannot be used."""


class SpecError(GradeError):
    """A YAML file is faulty at a known line."""

    def __init__(self, file: str, line: int, cause: str, fix: str) -> None:
        super().__init__(file, line, cause, fix)
        self.file, self.line, self.cause, self.fix = file, line, cause, fix

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}\n  {self.fix}"


class CannotGradeError(GradeError):
    """This machine or the grader is at fault, never the student."""

    status = 3


def suggest(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the nearest choice. With none near, it is `otherwise`, or a list."""
    from difflib import get_close_matches

    known = sorted(choices)
    if near := get_close_matches(word, known, n=1):
        return f"Did you mean '{near[0]}'?"
    if otherwise:
        return otherwise
    return f"Choose from: {', '.join(known)}." if known else "There are none to choose from."
