"""Raw Linux system calls, for what the standard library lacks."""

import ctypes
import os
from collections.abc import Callable

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long
_PR_SET_CHILD_SUBREAPER, _PR_GET_CHILD_SUBREAPER = 36, 37
_PR_SET_NO_NEW_PRIVS = 38
_Argument = int | bytes | ctypes.Array[ctypes.c_char] | None


def call(function: str, *arguments: _Argument) -> int:
    return prepared(function, *arguments)()


def prepared(function: str, *arguments: _Argument) -> Callable[[], int]:
    """The call, ready to be made. The server prepares once what every child then calls."""
    target = getattr(_libc, function)
    widened = tuple(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)

    def checked() -> int:
        result: int = target(*widened)
        if result < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

    return checked


def prepared_prctl(option: int, second: int = 0, third: int | bytes = 0) -> Callable[[], int]:
    return prepared("prctl", option, second, third, 0, 0)


def adopt_orphans() -> None:
    prepared_prctl(_PR_SET_CHILD_SUBREAPER, 1)()


def can_adopt_orphans() -> bool:
    """Found by setting what is set already."""
    setting = ctypes.create_string_buffer(4)
    try:
        call("prctl", _PR_GET_CHILD_SUBREAPER, setting, 0, 0, 0)
        prepared_prctl(_PR_SET_CHILD_SUBREAPER, any(setting.raw))()
    except OSError:
        return False
    return True


def forbid_new_privileges() -> None:
    prepared_prctl(_PR_SET_NO_NEW_PRIVS, 1)()
