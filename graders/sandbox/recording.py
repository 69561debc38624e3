"""What happened in one run of a program. It holds no opinion: `compare/` gives it a meaning."""

from collections.abc import Mapping
from typing import NamedTuple

from graders.labels import Label


class ExitKind(Label):
    """How a run came to its end."""

    FINISHED = "finished"
    RAISED = "raised"
    # We stopped it while it waited for input.
    WAITING = "waiting"
    TIMED_OUT = "timed out"
    FLOODED = "flooded"
    # A limit other than time or output, or a side channel that was tampered with.
    STOPPED = "stopped"
    # The submission's budget ran out, which is not the program's fault.
    CUT_SHORT = "cut short"


ENDLESS = (ExitKind.TIMED_OUT, ExitKind.FLOODED)
BROKEN_OFF = (ExitKind.RAISED, ExitKind.STOPPED, *ENDLESS)


class Frame(NamedTuple):
    """A line of the student's source, by the name under which its file runs."""

    file: str
    line: int
    function: str = ""


class Opaque(NamedTuple):
    """Stands for a returned object that is not plain data. It equals no expected value."""

    description: str
    too_large: bool = False

    def __repr__(self) -> str:
        return self.description


class Exchange(NamedTuple):
    """What was printed up to one wait, and the line then typed (None in the last exchange)."""

    output: str
    typed: str | None = None
    # The source line that printed each line of the output, by its index, and the one that waited.
    origins: Mapping[int, Frame] = {}
    waited_at: Frame | None = None
    # The typed line did not show on the screen, as a password does not.
    hidden: bool = False


class Raised(NamedTuple):
    """A Python exception."""

    # Its class, then that class's bases.
    classes: tuple[str, ...]
    message: str
    frames: tuple[Frame, ...]


class ChangedArgument(NamedTuple):
    before: object
    after: object


class StepResult(NamedTuple):
    """What one Python step of `evaluate` gave: a value or an exception, and what it printed."""

    value: object = None
    output: str = ""
    raised: Raised | None = None
    changed: ChangedArgument | None = None
    # The value's own `repr`, if a prompt printed it or it holds numpy or pandas values.
    shown: str = ""


class Ending(NamedTuple):
    """The end of a run, with all that the program or its host said about it."""

    kind: ExitKind
    message: str = ""
    # An uncaught Python exception's class, then its base classes.
    errors: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()
    # None for a program that did not end by itself. A signal's number is negative.
    exit_status: int | None = None
    # It ended itself, as with `exit()`, rather than by coming to the end of its steps.
    exited: bool = False
    # One for each Python step that came to its end.
    results: tuple[StepResult, ...] = ()
    # Of a module that was only loaded: its callable names, and the first line that printed.
    functions: tuple[str, ...] = ()
    printed_at: Frame | None = None
    # The printed lines that were taken for a run-time's report of an error.
    error_lines: tuple[str, ...] = ()
    # They merely look like one: the toolchain does not say how its run-time words an error.
    error_is_guessed: bool = False
    # The start of that report, where it went to a standard error of its own.
    report: str = ""


class Recording(NamedTuple):
    """A whole run."""

    exchanges: tuple[Exchange, ...]
    ending: Ending
    # Of the files that were asked for, those that the program left.
    files: Mapping[str, bytes] = {}
    stand_in_used: bool = False
