"""Reading the side channel. The student's code can write to it, so nothing in it is trusted."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from graders.sandbox.recording import Ending, ExitKind, Frame, Opaque

_MOST_MESSAGE_BYTES = 8 << 20
_MOST_DEPTH = 70
_SHORT_MESSAGE_BYTES, _MOST_REMEMBERED = 1000, 100
_ENDINGS = (
    ExitKind.FINISHED,
    ExitKind.RAISED,
    ExitKind.WAITING,
    ExitKind.TIMED_OUT,
    ExitKind.FLOODED,
)
_CONTAINERS: Mapping[str, Callable[[list[Any]], object]] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "dict": dict,
}
_T = TypeVar("_T")
_TAMPERED = Ending(ExitKind.STOPPED, "It interfered with the grader's connection to it.")


class BadMessageError(Exception):
    pass


class Message(NamedTuple):
    """The program waits for input or, if there is an `ending`, has ended."""

    origins: Mapping[int, Frame] = {}
    given_used: bool = False
    waited_at: Frame | None = None
    hidden: bool = False
    ending: Ending | None = None


def decode_message(line: bytes) -> Message:
    try:
        fields = _checked(json.loads(line), dict)
        origins = {_checked(each[0], int): _frame(each[1:]) for each in fields["origins"]}
        given_used = _checked(fields["given_used"], bool)
        if "end" in fields:
            return Message(origins, given_used, ending=_ending(_checked(fields["end"], dict)))
        waited_at = _frame(fields["wait"]) if fields["wait"] else None
        return Message(origins, given_used, waited_at, _checked(fields["hidden"], bool))
    except (ValueError, TypeError, LookupError, RecursionError, OverflowError) as error:
        raise BadMessageError from error


def _checked(value: object, kind: type[_T]) -> _T:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _text(value: object, most: int = 2000) -> str:
    return _checked(value, str)[:most].encode(errors="backslashreplace").decode()


def _frame(value: object) -> Frame:
    file, line, function = _checked(value, list)
    if not 0 < _checked(line, int) < 1 << 31:
        raise ValueError(line)
    return Frame(_text(file, 300), line, _text(function, 100))


def _ending(fields: dict[str, Any]) -> Ending:
    how = ExitKind(fields["how"])
    errors = tuple(_text(name, 100) for name in _checked(fields.get("errors", []), list)[:20])
    changed = tuple(map(_value, _checked(fields.get("changed", []), list)))
    if (
        how not in _ENDINGS
        or (how is ExitKind.RAISED) != bool(errors)
        or len(changed) not in (0, 2)
    ):
        raise ValueError(how)
    return Ending(
        how,
        _text(fields.get("message", "")),
        errors,
        tuple(map(_frame, _checked(fields.get("frames", []), list)[:20])),
        (_value(fields["returned"]),) if "returned" in fields else (),
        _checked(fields.get("exited", False), bool),
        changed,
        tuple(_text(name, 100) for name in _checked(fields.get("functions", []), list)[:5000]),
        _frame(fields["chatter"]) if fields.get("chatter") else None,
    )


def _value(encoded: object, depth: int = 0) -> object:
    kind, content = _checked(encoded, list)
    if depth > _MOST_DEPTH:
        raise ValueError(depth)
    if kind in _CONTAINERS:
        return _CONTAINERS[kind]([_value(item, depth + 1) for item in _checked(content, list)])
    if kind == "constant":
        return None if content is None else _checked(content, bool)
    text = _checked(content, str)
    if kind == "str":
        return text
    if kind == "int":
        # Python refuses to print a longer one.
        return int(text, 16) if len(text) < 3500 else Opaque("a huge whole number")
    if kind == "float":
        return float.fromhex(text)
    if kind == "bytes":
        return bytes.fromhex(text)
    if kind == "other":
        return Opaque(_text(text, 200))
    raise ValueError(kind)


class Inbox:
    """Collects the side channel's bytes into messages."""

    def __init__(self) -> None:
        self._data = bytearray()
        # A dialogue sends the same few messages again and again.
        self._decoded: dict[bytes, Message] = {}

    def add(self, data: bytes) -> None:
        self._data += data

    def take(self) -> Message | None:
        end = self._data.find(b"\n")
        if end < 0:
            return Message(ending=_TAMPERED) if len(self._data) > _MOST_MESSAGE_BYTES else None
        line = bytes(self._data[:end])
        del self._data[: end + 1]
        try:
            message = self._decoded.get(line) or decode_message(line)
        except BadMessageError:
            return Message(ending=_TAMPERED)
        if len(line) < _SHORT_MESSAGE_BYTES and len(self._decoded) < _MOST_REMEMBERED:
            self._decoded[line] = message
        return message
