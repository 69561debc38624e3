"""One run of a program, driven a line at a time, and recorded."""

import os
import re
import stat
from collections.abc import Collection
from pathlib import Path

from graders.run.exit_status import ending_by_status
from graders.run.recording import ENDLESS, Ending, How, Recording, Step
from graders.run.system.launch import Launch, Launcher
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
        self._advance(None, echoed=False)

    def type(self, line: str) -> None:
        echoed = self._process.send(line)
        step = self.steps[-1]
        self.steps[-1] = step._replace(typed=line)
        self._advance(line, echoed)

    def finish(self) -> Recording:
        """Stop the program if it still runs."""
        self._close()
        waited_at = tuple(filter(None, [self.steps[-1].waited_at]))
        ending = self.ending or Ending(How.WAITING, frames=waited_at)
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

    def _advance(self, typed: str | None, echoed: bool) -> None:
        pause = self._process.advance()
        message = pause.message
        output = re.sub(r"\r+\n", "\n", pause.output.decode(errors="backslashreplace"))
        # Scratch folders have random names, which must not reach a report.
        output = self._scratch.sub("", output)
        if typed is not None:
            output, shown = self._without_echo(output, typed, echoed)
            self.steps[-1] = self.steps[-1]._replace(hidden=self.steps[-1].hidden or not shown)
        self.given_used |= message.given_used
        self.ending = message.ending
        if not self.ending and pause.status is not None:
            self.ending = ending_by_status(pause.status, output, self._launch.is_build)
        # How much an endless loop got to print is chance, and its start says enough.
        if self.ending and self.ending.how in ENDLESS:
            output = output[:_ENDLESS_OUTPUT_KEPT]
        self.steps.append(Step(output, None, message.origins, message.waited_at, message.hidden))
        if self.ending:
            self._close()

    def _without_echo(self, output: str, typed: str, echoed: bool) -> tuple[str, bool]:
        """The output less the typed line, and whether that line showed on the screen."""
        first, _, rest = output.partition("\n")
        if echoed:
            return rest, True
        if self._launch.job:
            return output, True
        # A line editor echoes by itself; a password prompt shows only the Enter.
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
