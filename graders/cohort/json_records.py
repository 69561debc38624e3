"""Named tuples to JSON and back, by their type hints. Unlike a pickle, a file can run no code."""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from enum import EnumMeta
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

Record = TypeVar("Record")


def to_json(record: object) -> str:
    return json.dumps(_plain(record), separators=(",", ":")) + "\n"


def from_json(kind: type[Record], data: object) -> Record:
    """`data` is parsed JSON. Raises ValueError if it has another shape."""
    try:
        record: Record = _reader(kind)(data)  # type: ignore[arg-type]
    except (TypeError, AttributeError) as error:
        raise ValueError(str(error)) from None
    return record


def _plain(value: Any) -> object:
    if isinstance(value, str | int | float | NoneType):
        return value
    if hasattr(value, "_fields"):
        defaults = value._field_defaults
        return {
            name: _plain(each)
            for name, each in zip(value._fields, value, strict=True)
            if name not in defaults or each != defaults[name]
        }
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    return value.isoformat() if isinstance(value, datetime) else list(map(_plain, value))


def _as_it_is(data: object) -> object:
    return data


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        present = _reader(arguments[0])
        return present if present is _as_it_is else lambda data: data and present(data)
    if origin in (tuple, frozenset):
        item = _reader(arguments[0])
        return lambda data: origin(map(item, data))
    if hasattr(kind, "_fields"):
        fields = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
        return lambda data: kind(
            **{name: fields[name](each) for name, each in data.items() if name in fields}
        )
    if isinstance(kind, EnumMeta):
        return kind
    return datetime.fromisoformat if kind is datetime else _as_it_is
