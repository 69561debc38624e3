"""Following a Python program line by line, in a rerun that explains a failure.

No run that is graded is traced. Events go to a log as they happen, one JSON object a line, since a
program that waits for input is stopped without warning. `run/probe.c` writes the same log for C.
"""

import json
import os
import sys
from collections.abc import Callable, Mapping
from itertools import islice
from types import FrameType
from typing import Any

_MOST_EVENTS = {"line": 5000, "write": 1500, "return": 60, "raise": 60, "pass": 12}
_MOST_VARIABLES, _MOST_ITEMS, _LONGEST_TEXT, _DEEPEST = 40, 12, 60, 3
_BRACKETS: dict[type, str] = {list: "[]", tuple: "()", set: "{}", dict: "{}"}
_exit, _write, _dumps = os._exit, os.write, json.dumps
_Trace = Callable[[FrameType, str, Any], Any]


class Tracer:
    """Ends the program after so many `steps`, which bounds a run by a count and not by a time.

    With no `log` it only counts. `loop` is a line at which to record the first few passes.
    """

    def __init__(self, files: Mapping[str, str], steps: int, log: str = "", loop: int = 0) -> None:
        self._files, self._most_steps, self._loop = files, steps, loop
        self._log = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644) if log else None
        self._steps = 0
        self._room = dict(_MOST_EVENTS)
        self._lines: set[tuple[str, int]] = set()
        self._error: object = None

    def start(self) -> None:
        if self._log is not None:
            self._follow_output()
        sys.settrace(self._called)

    def _called(self, frame: FrameType, _event: str, _argument: object) -> _Trace | None:
        if frame.f_code.co_filename not in self._files:
            return None
        return self._count if self._log is None else self._follower(frame)

    def _count(self, _frame: FrameType, _event: str, _argument: object) -> _Trace:
        self._steps += 1
        if self._steps > self._most_steps:
            _exit(1)
        return self._count

    def _follower(self, entered: FrameType) -> _Trace:
        """What follows one call. Only a call that the case itself made has its return recorded."""
        is_outermost = entered.f_code.co_name != "<module>" and not self._own(entered.f_back)
        arguments = _variables(entered) if is_outermost and self._room["return"] else {}
        # How often each line has run in this call, the latest last.
        visits: dict[int, int] = {}
        is_raising = False

        def follow(frame: FrameType, event: str, argument: Any) -> _Trace:
            nonlocal is_raising
            if event == "line":
                is_raising, line = False, frame.f_lineno
                visits[line] = visits.pop(line, 0) + 1
                self._reached(frame, visits[line])
            elif event == "exception":
                is_raising = True
                if argument[1] is not self._error:
                    self._error = argument[1]
                    self._record("raise", frame, visits=list(visits.items()))
            elif event == "return" and is_outermost and not is_raising:
                value, path = _described(argument), list(visits.items())
                self._record("return", frame, value=value, visits=path, arguments=arguments)
            return follow

        return follow

    def _reached(self, frame: FrameType, times: int) -> None:
        self._count(frame, "line", None)
        line = frame.f_code.co_filename, frame.f_lineno
        if line not in self._lines:
            self._lines.add(line)
            self._record("line", frame)
        # Late passes, since the first ones may still have made progress.
        if frame.f_lineno == self._loop and times > 200:
            self._record("pass", frame)

    def _follow_output(self) -> None:
        write = sys.stdout.write

        def recorded(text: str) -> int:
            written = write(text)
            if text and (frame := self._own(sys._getframe(1))):
                self._record("write", frame, text=text[:2000])
            return written

        sys.stdout.write = recorded  # type: ignore[method-assign]

    def _own(self, frame: FrameType | None) -> FrameType | None:
        while frame and frame.f_code.co_filename not in self._files:
            frame = frame.f_back
        return frame

    def _record(self, kind: str, frame: FrameType, **more: object) -> None:
        if self._log is None or not self._room[kind]:
            return
        self._room[kind] -= 1
        code = frame.f_code
        event = {"kind": kind, "at": [self._files[code.co_filename], frame.f_lineno, code.co_name]}
        variables = {} if kind == "line" else _variables(frame)
        record = {**event, "steps": self._steps, "variables": variables, **more}
        _write(self._log, _dumps(record).encode() + b"\n")


def _variables(frame: FrameType) -> dict[str, list[object]]:
    held = ((name, value) for name, value in frame.f_locals.items() if not name.startswith("__"))
    data = ((name, value) for name, value in held if not callable(value))
    found = {name: _described(value) for name, value in islice(data, _MOST_VARIABLES)}
    owner = frame.f_locals.get("self")
    for name, value in islice(getattr(owner, "__dict__", {}).items(), _MOST_VARIABLES):
        found[f"self.{name}"] = _described(value)
    return found


def _described(value: Any) -> list[object]:
    """Its text, its type's name, and its length if it has one."""
    is_sized = type(value) is str or type(value) in _BRACKETS
    return [_text(value, _DEEPEST), type(value).__name__, len(value) if is_sized else None]


def _text(value: Any, depth: int) -> str:
    """As `repr`, but short, the same in every run, and without running the student's code."""
    kind = type(value)
    if kind is str:
        return repr(value[:_LONGEST_TEXT]) + ("…" if len(value) > _LONGEST_TEXT else "")
    if kind is int and value.bit_length() > 200:
        return "<a huge number>"
    if value is None or kind in (bool, int, float, range):
        return repr(value)
    if kind not in _BRACKETS:
        return f"<{kind.__name__}>"
    shown = list(islice(value, _MOST_ITEMS if depth else 0))
    items = [_text(item, depth - 1) for item in shown]
    if kind is dict:
        items = [
            f"{k}: {_text(value[key], depth - 1)}" for k, key in zip(items, shown, strict=True)
        ]
    if kind is set and not value:
        return "set()"
    if len(value) > len(shown):
        items.append("…")
    elif kind is set:
        items.sort()
    comma = "," if kind is tuple and len(value) == 1 else ""
    return _BRACKETS[kind][0] + ", ".join(items) + comma + _BRACKETS[kind][1]
