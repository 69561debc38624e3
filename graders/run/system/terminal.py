"""A program on a pty. A line is typed when the program waits, and never before."""

import os
import select
import socket
import termios
import time
from contextlib import suppress
from fcntl import ioctl
from struct import pack

from pexpect import EOF, TIMEOUT
from pexpect.fdpexpect import fdspawn

from graders.errors import CannotGradeError
from graders.run.channel import Inbox, Message
from graders.run.child.wire import framed
from graders.run.system.containment import Containment
from graders.run.system.family import Family, has_proc
from graders.run.system.launch import Launch, Pause
from graders.run.system.server_link import ServerLink
from graders.run.system.waiting import WaitDetector
from graders.run.system.watchdog import INTERVAL, Watchdog
from graders.spec.model import END_OF_INPUT

# Wide, since line editors wrap at the window's edge.
_WINDOW = pack("4H", 50, 500, 0, 0)
_WHERE_IS_THE_CURSOR, _AT_THE_TOP = b"\x1b[6n", "\x1b[1;1R"


class TerminalProcess:
    def __init__(
        self, launch: Launch, link: ServerLink, containment: Containment, use_proc: bool
    ) -> None:
        self._launch, self._link = launch, link
        self._status: int | None = None
        self._inbox = Inbox()
        master, self._terminal = os.openpty()
        ioctl(master, termios.TIOCSWINSZ, _WINDOW)
        os.set_blocking(master, False)
        self._master = master
        self._pty: fdspawn[bytes] = fdspawn(master)
        self._channel, theirs = socket.socketpair()
        with theirs:
            sandbox, rulesets = containment.prepare(launch, self._terminal)
            setting = {
                "command": list(launch.command),
                "folder": str(launch.folder),
                "environment": dict(launch.environment),
                "sandbox": sandbox,
            }
            leader = link.start(setting, rulesets, self._terminal, theirs.fileno())
        self._sources = [master, link.fileno()]
        self._confirm_start()
        family = Family(leader) if use_proc and has_proc() else None
        self._watchdog = Watchdog(launch, family)
        self._detector = None
        # The host announces its waits; looking is only for a program that reads behind its back.
        if not launch.is_build and (family or launch.command):
            prompts = set() if launch.prompts is None else launch.prompts
            self._detector = WaitDetector(self._terminal, family, prompts)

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
            elif self._master in ready:
                output += self._read()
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

    def _read(self) -> bytes:
        try:
            return self._pty.read_nonblocking(1 << 16, timeout=0)
        except (TIMEOUT, EOF, BlockingIOError):
            return b""

    def _drain(self, output: bytearray) -> bytes:
        most = len(output) + self._launch.limits.output
        while len(output) < most and select.select([self._master], [], [], 0)[0]:
            if not (more := self._read()):
                break
            output += more
        return bytes(output)

    def takes_keys(self) -> bool:
        with suppress(termios.error):
            return not termios.tcgetattr(self._terminal)[3] & termios.ICANON
        return False

    def send(self, text: str, enter: bool = True) -> bool:
        with suppress(OSError, termios.error):  # A program may end between its wait and our line.
            modes = termios.tcgetattr(self._terminal)[3]
            if text == END_OF_INPUT:
                self._pty.send(b"\x04")
                return False
            # The Enter key sends CR, which only a terminal in its usual mode makes a newline.
            self._pty.send(text.encode() + (b"\n" if modes & termios.ICANON else b"\r") * enter)
            return bool(modes & termios.ECHO)
        return False

    def close(self) -> None:
        try:
            if self._status is None:
                self._status = self._link.stop()
        finally:
            self._pty.close()
            os.close(self._terminal)
            self._channel.close()
