"""The CPU limit of a Python program, and finding the loop in which it is stuck."""

import _thread
import signal
import sys
import time
from collections.abc import Callable, Mapping
from types import FrameType
from typing import Any, NoReturn

from graders.sandbox.child.console import Locator

# A loop that already used up the whole limit in another case gets only this long.
_SECOND_CHANCE = 0.015
_MOST_TRACED_LINES = 3000
_MOST_TRACING = 0.1
_sleep = time.sleep


class Stopwatch:
    """Counts CPU time, so that a busy machine changes no grade."""

    def __init__(
        self,
        locate: Locator,
        give_up: Callable[[str, list[object] | None], NoReturn],
        use_thread: bool,
    ) -> None:
        self._locate, self._give_up = locate, give_up
        self._limit = 0.0
        self._known: Mapping[tuple[object, ...], str] = {}
        self._use_thread = use_thread
        self._deadline = float("inf")
        self._on_expiry: Callable[[FrameType | None], None] = self._time_is_up
        self._searching = False
        signal.signal(signal.SIGINT if use_thread else signal.SIGPROF, self._expired)
        if use_thread:
            _thread.start_new_thread(self._watch, ())

    def begin(self, limit: float, known_loops: Mapping[tuple[object, ...], str]) -> None:
        """`known_loops` says how each loop that hung in another case ended there."""
        self._limit, self._known = limit, known_loops
        self.restart()

    def restart(self) -> None:
        if self._searching:
            return
        if self._known:
            self._set(_SECOND_CHANCE, self._check_known_loops)
        else:
            self._set(self._limit, self._time_is_up)

    def flooded(self) -> None:
        if not self._searching:
            self._find_loop(sys._getframe(), lambda loop: self._give_up("flooded", loop))

    def _set(self, seconds: float, on_expiry: Callable[[FrameType | None], None]) -> None:
        self._on_expiry = on_expiry
        if self._use_thread:
            self._deadline = time.process_time() + seconds
        else:
            signal.setitimer(signal.ITIMER_PROF, seconds)

    def _watch(self) -> None:
        while True:
            _sleep(0.01)
            if time.process_time() > self._deadline:
                self._deadline = float("inf")
                _thread.interrupt_main()

    def _expired(self, _signal: int, frame: FrameType | None) -> None:
        self._on_expiry(frame)

    def _time_is_up(self, frame: FrameType | None) -> None:
        self._find_loop(frame, lambda loop: self._give_up("timed out", loop))

    def _check_known_loops(self, frame: FrameType | None) -> None:
        def decide(loop: list[object] | None) -> None:
            if how := self._known.get(tuple(loop or ())):
                self._give_up(how, loop)
            self._set(self._limit, self._time_is_up)

        self._find_loop(frame, decide)

    def _find_loop(
        self, frame: FrameType | None, found: Callable[[list[object] | None], None]
    ) -> None:
        """Watch a while longer: the outermost function that still moves holds the loop.

        The line on which the timer happens to fire differs from run to run; the loop's does not.
        """
        self._searching = True
        innermost = self._locate(frame)
        stack: list[FrameType] = []
        while frame:
            stack.append(frame)
            frame = frame.f_back
        visited: dict[FrameType, list[int]] = {}
        lines_left = _MOST_TRACED_LINES

        def finish(_frame: FrameType | None = None) -> None:
            sys.settrace(None)
            self._searching = False
            for each in reversed(stack):
                lines = visited.get(each, [])
                repeated = [line for line in set(lines) if lines.count(line) > 1]
                if repeated and (place := self._locate(each)):
                    return found([place[0], min(repeated), place[2]])
            return found(innermost)

        def trace(traced: FrameType, event: str, _argument: object) -> Any:
            nonlocal lines_left
            if event == "line" and self._searching:
                visited.setdefault(traced, []).append(traced.f_lineno)
                lines_left -= 1
                if not lines_left:
                    finish()
            return trace

        for each in stack:
            if self._locate(each) != self._locate(each.f_back):  # So it is the student's own.
                each.f_trace = trace
        self._set(_MOST_TRACING, finish)
        sys.settrace(lambda *_: None)
