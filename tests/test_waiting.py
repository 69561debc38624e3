"""What /proc must show before a line is typed."""

import os
from types import SimpleNamespace

import pytest
from conftest import need

from graders.run.system import waiting


@pytest.mark.parametrize(
    ("state", "output", "quiet", "waits"),
    [
        ("S", b"Guess: ", 0, True),
        ("D", b"Guess: ", 9, False),
        ("S", b"y\r\n", 0, False),
        ("S", b"y\r\n", 0.1, True),
    ],
)
def test_a_stalled_read_is_no_wait(tmp_path, state, output, quiet, waits):
    need(waiting._CALLS, "a processor whose system calls are known")
    number = next(number for number, call in waiting._CALLS.items() if call == "read")
    ours, theirs = os.openpty()
    (tmp_path / "fd").mkdir()
    (tmp_path / "fd/0").symlink_to(os.ttyname(theirs))
    (tmp_path / "syscall").write_text(f"{number} 0x0 0x1 0x1 0x0 0x0 0x0 0x1 0x1")
    (tmp_path / "stat").write_text(f"1 (program) {state} 0")
    family = SimpleNamespace(tasks=lambda: [str(tmp_path)])
    try:
        assert waiting.WaitDetector(theirs, family, {b"Guess: "}).is_waiting(output, quiet) == waits
    finally:
        os.close(ours)
        os.close(theirs)
