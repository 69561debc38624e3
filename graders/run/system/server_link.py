"""The orders that the fork server takes. It runs one program at a time."""

import socket
from collections.abc import Mapping, Sequence
from typing import Any

from graders.errors import CannotGradeError
from graders.run.child import wire

_LOST = "The helper process that starts programs ended early. Run the command again."


class ServerLink:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def fileno(self) -> int:
        """Readable once the running program has ended."""
        return self._connection.fileno()

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        self._send(wire.PROTECTIONS + wire.framed(list(readable)))
        return dict(self._reply())

    def start(self, request: Mapping[str, object], terminal: int, channel: int) -> int:
        """Start a program, and return its process id."""
        try:
            socket.send_fds(self._connection, [wire.START], [terminal, channel])
        except OSError:
            raise CannotGradeError(_LOST) from None
        self._send(wire.framed(request))
        return int(self._reply())

    def stop(self) -> int:
        """End the program and all that it started, if it has not ended, and return its status."""
        self._send(wire.STOP)
        return int(self._reply())

    def close(self) -> None:
        self._connection.close()

    def _send(self, data: bytes) -> None:
        try:
            self._connection.sendall(data)
        except OSError:
            raise CannotGradeError(_LOST) from None

    def _reply(self) -> Any:
        try:
            reply = wire.receive(self.fileno())
        except OSError:
            reply = None
        if reply is None:
            raise CannotGradeError(_LOST)
        return reply
