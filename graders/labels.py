"""The base of every closed set of words that is also stored or printed."""

from enum import Enum


class Label(str, Enum):
    """An enum whose members are their own text, in a comparison, an f-string and JSON.

    It is Python 3.11's `StrEnum`, which 3.10 lacks.
    """

    def __str__(self) -> str:
        return str(self.value)
