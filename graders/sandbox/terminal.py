"""A pty: the keyboard and screen that a program is given."""

import os
import termios
from contextlib import suppress
from fcntl import ioctl
from struct import pack

from pexpect import EOF, TIMEOUT
from pexpect.fdpexpect import fdspawn

from graders.spec.model import END_OF_INPUT

# Wide, since line editors wrap at the window's edge.
_WINDOW = pack("4H", 50, 500, 0, 0)


class Terminal:
    """Each run has a new one, so that nothing typed or set in one run reaches another."""

    def __init__(self) -> None:
        self.ours, self.theirs = os.openpty()
        ioctl(self.ours, termios.TIOCSWINSZ, _WINDOW)
        os.set_blocking(self.ours, False)
        self._pty: fdspawn[bytes] = fdspawn(self.ours)

    def read(self) -> bytes:
        try:
            return self._pty.read_nonblocking(1 << 16, timeout=0)
        except (TIMEOUT, EOF, BlockingIOError):
            return b""

    def takes_keys(self) -> bool:
        with suppress(termios.error):
            return not termios.tcgetattr(self.theirs)[3] & termios.ICANON
        return False

    def send(self, text: str, enter: bool = True) -> bool:
        with suppress(OSError, termios.error):  # A program may end between its wait and our line.
            modes = termios.tcgetattr(self.theirs)[3]
            if text == END_OF_INPUT:
                self._pty.send(b"\x04")
                return False
            # The Enter key sends CR, which only a terminal in its usual mode makes a newline.
            self._pty.send(text.encode() + (b"\n" if modes & termios.ICANON else b"\r") * enter)
            return bool(modes & termios.ECHO)
        return False

    def close(self) -> None:
        self._pty.close()
        os.close(self.theirs)
