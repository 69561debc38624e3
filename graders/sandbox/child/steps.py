"""Evaluating Python steps among the student's names, with stand-ins for some of their functions."""

import marshal
import time
from collections.abc import Callable
from typing import Any

from graders.sandbox.child.values import encode

# Repeating a call stops early, after this much CPU time, if the function is slow.
MOST_REPEATING = 3.0
_LONG_DEAL = 20
_ATTEMPTS = 30
Function = Callable[..., object]


class WouldReadError(BaseException):
    """Stops a function, whose result is fixed anyway, from reading input."""


class StandIns:
    """Functions that are made to return a fixed value. See `run.request.StandIn`."""

    def __init__(self, names: dict[str, Any]) -> None:
        self._names = names
        self.in_original = self.used = self._input_since_use = False

    def install(self, name: str, value: object, once: bool, runs_original: bool) -> None:
        original: Any = self._names.get(name)

        def stand_in(*args: object, **kwargs: object) -> object:
            if once and self._input_since_use:
                return original(*args, **kwargs)
            self.used = True
            if runs_original:
                return self._after_original(lambda: original(*args, **kwargs), value)
            return value

        if callable(original) or not runs_original:
            self._names[name] = stand_in

    def input_was_read(self) -> None:
        self._input_since_use = self.used

    def _after_original(self, call: Callable[[], object], value: object) -> object:
        """The value, put also wherever the original has just stored its own result."""
        before = dict(self._names)
        result = self._run_original(call, value)
        if type(result) is not type(value):
            return result
        for name, held in self._names.items():
            if held is result and (name not in before or before[name] is not held):
                self._names[name] = value
        return value

    def _run_original(self, call: Callable[[], object], value: object) -> object:
        """A failure that depends on chance belongs to the function's own case, so try again."""
        self.in_original = True
        try:
            for _ in range(_ATTEMPTS):
                try:
                    return call()
                except Exception:
                    continue
            return call()
        except WouldReadError:
            return value
        finally:
            self.in_original = False


class Evaluator:
    """Runs steps one after another, in one scope. See `run.request.PythonStep`."""

    def __init__(
        self, names: dict[str, Any], aliases: dict[str, str], after_repeat: Callable[[], None]
    ) -> None:
        # A copy, so that a misnamed function stays misnamed for the student's own calls.
        self._scope = names | {name: names[found] for name, found in aliases.items()}
        self._after_repeat = after_repeat
        # The first argument that the latest step changed, as it was and as it is.
        self.changed: list[object] = []

    def run(self, code: bytes, repeat: int, watched: str) -> object:
        compiled, scope, self.changed = marshal.loads(code), self._scope, []
        if watched in scope:
            scope = scope | {watched: self._watching(scope[watched])}
        if repeat:
            return self._repeated(lambda: eval(compiled, scope), repeat)
        return eval(compiled, scope)

    def _repeated(self, call: Callable[[], object], times: int) -> list[object]:
        results: list[object] = []
        deadline = time.process_time() + MOST_REPEATING
        while len(results) < times and time.process_time() < deadline:
            try:
                results.append(call())
            except LookupError:
                # A function that deals each of its values only once must run out in the end.
                if len(results) < _LONG_DEAL or len(set(map(repr, results))) < len(results):
                    raise
                break
            self._after_repeat()
        return results

    def _watching(self, function: Function) -> Function:
        def watched(*args: object, **kwargs: object) -> object:
            arguments = [*args, *kwargs.values()]
            before = [encode(argument) for argument in arguments]
            result = function(*args, **kwargs)
            for was, argument in zip(before, arguments, strict=True):
                if (now := encode(argument)) != was and not self.changed:
                    self.changed = [was, now]
            return result

        return watched
