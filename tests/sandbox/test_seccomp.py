"""The filter's jumps, followed for every call number, also for the processor that is absent."""

import errno
import os
import struct
import sys
from types import SimpleNamespace

import pytest

if sys.platform != "linux":
    pytest.skip("needs Linux", allow_module_level=True)

from graders.sandbox.child import seccomp

ALLOWED = "allowed"


def answer(program, audit, call, *arguments):
    data = struct.pack("IIQ6q", call, audit, 0, *[*arguments, *[0] * 6][:6])
    steps, at, loaded = list(struct.iter_unpack("HBBI", program)), 0, None
    while True:
        code, if_so, if_not, value = steps[at]
        at += 1
        if code == seccomp._RETURN:
            return ALLOWED if value == seccomp._ALLOW else value ^ seccomp._FAIL
        if code == seccomp._LOAD:
            loaded = struct.unpack_from("I", data, value)[0]
        else:
            holds = loaded == value if code == seccomp._IF_EQUAL else loaded >= value
            at += if_so if holds else if_not


@pytest.mark.parametrize("guarded", [False, True])
@pytest.mark.parametrize("machine", seccomp._PROCESSORS)
def test_every_call_gets_the_answer_of_its_table(monkeypatch, machine, guarded):
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(machine=machine))
    monkeypatch.setattr(seccomp, "prepared_prctl", lambda *_: lambda: 0)
    call_filter = seccomp.Filter(guarded, guarded, guarded)
    call_filter.enforce()
    program = call_filter._program.raw
    audit, column = seccomp._PROCESSORS[machine]
    on_others = [*seccomp._ON_ITSELF_ONLY.values(), *list(seccomp._SIGNALS.values()) * guarded]
    old_kernels = [
        seccomp._TRUNCATE,
        seccomp._PIDFD_SEND_SIGNAL,
        seccomp._CONNECT,
        seccomp._BIND,
    ] * guarded
    expected = {
        call[column]: error
        for calls, error in (
            ([*seccomp._REFUSED.values(), *on_others, *old_kernels], errno.EPERM),
            ([seccomp._SOCKET, seccomp._SOCKETPAIR], errno.EPERM),
            (seccomp._UNSUPPORTED.values(), errno.ENOSYS),
            ([seccomp._FALLOCATE], errno.EOPNOTSUPP),
            (seccomp._IGNORED.values(), 0),
        )
        for call in calls
    }
    stranger = os.getpid() + 1
    for call in range(600):
        assert answer(program, audit, call, stranger) == expected.get(call, ALLOWED), call
    for call in on_others:
        assert answer(program, audit, call[column], 0) == ALLOWED
    for call in seccomp._SIGNALS.values():
        assert answer(program, audit, call[column], -os.getpid()) == ALLOWED
    assert answer(program, audit, seccomp._SOCKETPAIR[column], 1, 1) == ALLOWED
    for family, kind in [(1, 1), (1, 2), (2, 1), (10, 1)]:  # Only the first is a Unix stream.
        is_allowed = answer(program, audit, seccomp._SOCKET[column], family, kind) == ALLOWED
        assert is_allowed == ((family, kind) == (1, 1) and not guarded)
    assert answer(program, audit, seccomp._IOCTL[column], 0, 0x5412) == errno.EPERM
    assert answer(program, audit, seccomp._FCNTL[column], 0, 8) == errno.EPERM
    assert answer(program, audit + 1, 0) == errno.ENOSYS
