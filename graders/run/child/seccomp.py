"""A seccomp filter for what Landlock leaves open: sockets, file modes, other processes."""

import ctypes
import errno
import os
import struct

from graders.run.child.linux import prctl

# Each processor's audit number, and its column in the tables below.
_PROCESSORS = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_ABSENT = -1
_REFUSED = {
    "socket": (41, 198),
    "connect": (42, 203),
    "bind": (49, 200),
    # Staying in one process group is what lets a single signal end everything.
    "setsid": (112, 157),
    "setpgid": (109, 154),
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "setpriority": (141, 140),
    "ioprio_set": (251, 30),
    "mount": (165, 40),
    "unshare": (272, 97),
    "setns": (308, 268),
    "open_by_handle_at": (304, 265),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    # What these make would outlive the run.
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semctl": (66, 191),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}
# These get round the filter or the limits; programs do without them on older kernels.
_UNSUPPORTED = {"io_uring_setup": (425, 425), "memfd_create": (319, 279)}
_FALLOCATE = (285, 47)
# A filter cannot see paths, and linkers need these to succeed, so they do nothing.
_IGNORED = {
    "chmod": (90, _ABSENT),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "fchmodat2": (452, 452),
    "chown": (92, _ABSENT),
    "fchown": (93, 55),
    "lchown": (94, _ABSENT),
    "fchownat": (260, 54),
    "utime": (132, _ABSENT),
    "utimes": (235, _ABSENT),
    "futimesat": (261, _ABSENT),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "setxattrat": (463, 463),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "removexattrat": (466, 466),
    "file_setattr": (469, 469),
}
_ON_ITSELF_ONLY = {
    "prlimit64": (302, 261),
    "sched_setaffinity": (203, 122),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
}
_SIGNALS = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
}
_PIDFD_SEND_SIGNAL = (424, 424)
_TRUNCATE = (76, 45)
_SOCKETPAIR = (53, 199)
_FCNTL = (72, 25)
_IOCTL = (16, 29)
_SET_OWNER = (8, 15)  # F_SETOWN and F_SETOWN_EX aim SIGIO at any process.
_BAD_IOCTLS = (0x5412, 0x8901, 0x8902, 0x40086602)  # TIOCSTI, FIOSETOWN, SIOCSPGRP, chattr.
_STREAMS = [kind | flags for kind in (1, 5) for flags in (0, 0x800, 0x80000, 0x80800)]

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_X32_CALLS = 0x40000000


def available() -> bool:
    if os.uname().machine not in _PROCESSORS or struct.calcsize("P") != 8:
        return False
    try:
        prctl(_PR_SET_SECCOMP, _MODE_FILTER, 0)
    except OSError as error:  # A kernel that takes filters faults on the missing one.
        return error.errno == errno.EFAULT
    return False


def _step(code: int, value: int, if_so: int = 0, if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_so, if_not, value & 0xFFFFFFFF)


def _any_of(values: list[int], action: int) -> bytes:
    """Return `action` if the loaded word is among the values, else carry on."""
    tests = [
        _step(_IF_EQUAL, value, len(values) - index - 1, index == len(values) - 1)
        for index, value in enumerate(values)
    ]
    return b"".join(tests) + _step(_RETURN, action)


def _by_argument(calls: list[int], argument: int, values: list[int], allow: bool) -> bytes:
    matched, otherwise = (_ALLOW, _FAIL | errno.EPERM)[:: 1 if allow else -1]
    body = _step(_LOAD, 16 + 8 * argument) + _any_of(values, matched) + _step(_RETURN, otherwise)
    tests = [
        _step(_IF_EQUAL, call, len(calls) - index - 1, len(body) // 8 * (index == len(calls) - 1))
        for index, call in enumerate(calls)
    ]
    return b"".join(tests) + body


class Filter:
    def __init__(self, guard_truncate: bool, guard_signals: bool) -> None:
        audit, self._column = _PROCESSORS[os.uname().machine]
        self._guard_signals = guard_signals
        refused = [*_REFUSED.values(), *[_TRUNCATE] * guard_truncate]
        refused += [_PIDFD_SEND_SIGNAL] * guard_signals
        self._steps = b"".join(
            [
                _step(_LOAD, 4),
                _step(_IF_EQUAL, audit, 1, 0),
                _step(_RETURN, _FAIL | errno.ENOSYS),
                _step(_LOAD, 0),
                _step(_IF_AT_LEAST, _X32_CALLS, 0, 1),
                _step(_RETURN, _FAIL | errno.ENOSYS),
                _any_of(self._numbers(*refused), _FAIL | errno.EPERM),
                _any_of(self._numbers(*_UNSUPPORTED.values()), _FAIL | errno.ENOSYS),
                _any_of(self._numbers(_FALLOCATE), _FAIL | errno.EOPNOTSUPP),
                _any_of(self._numbers(*_IGNORED.values()), _FAIL),
                _by_argument(self._numbers(*_ON_ITSELF_ONLY.values()), 0, [0], allow=True),
                # A datagram pair could still send to a named socket.
                _by_argument(self._numbers(_SOCKETPAIR), 1, _STREAMS, allow=True),
                _by_argument(self._numbers(_FCNTL), 1, list(_SET_OWNER), allow=False),
                _by_argument(self._numbers(_IOCTL), 1, list(_BAD_IOCTLS), allow=False),
            ]
        )
        self._assemble()

    def _numbers(self, *calls: tuple[int, int]) -> list[int]:
        return [each[self._column] for each in calls if each[self._column] != _ABSENT]

    def enforce(self) -> None:
        if self._guard_signals:  # This part needs the process's own id.
            own = [0, os.getpid(), -os.getpid()]
            self._assemble(_by_argument(self._numbers(*_SIGNALS.values()), 0, own, allow=True))
        prctl(_PR_SET_SECCOMP, _MODE_FILTER, self._header)

    def _assemble(self, more: bytes = b"") -> None:
        steps = self._steps + more + _step(_RETURN, _ALLOW)
        self._program = ctypes.create_string_buffer(steps)
        self._header = struct.pack("HP", len(steps) // 8, ctypes.addressof(self._program))
