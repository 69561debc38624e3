"""Students as the page refers to them, so that their names can be hidden from a grader."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

from graders.cohort.fingerprints import digest
from graders.cohort.importing.students import Student

_Value = TypeVar("_Value")

HIDDEN = "[name]"
# A shorter id would hide the program's own numbers and variables.
_SHORTEST_ID = 4
_WORD = r"[^\W_]+"
# The fields that hold the spec's words, which the page goes by.
_FROM_THE_SPEC = ("code", "kind", "name")


@cache
def handle_of(key: str) -> str:
    """What stands for a student in addresses and forms, as the key is often their name."""
    return digest(key)[:12]


def alias_of(student: Student) -> str:
    return f"Student {handle_of(student.key)[:6]}"


class Mask:
    """Takes some people's names, ids and addresses out of what is shown of their work."""

    def __init__(self, students: Iterable[Student], files: Iterable[str] = ()) -> None:
        forms = {form for student in students for form in _forms_of(student)}
        longest_first = "|".join(sorted(forms, key=lambda form: (-len(form), form))) or "(?!)"
        self._pattern = re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])")
        # Two files that are named for two partners must stay two.
        self._files: dict[str, str] = {}
        for number, file in enumerate(files, 1):
            masked = self._pattern.sub(HIDDEN, file)
            self._files[file] = f"{number} {masked}" if masked in self._files.values() else masked

    def over(self, value: _Value) -> _Value:
        """A copy of a text, or of a record with all the text in it."""
        masked: _Value = self._masked(value)
        return masked

    def _masked(self, value: Any) -> Any:
        if type(value) is str:
            return self._files.get(value) or self._pattern.sub(HIDDEN, value)
        if hasattr(value, "_fields"):
            fields = (name for name in value._fields if name not in _FROM_THE_SPEC)
            return value._replace(**{name: self._masked(getattr(value, name)) for name in fields})
        if isinstance(value, tuple):
            return tuple(map(self._masked, value))
        if isinstance(value, Mapping):
            return {self._masked(key): self._masked(each) for key, each in value.items()}
        return value


def _forms_of(student: Student) -> Iterable[str]:
    """Patterns for a whole name or id in any case, and for one word of the name as a name.

    So Max Example is hidden, and his calls of `max` are not.
    """
    who = student.who
    words = re.findall(_WORD, who.spoken_name)
    ids = [each for each in student.known_as if len(each) >= _SHORTEST_ID]
    wholes = [re.findall(_WORD, each) for each in ids]
    if len(words) > 1:
        wholes += [words, [words[0], words[-1]], [words[-1], *words[:-1]]]
    for whole in filter(None, wholes):
        yield "(?i:" + r"(?:[^\w\n]|_){0,2}".join(whole) + ")"
    for word in words:
        if len(word) > 1 and not word.isdigit():
            yield from (word, word.capitalize())
