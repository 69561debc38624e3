"""The student's `input` and `print`. They work as ever, and tell the grader when they wait."""

import builtins
import io
import os
import sys
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

_END_OF_INPUT = b"\x04"
_CLEAR_SCREEN = "\x1b[H\x1b[2J"
_MOST_ORIGINS = 400
Locator = Callable[[FrameType | None], list[object] | None]


class _Stream(io.FileIO):
    """It is opened in the server, on a device that can seek, and used on one that cannot."""

    def seekable(self) -> bool:
        return False


class Screen(io.TextIOWrapper):
    """Standard output, which remembers the line of source that printed each line."""

    def __init__(self, locate: Locator, on_flood: Callable[[], None]) -> None:
        raw = _Stream(1, "w", closefd=False)
        super().__init__(
            io.BufferedWriter(raw), "utf-8", "backslashreplace", newline="\n", line_buffering=True
        )
        self._locate, self._on_flood = locate, on_flood
        self.most = 0.0
        self._origins: dict[int, list[object]] = {}
        self._line = self._size = 0
        self._captured: list[str] | None = None
        self.muted, self.is_terminal = False, True
        self.printed_while_muted: list[object] | None = None

    def isatty(self) -> bool:
        return self.is_terminal

    def close(self) -> None:
        """Kept open: it is standard error too."""

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._size += len(text)
        if self._size > self.most:
            self._on_flood()
        elif self.muted:
            self.printed_while_muted = self.printed_while_muted or self._locate(sys._getframe(1))
        else:
            self._remember(text)
            super().write(text)
            if self._captured is not None:
                self._captured.append(text)
        return len(text)

    def capture(self) -> list[str]:
        """A list that gets all that is printed from now until the next call of this."""
        self._captured = []
        return self._captured

    def silence(self) -> None:
        self.muted, self._size = True, 0

    def _remember(self, text: str) -> None:
        if self._line < _MOST_ORIGINS and (origin := self._locate(sys._getframe(2))):
            touched = text.removesuffix("\n").count("\n") + 1 if text else 0
            for line in range(self._line, min(self._line + touched, _MOST_ORIGINS)):
                self._origins.setdefault(line, origin)
        self._line += text.count("\n")

    def take_origins(self) -> list[list[object]]:
        """Flush, and give `[line of output, file, line, function]` for all since the last input."""
        for stream in (self, sys.stdout, sys.stderr):
            try:
                stream.flush()
            except (AttributeError, OSError, ValueError):  # The program replaced or closed it.
                continue
        origins = [[line, *origin] for line, origin in self._origins.items()]
        self._origins, self._line, self._size = {}, 0, 0
        return origins


class Keyboard(io.RawIOBase):
    def __init__(self, before: Callable[[bool], None], after: Callable[[], None]) -> None:
        self._before, self._after = before, after
        self.hidden = False

    def readable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        self._before(self.hidden)
        line = os.read(0, len(buffer)).removeprefix(_END_OF_INPUT)
        self._after()
        buffer[: len(line)] = line
        return len(line)


def use_pipes(screen: Screen) -> None:
    """Give a program on pipes the streams that Python would. It has no waits to announce."""
    screen.is_terminal = False
    screen.reconfigure(line_buffering=False, errors="surrogateescape")
    source = io.BufferedReader(io.FileIO(0, "r", closefd=False))
    stream = io.TextIOWrapper(source, "utf-8", "surrogateescape", newline="\n")
    vars(sys).update(stdin=stream, __stdin__=stream)
    use_own_errors()


def use_own_errors() -> None:
    """Standard error is not the screen, so it needs a stream of its own."""
    errors = io.BufferedWriter(io.FileIO(2, "w", closefd=False))
    stream = io.TextIOWrapper(errors, "utf-8", "backslashreplace", "\n", line_buffering=True)
    vars(sys).update(stderr=stream, __stderr__=stream)


def install(screen: Screen, keyboard: Keyboard) -> None:
    typed = io.TextIOWrapper(io.BufferedReader(keyboard), "utf-8", newline="\n")
    for name, stream in (("stdin", typed), ("stdout", screen), ("stderr", screen)):
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)

    # On a terminal, the built-in one would read past `sys.stdin`.
    def input(prompt: object = "", /) -> str:
        sys.stdout.write(str(prompt))
        if line := sys.stdin.readline():
            return str(line.removesuffix("\n"))
        raise EOFError("EOF when reading a line")

    def getpass(prompt: str = "Password: ", stream: object = None, **_: object) -> str:
        keyboard.hidden = True
        try:
            return input(prompt)
        finally:
            keyboard.hidden = False

    run_command = os.system

    def system(command: str) -> int:
        """The console's own commands work alike, whichever system the student wrote for."""
        first = [*str(command).lower().split(), ""][0]
        if first in ("cls", "clear", "cls||clear", "clear||cls"):
            screen.write(_CLEAR_SCREEN)
            return 0
        if first in ("", "pause", "color", "title", "chcp", "mode"):
            return 0
        screen.flush()
        return run_command(command)

    input.__qualname__ = "input"
    builtins.input = input
    os.system = system  # type: ignore[assignment]
    stand_in = sys.modules["getpass"] = ModuleType("getpass")
    vars(stand_in).update(getpass=getpass, getuser=lambda: "student", GetPassWarning=UserWarning)
