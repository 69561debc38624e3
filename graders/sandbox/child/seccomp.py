"""A seccomp filter for what Landlock leaves open: sockets, file modes, other processes."""

import ctypes
import errno
import os
import struct
from collections.abc import Mapping

from graders.sandbox.child.linux import prepared_prctl

# Each processor's audit number, and its column in the tables below.
_PROCESSORS = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_ABSENT = -1
_REFUSED = {
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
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
# Ordinary programs need these to succeed, so they do nothing.
_IGNORED = {
    # Staying in one process group is what lets a single signal end everything.
    "setsid": (112, 157),
    "setpgid": (109, 154),
    # A filter cannot tell a program's own threads from other processes.
    "setpriority": (141, 140),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    "sched_setaffinity": (203, 122),
    # Nor can it see paths.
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
_ON_ITSELF_ONLY = {"prlimit64": (302, 261)}
_SIGNALS = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
}
_PIDFD_SEND_SIGNAL = (424, 424)
_TRUNCATE = (76, 45)
_SOCKET, _SOCKETPAIR = (41, 198), (53, 199)
_CONNECT, _BIND = (42, 203), (49, 200)
_AF_UNIX = 1
_FCNTL = (72, 25)
_IOCTL = (16, 29)
_SET_OWNER = (8, 15)  # F_SETOWN and F_SETOWN_EX aim SIGIO at any process.
_BAD_IOCTLS = (0x5412, 0x8901, 0x8902, 0x40086602)  # TIOCSTI, FIOSETOWN, SIOCSPGRP, chattr.
_STREAMS = [kind | flags for kind in (1, 5) for flags in (0, 0x800, 0x80000, 0x80800)]

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2
_X32_CALLS = 0x40000000
_CALLS_A_GROUP = 9


def available() -> bool:
    if os.uname().machine not in _PROCESSORS or struct.calcsize("P") != 8:
        return False
    try:
        prepared_prctl(_PR_SET_SECCOMP, _MODE_FILTER, 0)()
    except OSError as error:  # A kernel that takes filters faults on the missing one.
        return error.errno == errno.EFAULT
    return False


def _step(code: int, value: int, if_so: int = 0, if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, if_so, if_not, value & 0xFFFFFFFF)


def _fail(error: int) -> bytes:
    return _step(_RETURN, _FAIL | error)


def _by_argument(argument: int, values: list[int], allow: bool) -> bytes:
    """Allow the call only if, or else only unless, the argument is among the values."""
    tests = [_step(_IF_EQUAL, value, len(values) - index) for index, value in enumerate(values)]
    otherwise, matched = (_fail(errno.EPERM), _step(_RETURN, _ALLOW))[:: 1 if allow else -1]
    return b"".join([_step(_LOAD, 16 + 8 * argument), *tests, otherwise, matched])


def _by_call(answers: Mapping[int, bytes]) -> bytes:
    """Jump to the loaded call's answer, or allow it. The answers follow, in the order given.

    The calls are searched in groups: on entry the kernel tries a filter on every call there is.
    """
    calls, distinct = sorted(answers), list(dict.fromkeys(answers.values()))
    groups = [calls[at : at + _CALLS_A_GROUP] for at in range(0, len(calls), _CALLS_A_GROUP)]
    starts, start = {}, len(calls) + 2 * len(groups) + 1
    for answer in distinct:
        starts[answer], start = start, start + len(answer) // 8
    steps: list[bytes] = []
    for group in groups:
        steps.append(_step(_IF_AT_LEAST, group[-1] + 1, len(group) + 1))
        for call in group:
            steps.append(_step(_IF_EQUAL, call, starts[answers[call]] - len(steps) - 1))
        steps.append(_step(_RETURN, _ALLOW))
    return b"".join([*steps, _step(_RETURN, _ALLOW), *distinct])


class Filter:
    def __init__(self, guard_truncate: bool, guard_signals: bool, guard_sockets: bool) -> None:
        """Each guard stands in for something that an older Landlock does not cover."""
        audit, column = _PROCESSORS[os.uname().machine]
        refused = [*_REFUSED.values(), *[_TRUNCATE] * guard_truncate]
        refused += [_PIDFD_SEND_SIGNAL] * guard_signals
        refused += [_SOCKET, _CONNECT, _BIND] * guard_sockets
        table = [
            (refused, _fail(errno.EPERM)),
            ([] if guard_sockets else [_SOCKET], _unix_streams_only()),
            (list(_UNSUPPORTED.values()), _fail(errno.ENOSYS)),
            ([_FALLOCATE], _fail(errno.EOPNOTSUPP)),
            (list(_IGNORED.values()), _fail(0)),
            (list(_ON_ITSELF_ONLY.values()), _by_argument(0, [0], allow=True)),
            # A datagram pair could still send to a named socket.
            ([_SOCKETPAIR], _by_argument(1, _STREAMS, allow=True)),
            ([_FCNTL], _by_argument(1, list(_SET_OWNER), allow=False)),
            ([_IOCTL], _by_argument(1, list(_BAD_IOCTLS), allow=False)),
            # Last, since `enforce` writes the process's own id over the program's end.
            (list(_SIGNALS.values()) * guard_signals, _own_signals_only(0)),
        ]
        answers = {call[column]: answer for calls, answer in table for call in calls}
        answers.pop(_ABSENT, None)
        steps = b"".join(
            [
                _step(_LOAD, 4),
                _step(_IF_EQUAL, audit, 1, 0),
                _fail(errno.ENOSYS),
                _step(_LOAD, 0),
                _step(_IF_AT_LEAST, _X32_CALLS, 0, 1),
                _fail(errno.ENOSYS),
                _by_call(answers),
            ]
        )
        self._guard_signals = guard_signals
        self._program = ctypes.create_string_buffer(steps, len(steps))
        header = struct.pack("HP", len(steps) // 8, ctypes.addressof(self._program))
        self._install = prepared_prctl(_PR_SET_SECCOMP, _MODE_FILTER, header)

    def enforce(self) -> None:
        if self._guard_signals:
            answer = _own_signals_only(os.getpid())
            self._program.raw = self._program.raw[: -len(answer)] + answer
        self._install()


def _unix_streams_only() -> bytes:
    family = [_step(_LOAD, 16), _step(_IF_EQUAL, _AF_UNIX, 1), _fail(errno.EPERM)]
    return b"".join([*family, _by_argument(1, _STREAMS, allow=True)])


def _own_signals_only(process: int) -> bytes:
    return _by_argument(0, [0, process, -process], allow=True)
