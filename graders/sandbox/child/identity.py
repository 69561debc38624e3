"""Giving up root. The process limit does not bind root, and root's files are everywhere."""

import ctypes
import os
import stat
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial

from graders.sandbox.child.linux import call, prepared, prepared_prctl

_CHOWN, _DAC_OVERRIDE, _DAC_READ_SEARCH, _KILL, _SETGID, _SETUID, _SETPCAP = 0, 1, 2, 5, 6, 7, 8
_TO_CHANGE_USER = (_CHOWN, _DAC_OVERRIDE, _KILL, _SETGID, _SETUID, _SETPCAP)
_HEADER = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0))
_PR_SET_DUMPABLE, _PR_SET_SECUREBITS, _PR_CAP_AMBIENT, _AMBIENT_RAISE = 4, 28, 47, 2
_NO_SETUID_FIXUP = 1 << 2
# Debian and systemd leave these numbers to no account.
_FIRST_SPARE_USER, _SPARE_USERS = 60600, 500


def _holds(*capabilities: int) -> bool:
    held = ctypes.create_string_buffer(24)
    call("capget", _HEADER, held)
    effective = struct.unpack_from("I", held)[0]
    return all(effective >> capability & 1 for capability in capabilities)


def spare_user() -> int:
    """A user that this process can become, or 0."""
    if os.geteuid() != 0 or not _holds(*_TO_CHANGE_USER):
        return 0
    user = _FIRST_SPARE_USER + os.getpid() % _SPARE_USERS
    with suppress(OSError), open("/proc/self/uid_map") as mapping:
        ranges = [[int(number) for number in line.split()] for line in mapping]
        return user if any(first <= user < first + count for first, _, count in ranges) else 0
    return user


def can_lend_reading() -> bool:
    return _holds(_DAC_READ_SEARCH)


@lru_cache(maxsize=256)
def open_to_all(path: str) -> bool:
    """Whether any user can reach the path. A Python under root's home cannot be reached."""
    while path != "/":
        with suppress(FileNotFoundError):
            mode = os.stat(path).st_mode
            if stat.S_ISDIR(mode) and not mode & stat.S_IXOTH:
                return False
        path = os.path.dirname(path)
    return True


def steps_to_become(user: int, keep_reading: bool) -> Iterator[Callable[[], object]]:
    """Become the user (0: stay as is) with no capability, or only that of reading past modes."""
    if user:
        if keep_reading:
            yield prepared_prctl(_PR_SET_SECUREBITS, _NO_SETUID_FIXUP)
        yield partial(os.setgroups, ())
        yield partial(os.setresgid, user, user, user)
        yield partial(os.setresuid, user, user, user)
        yield prepared_prctl(_PR_SET_DUMPABLE, 1)
    kept = keep_reading << _DAC_READ_SEARCH
    yield prepared("capset", _HEADER, struct.pack("6I", kept, kept, kept, 0, 0, 0))
    if keep_reading:
        yield prepared_prctl(_PR_CAP_AMBIENT, _AMBIENT_RAISE, _DAC_READ_SEARCH)
