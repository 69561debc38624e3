"""Two lanes share the cases, and neither waits on the other while any is left."""

from threading import Event

import pytest

from graders.engine.side_lane import SideLane
from graders.spec.model import Case

CASES = [Case(name) for name in ("first", "second", "last")]


def test_the_caller_is_not_held_up_by_the_case_that_the_lane_runs():
    begun, may_end = Event(), Event()

    def run(case):
        begun.set()
        may_end.wait(10)
        return f"verdict on {case.name}"

    with SideLane(CASES, run) as lane:
        assert begun.wait(10)
        assert [lane.claim(case) for case in CASES[:2]] == [None, None]
        may_end.set()
        assert lane.claim(CASES[2]) == "verdict on last"


def test_a_fault_in_the_lane_reaches_the_caller():
    begun = Event()

    def run(case):
        begun.set()
        raise OSError(case.name)

    with SideLane(CASES, run) as lane, pytest.raises(OSError, match="last"):
        begun.wait(10)
        lane.claim(CASES[2])
