"""Python values as plain JSON, so that the grader never unpickles or evaluates anything."""

from collections.abc import Iterator

MOST_DEPTH = 100
MOST_ITEMS = 250_000
CHARACTERS_AN_ITEM = 10


class _TooLargeError(Exception):
    pass


def encode(value: object) -> object:
    """`[type, content]`. A subclass goes as its built-in type, and its own methods are not run."""
    try:
        return _Encoder().encode(value, 0)
    except (_TooLargeError, RecursionError):
        return ["too large", f"a {type(value).__name__} that is too large, or contains itself"]


class _Encoder:
    def __init__(self) -> None:
        self._room = MOST_ITEMS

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
        return self._scalar(value)

    def _scalar(self, value: object) -> object:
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
        return ["other", f"a {type(value).__name__} object"]
