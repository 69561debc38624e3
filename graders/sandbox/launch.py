"""What every system must offer in order to run a program."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from graders.sandbox.channel import Message
from graders.spec.model import Limits

PROTECTIONS = {
    "resources": "limits on memory, file size and disk use",
    "files": "only its scratch folder and the system's programs can be read or changed",
    "network": "no network connections",
    "signals": "no signals to the grader or to other programs",
    "processes": "a limit on processes, and none left behind",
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
    is_build: bool = False
    # The lines at which this program is known to wait, shared between its runs.
    prompts: set[bytes] | None = None


class Pause(NamedTuple):
    """The output since the last input, up to the next wait or the end."""

    output: bytes
    message: Message
    # Set when the process ended by itself without a word on the side channel.
    status: int | None = None

    @property
    def has_ended(self) -> bool:
        return self.message.ending is not None or self.status is not None


class Process(Protocol):
    def advance(self) -> Pause: ...

    def takes_keys(self) -> bool:
        """Whether the program gets each key as it is pressed, without waiting for Enter."""

    def send(self, text: str, enter: bool = True) -> bool:
        """Type the text, and say whether the terminal echoes it."""

    def close(self) -> None: ...


class Launcher(Protocol):
    workspace: Path
    # Whether it can run a `command`, as every language but Python needs.
    runs_commands: bool
    # A launcher runs one program at a time; this one can run another meanwhile.
    spare: "Launcher | None"

    def start(self, launch: Launch) -> Process: ...

    def protections(self, readable: Sequence[str]) -> dict[str, bool]: ...

    def exposure(self, readable: Sequence[str]) -> str:
        """Why a program could reach files that only the grader's user can, or "" if it cannot."""

    def close(self) -> None: ...
