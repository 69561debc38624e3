"""Python values as plain JSON, so that the grader never unpickles or evaluates anything."""

import sys
from collections.abc import Iterator
from typing import Any

MOST_DEPTH = 100
MOST_ITEMS = 250_000
CHARACTERS_AN_ITEM = 10


class _TooLargeError(Exception):
    pass


def encode(value: object) -> object:
    """`[type, content]`. A subclass goes as its built-in type, and its own methods are not run."""
    return encode_and_show(value)[0]


def encode_and_show(value: object) -> tuple[object, str]:
    """Also the value's `repr`, if it has numpy or pandas values, which go as what they hold."""
    encoder = _Encoder()
    try:
        encoded = encoder.encode(value, 0)
    except (_TooLargeError, RecursionError):
        return ["too large", f"a {type(value).__name__} that is too large, or contains itself"], ""
    try:
        return encoded, repr(value) if encoder.has_unpacked else ""
    except Exception:  # It also holds an object of the student's, whose `repr` is broken.
        return encoded, ""


class _Encoder:
    def __init__(self) -> None:
        self._room = MOST_ITEMS
        self.has_unpacked = False

    def _spend(self, items: int) -> None:
        self._room -= items
        if self._room < 0:
            raise _TooLargeError

    def encode(self, value: object, depth: int) -> object:
        self._spend(1)
        if depth > MOST_DEPTH:
            raise _TooLargeError
        if isinstance(value, dict):
            keys, values = dict.keys(value), dict.values(value)
            return ["dict", [self.encode(each, depth + 1) for each in (*keys, *values)]]
        for container in (list, tuple, set, frozenset):
            if issubclass(type(value), container):
                items: Iterator[object] = container.__iter__(value)  # type: ignore[arg-type]
                return [container.__name__, [self.encode(item, depth + 1) for item in items]]
        return self._scalar(value, depth)

    def _scalar(self, value: object, depth: int) -> object:
        if value is None or type(value) is bool:
            return ["constant", value]
        if isinstance(value, str):
            self._spend(str.__len__(value) // CHARACTERS_AN_ITEM)
            return ["str", str.__str__(value)]
        if isinstance(value, int):
            return ["int", hex(int.__index__(value))]
        if isinstance(value, float):
            return ["float", float.hex(value)]
        if isinstance(value, complex):
            return ["complex", complex.__repr__(value)]
        if isinstance(value, bytes):
            self._spend(bytes.__len__(value) // CHARACTERS_AN_ITEM)
            return ["bytes", bytes.hex(value)]
        if (held := self._unpacked(value)) is not value:
            self.has_unpacked = True
            return self.encode(held, depth)
        name = type(value).__name__
        return ["other", f"{'an' if name[:1].lower() in 'aeio' else 'a'} {name} object"]

    def _unpacked(self, value: Any) -> object:
        """The Python numbers and lists that a numpy or pandas value holds. A table is its rows."""
        if _is_a(value, "numpy", "floating"):
            return float(value)
        if _is_a(value, "numpy", "complexfloating"):
            return complex(value)
        if _is_a(value, "numpy", "generic"):
            return value.item()
        is_table = _is_a(value, "pandas", "DataFrame")
        is_array = _is_a(value, "numpy", "ndarray") or _is_a(value, "pandas", "Series", "Index")
        if not (is_table or is_array or _is_a(value, "pandas.api.extensions", "ExtensionArray")):
            return None if _is_a(value, "pandas.api.typing", "NAType", "NaTType") else value
        if value.size > self._room:
            raise _TooLargeError
        return (value.to_numpy(dtype=object) if is_table else value).tolist()


def _is_a(value: object, module: str, *classes: str) -> bool:
    """Imports nothing: a program that has such a value has loaded its module."""
    known = (getattr(sys.modules.get(module), name, None) for name in classes)
    return any(isinstance(each, type) and issubclass(type(value), each) for each in known)
