"""From output to the lines that are compared, and the expected lines that hold placeholders."""

import re
from collections.abc import Mapping

from graders.spec.model import Comparison, Placeholder
from graders.text import CONTROL_CODES

_CURSOR_UP = re.compile(r"\x1b\[\d*[AF]")
_CURSOR_DOWN = re.compile(r"\x1b\[(\d?)[BE]")


def plain(output: str) -> str:
    """The text that a reader sees: no colour or cursor codes, bell or emoji style selector."""
    # Pascal's `crt` unit makes a blank line by moving down. One that also moves up is drawing.
    if "\x1b" in output and not _CURSOR_UP.search(output):
        output = _CURSOR_DOWN.sub(lambda found: "\n" * int(found[1] or 1), output)
    return CONTROL_CODES.sub("", output).replace("\a", "").replace("\ufe0f", "")


def split_lines(output: str, ignore: Comparison, prompted: bool) -> list[str]:
    """The output's lines. If input followed, the last is the prompt, which keeps its spaces."""
    text = plain(output) if ignore.colour else output
    if "\r" in text:
        text = re.sub(r"(?m)^\r+|\r+$", "", text).replace("\r", "\n")
    *lines, last = text.split("\n")
    if ignore.line_end_spaces:
        lines = [line.rstrip(" \t") for line in lines]
        last = last if prompted else last.rstrip(" \t")
    lines.append(last)
    while not prompted and ignore.final_blank_lines and lines and not lines[-1]:
        lines.pop()
    return lines


def folded(line: str, ignore: Comparison) -> str:
    line = " ".join(line.split()) if ignore.spacing else line
    return line.casefold() if ignore.case else line


class Slots:
    """A spec's placeholders, and the value that each has taken in one run."""

    def __init__(self, placeholders: Mapping[str, Placeholder], ignore: Comparison) -> None:
        self._placeholders, self._ignore = placeholders, ignore
        names = "|".join(map(re.escape, sorted(placeholders, key=len, reverse=True)))
        self._name = re.compile(f"({names})" if names else "((?!))")
        # A word is one name, or several with nothing between them.
        self._word = re.compile(rf"(?<!\w)((?:{names})+)(?!\w)" if names else "((?!))")
        self._values: dict[str, str] = {}
        self._choices = {
            choice: name for name, each in placeholders.items() for choice in each.choices
        }

    def _pieces(self, expected: str, joined: bool = True) -> list[str]:
        """Literal text and placeholders' names, in turn. `joined` splits a word made of names."""
        first, *rest = self._word.split(expected)
        pieces = [first]
        for word, text in zip(rest[::2], rest[1::2], strict=True):
            names = [word] if word in self._placeholders else self._name.findall(word)
            if "".join(names) == word and (joined or len(names) == 1):
                pieces += [piece for name in names for piece in (name, "")]
                pieces[-1] = text
            else:
                pieces[-1] += word + text
        return pieces

    def matches(self, expected: str, actual: str) -> bool:
        """A word such as XXX, where X is a placeholder, may also be meant as it stands."""
        joined = self._pieces(expected)
        if self._fits(joined, actual):
            return True
        apart = self._pieces(expected, joined=False)
        return apart != joined and self._fits(apart, actual)

    def _fits(self, pieces: list[str], actual: str) -> bool:
        if len(pieces) == 1:
            return folded(pieces[0], self._ignore) == folded(actual, self._ignore)
        if self._matches_as_usual(pieces, actual):
            return True
        groups: dict[str, str] = {}
        pattern = ""
        for index, piece in enumerate(pieces):
            if index % 2 == 0 or piece in self._values:
                pattern += self._literal(self._values[piece] if index % 2 else piece)
            elif piece in groups:
                pattern += f"(?P={groups[piece]})"
            else:
                groups[piece] = f"slot{index}"
                pattern += f"(?P<slot{index}>{self._placeholders[piece].pattern})"
        if self._ignore.spacing:
            pattern = rf"\s*{pattern}\s*"
        found = re.fullmatch(pattern, actual[:5000], re.IGNORECASE if self._ignore.case else 0)
        if found and len(actual) <= 5000:
            self._values.update({name: found[group] for name, group in groups.items()})
            return True
        return False

    def _matches_as_usual(self, pieces: list[str], actual: str) -> bool:
        """Most programs use each placeholder's first choice, and a pattern is slow to compile."""
        unset = [name for name in pieces[1::2] if name not in self._values]
        if not all(self._placeholders[name].choices for name in unset):
            return False
        values = {name: self._placeholders[name].choices[0] for name in unset}
        values |= self._values
        if actual != "".join(values[text] if i % 2 else text for i, text in enumerate(pieces)):
            return False
        self._values = values
        return True

    def _literal(self, text: str) -> str:
        if not self._ignore.spacing:
            return re.escape(text)
        return r"(?:\s+|$|^)".join(map(re.escape, re.split(r"\s+", text)))

    def shown(self, expected: str, actual: str = "") -> str:
        """The expected line as this program should have printed it."""

        def value(name: str) -> str:
            placeholder = self._placeholders[name]
            used = (choice for choice in placeholder.choices if choice in actual)
            return self._values.get(name) or next(used, placeholder.example)

        return "".join(
            value(text) if i % 2 else text for i, text in enumerate(self._pieces(expected))
        )

    def occur_in(self, expected: str) -> bool:
        return self._word.search(expected) is not None

    def without(self, expected: str) -> str:
        return " ".join(self._pieces(expected)[::2])

    def chosen_in_expected(self, expected: str) -> list[str]:
        """The `one of` placeholders in an expected line, in order."""
        return [name for name in self._pieces(expected)[1::2] if self._placeholders[name].choices]

    def chosen_in_actual(self, actual: str) -> list[str]:
        """The placeholders whose choices a line holds, in order, and any other pictures as is."""
        choices = [
            rf"(?<!\w){re.escape(choice)}(?!\w)" if choice.isalnum() else re.escape(choice)
            for choice in sorted(self._choices, key=len, reverse=True)
        ]
        pictures = "[\u25a0-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]"
        found = re.findall("|".join([*choices, pictures]), actual)
        return [self._choices.get(each, each) for each in found]

    def is_name(self, text: str) -> bool:
        return text in self._placeholders
