"""What /proc must show before a line is typed."""

import os
from types import SimpleNamespace

import pytest
from conftest import need

from graders.sandbox import waiting


@pytest.fixture
def detector_for(tmp_path):
    """Of a made-up thread that is in a call on the terminal, and has waited at "Guess: " before."""
    need(waiting._CALLS, "a processor whose system calls are known")
    ours, theirs = os.openpty()
    for folder in ("fd", "fdinfo"):
        (tmp_path / folder).mkdir()
    (tmp_path / "fd/0").symlink_to(os.ttyname(theirs))
    (tmp_path / "fdinfo/0").write_text("tfd: 0 events: 1")

    def make(state="S", call="read"):
        number = next(number for number, name in waiting._CALLS.items() if name == call)
        (tmp_path / "syscall").write_text(f"{number} 0x0 0x1 0x1 0xffffffff 0x0 0x0 0x1 0x1")
        (tmp_path / "stat").write_text(f"1 (program) {state} 0")
        family = SimpleNamespace(tasks=lambda: [str(tmp_path)])
        return waiting.WaitDetector(theirs, family, {b"Guess: "})

    yield make
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("call", ["read", "epoll"])
def test_a_stalled_call_is_no_wait(detector_for, call):
    assert detector_for("S", call).is_waiting(b"Guess: ", 0)
    assert not detector_for("D", call).is_waiting(b"Guess: ", 9)


def test_a_wait_at_a_new_prompt_is_seen_twice_however_late_the_first_look(detector_for):
    detector = detector_for()
    looks = [detector.is_waiting(b"y\r\n", quiet) for quiet in (5, 5.001, 5.1)]
    assert looks == [False, False, True]


def test_more_output_starts_the_looking_anew(detector_for):
    detector = detector_for()
    assert not detector.is_waiting(b"y\r\n", 0)
    assert not detector.is_waiting(b"y\r\n\r\n", 5)
    assert detector.is_waiting(b"y\r\n\r\n", 5.1)
