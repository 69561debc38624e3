"""Windows' job objects: how all that a program started is ended with it."""

import ctypes
import struct
import sys

assert sys.platform == "win32"

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
# The size of JOBOBJECT_EXTENDED_LIMIT_INFORMATION, and the place of its flags.
_LIMITS_BYTES, _FLAGS_AT = 144 if sys.maxsize > 1 << 32 else 112, 16


def end_children_with_us() -> None:
    """Only this process holds the job's handle, so the job closes however the process ends."""
    kernel = ctypes.WinDLL("kernel32")
    kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = ctypes.c_void_p
    job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
    limits = ctypes.create_string_buffer(_LIMITS_BYTES)
    struct.pack_into("I", limits, _FLAGS_AT, _KILL_ON_CLOSE)
    kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, _LIMITS_BYTES)
    kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
