"""What happened in one run. It holds no opinion: the judge gives it a meaning."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple


class ExitKind(Enum):
    FINISHED = "finished"
    RAISED = "raised"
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
    file: str
    line: int
    function: str = ""


class Opaque(NamedTuple):
    """Stands for a returned object that is not plain data. It equals no expected value."""

    description: str

    def __repr__(self) -> str:
        return self.description


class Step(NamedTuple):
    """What was printed up to one wait, and the line then typed (None in the last step)."""

    output: str
    typed: str | None = None
    # The source line that printed each line of the output, by its index, and the one that waited.
    origins: Mapping[int, Frame] = {}
    waited_at: Frame | None = None
    hidden: bool = False


class Ending(NamedTuple):
    kind: ExitKind
    message: str = ""
    # The exception's class, then its base classes.
    errors: tuple[str, ...] = ()
    frames: tuple[Frame, ...] = ()
    # Holds the returned value, if there is one: None is a value too.
    returned: tuple[object, ...] = ()
    exited: bool = False
    # An argument before and after the call that changed it.
    changed: tuple[object, ...] = ()
    functions: tuple[str, ...] = ()
    chatter: Frame | None = None


class Recording(NamedTuple):
    steps: tuple[Step, ...]
    ending: Ending
    files: Mapping[str, str] = {}
    given_used: bool = False
