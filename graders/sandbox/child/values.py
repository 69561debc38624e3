"""Python values as plain JSON, so that the grader never unpickles or evaluates anything."""

from collections.abc import Iterator

_MOST_DEPTH = 30
_MOST_ITEMS = 100_000


class _TooLargeError(Exception):
    pass


def encode(value: object) -> object:
    """`[type, content]`. A subclass goes as its built-in type, and its own methods are not run."""
    try:
        return _encode(value, 0, [_MOST_ITEMS])
    except _TooLargeError:
        return ["other", f"a {type(value).__name__} that is too large, or contains itself"]


def _encode(value: object, depth: int, room: list[int]) -> object:
    room[0] -= 1
    if depth > _MOST_DEPTH or room[0] < 0:
        raise _TooLargeError
    kind = type(value)
    if value is None or kind is bool:
        return ["constant", value]
    if isinstance(value, str):
        room[0] -= str.__len__(value) // 10
        if room[0] < 0:
            raise _TooLargeError
        return ["str", str.__str__(value)]
    if isinstance(value, int):
        return ["int", hex(int.__index__(value))]
    if isinstance(value, float):
        return ["float", float.hex(value)]
    if isinstance(value, bytes):
        return ["bytes", bytes.hex(value)]
    if isinstance(value, dict):
        pairs = [_encode(pair, depth + 1, room) for pair in dict.items(value)]
        return ["dict", pairs]
    for container in (list, tuple, set, frozenset):
        if issubclass(kind, container):
            items: Iterator[object] = container.__iter__(value)  # type: ignore[arg-type]
            return [container.__name__, [_encode(item, depth + 1, room) for item in items]]
    return ["other", f"a {kind.__name__} object"]
