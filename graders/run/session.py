"""One run of a program, driven a line at a time, and recorded."""

import os
import re
import stat
from collections.abc import Collection
from pathlib import Path

from graders.run.exit_status import ending_by_status
from graders.sandbox.launch import Launch, Launcher, Pause
from graders.sandbox.recording import ENDLESS, Ending, ExitKind, Recording, Step
from graders.text import CONTROL_CODES, decode

_ENDLESS_OUTPUT_KEPT = 600


class Session:
    """It is always either waiting for a line or ended."""

    def __init__(self, launcher: Launcher, launch: Launch, collect: Collection[str] = ()) -> None:
        self._launch, self._collect = launch, collect
        self._scratch = re.compile(re.escape(f"{launcher.workspace}{os.sep}") + r"[\w-]+[/\\]?")
        self._files: dict[str, str] = {}
        self.steps: list[Step] = []
        self.ending: Ending | None = None
        self.given_used = False
        self._process = launcher.start(launch)
        self._open = True
        self._record(self._process.advance())

    def type(self, line: str) -> None:
        self.steps[-1] = self.steps[-1]._replace(typed=line)
        takes_keys = self._process.takes_keys()
        if takes_keys and len(line) == 1:
            echoed, pause = self._press(line)
        else:
            echoed = self._process.send(line)
            pause = self._process.advance()
        self._record(pause, line, echoed, may_echo_itself=takes_keys or not self._launch.job)

    def _press(self, key: str) -> tuple[bool, Pause]:
        """Enter follows only if the program still waits on that line, or it would be an answer."""
        echoed = self._process.send(key, enter=False)
        pause = self._process.advance()
        if not pause.has_ended and b"\n" not in pause.output:
            self._process.send("")
            rest = self._process.advance()
            return echoed, rest._replace(output=pause.output + rest.output)
        if echoed:
            # No line break was echoed, so the program's first one stands for it.
            own = pause.output.removeprefix(key.encode()).removeprefix(b"\r\n")
            return echoed, pause._replace(output=b"\n" + own)
        return echoed, pause

    def finish(self) -> Recording:
        """Stop the program if it still runs."""
        self._close()
        waited_at = tuple(filter(None, [self.steps[-1].waited_at]))
        ending = self.ending or Ending(ExitKind.WAITING, frames=waited_at)
        return Recording(tuple(self.steps), ending, self._files, self.given_used)

    def _close(self) -> None:
        if self._open:
            self._open = False
            self._process.close()
            self._files = {
                name: text
                for name in self._collect
                if (text := _read_result(self._launch.folder, name)) is not None
            }

    def _record(
        self,
        pause: Pause,
        typed: str | None = None,
        echoed: bool = False,
        may_echo_itself: bool = False,
    ) -> None:
        message = pause.message
        output = re.sub(r"\r+\n", "\n", pause.output.decode(errors="backslashreplace"))
        # Scratch folders have random names, which must not reach a report.
        output = self._scratch.sub("", output)
        if typed is not None and echoed:
            output = output.partition("\n")[2]
        elif typed is not None and may_echo_itself:
            output, shown = _without_own_echo(output, typed)
            self.steps[-1] = self.steps[-1]._replace(hidden=self.steps[-1].hidden or not shown)
        self.given_used |= message.given_used
        self.ending = message.ending
        if not self.ending and pause.status is not None:
            self.ending = ending_by_status(pause.status, output, self._launch.is_build)
        # How much an endless loop got to print is chance, and its start says enough.
        if self.ending and self.ending.kind in ENDLESS:
            output = output[:_ENDLESS_OUTPUT_KEPT]
        self.steps.append(Step(output, None, message.origins, message.waited_at, message.hidden))
        if self.ending:
            self._close()


def _without_own_echo(output: str, typed: str) -> tuple[str, bool]:
    """The output less the typed line, and whether that line showed on the screen.

    A line editor echoes by itself; a password prompt shows only the Enter.
    """
    first, _, rest = output.partition("\n")
    shown = CONTROL_CODES.sub("", first).strip()
    if shown == typed.strip() or shown.strip("*") == "":
        return rest, shown == typed.strip()
    return output, False


def _read_result(folder: Path, name: str) -> str | None:
    """A file that the program wrote. It may have left a link to one of ours in its place."""
    path = folder / name
    try:
        if path.resolve() != path or not stat.S_ISREG(path.lstat().st_mode):
            return None
        return decode(path.read_bytes())[0]
    except (OSError, RuntimeError):
        return None
