"""One run of a program, driven a line at a time, and recorded."""

import os
import re
import signal
import stat
from collections.abc import Collection
from pathlib import Path

from graders.run.recording import Ending, How, Recording, Step
from graders.run.system.launch import Launch, Launcher, Pause
from graders.text import decode

CONTROL_CODES = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]"  # Colours and cursor movements.
    r"|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)"  # Window titles and links.
    r"|\x1b[()][0-9A-B]|\x1b[c=>78]"
)
# How run-times word a fatal error. A failing status alone may be a `void main` or an `exit(1)`.
_ERROR_REPORT = re.compile(
    r"\berror\b|\wError\b|exception|\bpanic|traceback|\bfatal\b|\bline \d+|\.\w+:\d+", re.IGNORECASE
)
_SIGNALS = {
    "SIGSEGV": "a segmentation fault: it used memory that is not its own",
    "SIGBUS": "a bus error: it used memory that is not its own",
    "SIGFPE": "an arithmetic error, such as a division by zero",
    "SIGABRT": "an abort",
    "SIGILL": "an illegal instruction, often a function that ends without its `return`",
    "SIGXFSZ": "a file that grew past the size limit",
}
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
        self.ending = message.ending or self._exit(pause, output)
        # How much an endless loop got to print is chance, and its start says enough.
        if self.ending and self.ending.how in (How.FLOODED, How.TIMED_OUT):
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

    def _exit(self, pause: Pause, output: str) -> Ending | None:
        status = pause.status
        if status is None:
            return None
        if status < 0:
            name = next((each.name for each in signal.Signals if each == -status), str(-status))
            if name == "SIGXCPU":
                return Ending(How.TIMED_OUT)
            return Ending(How.RAISED, f"It was ended by {_SIGNALS.get(name, f'signal {name}')}.")
        if status and (not self._launch.interactive or _ERROR_REPORT.search(output[-4000:])):
            return Ending(How.RAISED, f"It stopped with an error (exit status {status}).")
        return Ending(How.FINISHED, exited=True)


def _read_result(folder: Path, name: str) -> str | None:
    """A file that the program wrote. It may have left a link to one of ours in its place."""
    path = folder / name
    try:
        if path.resolve() != path or not stat.S_ISREG(path.lstat().st_mode):
            return None
        return decode(path.read_bytes())[0]
    except (OSError, RuntimeError):
        return None
