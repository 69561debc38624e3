"""Messages between the grader and code that it trusts: the server, and a host not yet running."""

import marshal
import os
from typing import Any

SET, START, STOP, PRELOAD, QUIT = b"=", b"+", b"-", b"<", b"."


def framed(value: Any) -> bytes:
    data = marshal.dumps(value)
    return len(data).to_bytes(4, "big") + data


def receive(descriptor: int) -> Any:
    """One message, or None once the other side is gone."""
    size = int.from_bytes(_read_exactly(descriptor, 4), "big")
    return marshal.loads(_read_exactly(descriptor, size)) if size else None


def _read_exactly(descriptor: int, size: int) -> bytes:
    data = b""
    while len(data) < size and (more := os.read(descriptor, size - len(data))):
        data += more
    return data
