"""Evaluating a case's `call:` among the student's functions."""

import marshal
from collections.abc import Callable
from typing import Any

from graders.sandbox.child.values import encode

_ATTEMPTS = 30


class WouldReadError(BaseException):
    """Stops a function, whose result is given anyway, from reading input."""


class Caller:
    def __init__(self, names: dict[str, Any], job: dict[str, Any]) -> None:
        self._names, self._job = names, job
        self.in_given_function = False
        self.given_used = self._given_is_spent = False
        self.changed: list[object] = []

    def prepare(self) -> Callable[[], object]:
        """Put the given functions in place, and return what makes the call."""
        renamed = self._job["renamed"]
        for name, value in self._job["given"].items():
            found = renamed.get(name, name)
            if callable(self._names.get(found)) or not self._job["whole_program"]:
                self._names[found] = self._giving(self._names.get(found), value)
        # A copy, so that a misnamed function stays misnamed for the student's own calls.
        scope = self._names | {name: self._names[found] for name, found in renamed.items()}
        if self._job["watch"] in scope:
            scope[self._job["watch"]] = self._watching(scope[self._job["watch"]])
        code = marshal.loads(self._job["call"])
        return lambda: eval(code, scope)

    def input_was_read(self) -> None:
        self._given_is_spent = self.given_used and self._job["given_once"]

    def _giving(self, original: Any, value: object) -> Callable[..., object]:
        def given(*args: object, **kwargs: object) -> object:
            if self._given_is_spent:
                return original(*args, **kwargs)
            self.given_used = True
            if not self._job["whole_program"]:
                return value
            # A whole program must fail here as it would on its own, so the original runs too.
            before = dict(self._names)
            result = self._run_original(lambda: original(*args, **kwargs), value)
            if type(result) is not type(value):
                return result
            for name, held in self._names.items():
                if held is result and (name not in before or before[name] is not held):
                    self._names[name] = value
            return value

        return given

    def _run_original(self, call: Callable[[], object], value: object) -> object:
        """A failure that depends on chance belongs to the function's own case, so try again."""
        self.in_given_function = True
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
            self.in_given_function = False

    def _watching(self, function: Callable[..., object]) -> Callable[..., object]:
        def watched(*args: object, **kwargs: object) -> object:
            arguments = [*args, *kwargs.values()]
            before = [encode(argument) for argument in arguments]
            result = function(*args, **kwargs)
            for was, argument in zip(before, arguments, strict=True):
                if (now := encode(argument)) != was and not self.changed:
                    self.changed = [was, now]
            return result

        return watched
