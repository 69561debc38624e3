"""A program on a pty. A line is typed when the program waits, and never before."""

import select
import socket
import time
from contextlib import suppress

from graders.errors import CannotGradeError
from graders.sandbox.channel import Inbox, Message
from graders.sandbox.child.wire import framed
from graders.sandbox.containment import Containment
from graders.sandbox.family import Family, has_proc
from graders.sandbox.launch import Launch, Pause
from graders.sandbox.server_link import ServerLink
from graders.sandbox.terminal import Terminal
from graders.sandbox.waiting import WaitDetector
from graders.sandbox.watchdog import INTERVAL, Watchdog

_WHERE_IS_THE_CURSOR, _AT_THE_TOP = b"\x1b[6n", "\x1b[1;1R"


class TerminalProcess:
    def __init__(
        self,
        launch: Launch,
        terminal: Terminal,
        link: ServerLink,
        containment: Containment,
        use_proc: bool,
    ) -> None:
        self._launch, self._terminal, self._link = launch, terminal, link
        self._status: int | None = None
        self._inbox = Inbox()
        self._channel, theirs = socket.socketpair()
        with theirs:
            sandbox, rulesets = containment.prepare(launch, terminal)
            setting = {
                "command": list(launch.command),
                "folder": str(launch.folder),
                "environment": dict(launch.environment),
                "sandbox": sandbox,
            }
            leader = link.start(setting, rulesets, terminal.theirs, theirs.fileno())
        self._sources = [terminal.ours, link.fileno()]
        self._confirm_start()
        family = Family(leader) if use_proc and has_proc() else None
        self._watchdog = Watchdog(launch, family)
        self._detector = None
        # The host announces its waits; looking is only for a program that reads behind its back.
        if not launch.is_build and (family or launch.command):
            prompts = set() if launch.prompts is None else launch.prompts
            self._detector = WaitDetector(terminal.theirs, family, prompts)

    def _confirm_start(self) -> None:
        """The channel closes on exec, or gives an empty line before the student's code runs."""
        with suppress(ConnectionError):
            if self._launch.job:
                self._channel.sendall(framed(self._launch.job))
        if self._channel.recv(1) == b"!":
            reason = self._channel.recv(1000).decode(errors="replace").strip()
            self.close()
            raise CannotGradeError(
                f"This machine could not start the program: {reason}. Run `grade doctor`."
            )
        if self._launch.job:
            self._sources.append(self._channel.fileno())

    def advance(self) -> Pause:
        output = bytearray()
        message = self._await_pause(output)
        printed = self._drain(output)
        has_ended = message.ending or self._status is not None
        # A quick program can fill its folder between two looks.
        if has_ended and (ending := self._watchdog.check_disk()):
            return Pause(printed, Message(ending=ending))
        if self._status is not None:
            return Pause(printed, message, self._status)
        # A program that asks for input often must not escape the other limits.
        if not message.ending and (ending := self._watchdog.check(len(printed))):
            message = message._replace(ending=ending)
        self._watchdog.typed(len(printed))
        return Pause(printed, message)

    def _await_pause(self, output: bytearray) -> Message:
        """Collect output until the program waits, ends or breaks a limit."""
        eager = self._detector and self._launch.command
        last_output = time.monotonic()
        while not (message := self._inbox.take()):
            quiet = time.monotonic() - last_output
            # The kernel has no event for "blocked in read", so look soon, then ever less often.
            delay = min(quiet / 2, INTERVAL / 5) if eager else INTERVAL
            ready = select.select(self._sources, [], [], delay)[0]
            if self._channel.fileno() in ready:
                self._listen()
            elif self._terminal.ours in ready:
                output += self._terminal.read()
                # Unanswered, Pascal's `crt` unit loses a second at every start.
                if output.endswith(_WHERE_IS_THE_CURSOR) and self.takes_keys():
                    self.send(_AT_THE_TOP, enter=False)
                last_output = time.monotonic()
            elif ready:
                self._status = self._link.stop()
                return Message()
            elif (
                self._detector
                and self._detector.is_waiting(output, time.monotonic() - last_output)
                and not select.select(self._sources, [], [], 0)[0]
            ):
                return Message()
            if ending := self._watchdog.check(len(output)):
                return Message(ending=ending)
        return message

    def _listen(self) -> None:
        try:
            data = self._channel.recv(1 << 16)
        except ConnectionError:
            data = b""
        self._inbox.add(data)
        if not data:
            self._sources.remove(self._channel.fileno())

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
            if self._status is None:
                self._status = self._link.stop()
        finally:
            self._channel.close()
