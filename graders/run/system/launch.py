"""What every system must offer in order to run a program."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from graders.run.channel import MOST_MESSAGE_BYTES, BadMessageError, Message, decode_message
from graders.run.recording import Ending, How
from graders.spec.model import Limits

PROTECTIONS = {
    "resources": "limits on memory, file size and disk use",
    "files": "only its scratch folder and the system's programs can be read or changed",
    "network": "no network connections",
    "signals": "no signals to the grader or to other programs",
    "processes": "a limit on processes, and none left behind",
}
TAMPERED = Ending(How.STOPPED, "It interfered with the grader's connection to it.")
OUT_OF_BUDGET = Ending(How.CUT_SHORT)
ENVIRONMENT = {
    "PATH": os.defpath,
    "LANG": "C.UTF-8",
    "TERM": "xterm",
    "USER": "student",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONWARNINGS": "ignore",
}


class Launch(NamedTuple):
    """One run: a `command`, or else a `job` for the Python host."""

    folder: Path
    limits: Limits
    deadline: float
    command: Sequence[str] = ()
    job: Mapping[str, object] = {}
    environment: Mapping[str, str] = {}
    readable: Sequence[str] = ()
    hidden: Sequence[str] = ()
    # A build is not typed to.
    interactive: bool = True
    # The lines at which this program is known to wait, shared between its runs.
    prompts: set[bytes] | None = None


class Pause(NamedTuple):
    """The output since the last input, up to the next wait or the end."""

    output: bytes
    message: Message
    # Set when the process ended by itself without a word on the side channel.
    status: int | None = None


class Process(Protocol):
    def advance(self) -> Pause: ...

    def send(self, line: str) -> bool:
        """Type a line, and say whether the terminal echoes it."""

    def close(self) -> None: ...


class Launcher(Protocol):
    workspace: Path
    # Whether it can run a `command`, as every language but Python needs.
    runs_commands: bool
    # A launcher runs one program at a time; this one can run another meanwhile.
    spare: "Launcher | None"

    def start(self, launch: Launch) -> Process: ...

    def protections(self, readable: Sequence[str]) -> dict[str, bool]: ...

    def close(self) -> None: ...


class Inbox:
    """Collects the side channel's bytes into messages."""

    def __init__(self) -> None:
        self._data = bytearray()

    def add(self, data: bytes) -> None:
        self._data += data

    def take(self) -> Message | None:
        end = self._data.find(b"\n")
        if end < 0:
            return Message(ending=TAMPERED) if len(self._data) > MOST_MESSAGE_BYTES else None
        line = bytes(self._data[:end])
        del self._data[: end + 1]
        try:
            return decode_message(line)
        except BadMessageError:
            return Message(ending=TAMPERED)


def python_command(module: str, call: str) -> list[str]:
    """Start one of `child`'s modules, with nothing of ours left on the student's import path."""
    home = str(Path(__file__).resolve().parents[3])
    program = (
        f"import sys; sys.path[0] = {home!r}; from graders.run.child import {module}; "
        f"del sys.path[0]; sys.dont_write_bytecode = True; {module}.{call}"
    )
    return [sys.executable, "-s", "-c", program]


def python_environment() -> dict[str, str]:
    """The clean environment, with what this Python needs in order to start."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
    return ENVIRONMENT | {name: os.environ[name] for name in needed if name in os.environ}
