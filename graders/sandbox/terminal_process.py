"""A program on a pty. A line is typed when the program waits, and never before."""

import os
import select
import time
from collections.abc import Callable, Sequence

from graders.sandbox.channel import Message
from graders.sandbox.forked import ForkedProgram
from graders.sandbox.launch import Pause
from graders.sandbox.terminal import Terminal
from graders.sandbox.waiting import WaitDetector
from graders.sandbox.watchdog import INTERVAL, Watchdog

_WHERE_IS_THE_CURSOR, _AT_THE_TOP = b"\x1b[6n", "\x1b[1;1R"


class TerminalProcess:
    def __init__(
        self, start: Callable[[Sequence[int]], ForkedProgram], errors_apart: bool = False
    ) -> None:
        self._terminal = Terminal()
        # Both ends of standard error's own pipe, if it has one, and all that has come on it.
        self._error_pipe, self._errors = os.pipe() if errors_apart else (), bytearray()
        try:
            screen = self._terminal.theirs
            self._program = start([screen, screen, *(self._error_pipe[1:] or [screen])])
        except BaseException:
            self._close_streams()
            raise
        launch, family = self._program.launch, self._program.family
        self._launch, self._watchdog = launch, Watchdog(launch, family)
        self._detector = None
        # The host announces its waits; looking is only for a program that reads behind its back.
        if not launch.is_build and (family or launch.command):
            prompts = set() if launch.prompts is None else launch.prompts
            self._detector = WaitDetector(self._terminal.theirs, family, prompts)

    def advance(self) -> Pause:
        output = bytearray()
        message = self._await_pause(output)
        printed, status = self._drain(output), self._program.status
        if message.breaks_limit:
            return Pause(printed, message)
        if message.ending or status is not None:
            if ending := self._watchdog.check_at_end(len(printed)):
                return Pause(printed, Message(ending=ending))
            return Pause(printed, message, status, bytes(self._errors))
        # A program that asks for input often must not escape the other limits.
        ending = self._watchdog.check(len(printed))
        self._watchdog.typed(len(printed))
        return Pause(printed, message._replace(ending=ending))

    def _await_pause(self, output: bytearray) -> Message:
        """Collect output until the program waits, ends or breaks a limit."""
        program, eager = self._program, self._detector and self._launch.command
        last_output = time.monotonic()
        while not (message := program.inbox.take()):
            quiet = time.monotonic() - last_output
            # The kernel has no event for "blocked in read", so look soon, then ever less often.
            ready = self._ready(min(quiet / 2, INTERVAL / 5) if eager else INTERVAL)
            if program.channel.fileno() in ready:
                program.listen()
            elif self._terminal.ours in ready:
                output += self._terminal.read()
                # Unanswered, Pascal's `crt` unit loses a second at every start.
                if output.endswith(_WHERE_IS_THE_CURSOR) and self.takes_keys():
                    self.send(_AT_THE_TOP, enter=False)
                last_output = time.monotonic()
            elif self._error_pipe and self._error_pipe[0] in ready:
                self._errors += os.read(self._error_pipe[0], 1 << 16)
            elif ready:
                program.stop()
                return Message()
            elif (
                self._detector
                and self._detector.is_waiting(output, time.monotonic() - last_output)
                and not self._ready(0)
            ):
                return Message()
            if ending := self._watchdog.check(len(output), len(self._errors)):
                return Message(ending=ending)
        return message

    def _ready(self, timeout: float) -> list[int]:
        sources = [self._terminal.ours, *self._error_pipe[:1], *self._program.events]
        return select.select(sources, [], [], timeout)[0]

    def _drain(self, output: bytearray) -> bytes:
        most = len(output) + self._launch.limits.output
        while len(output) < most and select.select([self._terminal.ours], [], [], 0)[0]:
            if not (more := self._terminal.read()):
                break
            output += more
        return bytes(output)

    def takes_keys(self) -> bool:
        return self._terminal.takes_keys()

    def send(self, text: str, enter: bool = True) -> bool:
        return self._terminal.send(text, enter)

    def close(self) -> None:
        try:
            self._program.close()
        finally:
            self._close_streams()

    def _close_streams(self) -> None:
        for end in self._error_pipe:
            os.close(end)
        self._terminal.close()
