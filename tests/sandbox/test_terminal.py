"""Nothing that one run does to its terminal reaches the next."""

import os

import pytest
from conftest import need

TWO_RUNS = """
cases:
  first:
    args: [meddle]
    transcript: |
      Name: <<left over>>
  second:
    needs: first
    transcript: |
      Name: <<Ada>>
      Hello, Ada. 500 True
"""
PROGRAM = """
import fcntl, os, select, struct, sys, termios, tty
if sys.argv[1:]:
    print("Name: ", end="", flush=True)
    {read}
    {meddle}
else:
    print(f"Hello, {{input('Name: ')}}.", os.get_terminal_size().columns, os.get_blocking(0))
"""


@pytest.mark.parametrize(
    ("read", "meddle"),
    [
        ("input()", "pass"),
        ("os.read(0, 1)", "pass"),
        ("input()", "tty.setraw(0)"),
        ("input()", "os.set_blocking(0, False)"),
        ("input()", "termios.tcflow(1, termios.TCOOFF)"),
        ("input()", "fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack('4H', 5, 5, 0, 0))"),
    ],
)
def test_a_run_finds_its_terminal_as_new(custom, read, meddle):
    report = custom(TWO_RUNS, PROGRAM.format(read=read, meddle=meddle))
    assert report.cases[1].outcome == "passed", report.findings


def test_a_program_may_use_every_core_that_the_grader_may(custom):
    need(hasattr(os, "sched_getaffinity"), "Linux")
    spec = f"cases:\n  counts:\n    transcript: |\n      {len(os.sched_getaffinity(0))}\n"
    assert custom(spec, "import os\nprint(len(os.sched_getaffinity(0)))").passed
