"""Looking for texts in output whose other wording is free: `shows` and `never shows`.

A text is found within a line, as whole words and numbers. One that has a line break is a block,
and is found only as whole lines, one after another.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graders.compare.excerpts import excerpt, up_to_step
from graders.compare.lines import Slots, composed, split_lines
from graders.compare.observation import Observation, Symptom
from graders.compare.places import Places
from graders.compare.wording import explain_wording
from graders.results import Finding, Row
from graders.sandbox.recording import Exchange
from graders.spec import kinds
from graders.spec.model import Comparison, Placeholder
from graders.text import shorten

_LINES_SHOWN = 14


class Search(NamedTuple):
    """The texts that must be printed after the last typed line, and those that never may be."""

    shows: tuple[str, ...] = ()
    never_shows: tuple[str, ...] = ()


class _Position(NamedTuple):
    line: int = 0
    column: int = 0


_TOP = _Position()


class _Hit(NamedTuple):
    start: _Position
    end: _Position


class _Output:
    """What was printed between two typed lines."""

    def __init__(self, exchange: Exchange, waits: bool, slots: Slots, ignore: Comparison) -> None:
        self._slots, self._ignore = slots, ignore
        self.origins = exchange.origins
        self.lines = split_lines(exchange.output, ignore, prompted=waits)
        if waits and ignore.prompts:
            self.lines.pop()

    def find(self, text: str, after: _Position = _TOP) -> _Hit | None:
        if "\n" in text:
            return self._find_block(text, after.line + bool(after.column))
        text = composed(text.strip() if self._ignore.spacing else text)
        for index in range(after.line, len(self.lines)):
            start = after.column if index == after.line else 0
            # A space at the end of the text may be one that was taken off the line.
            line = self.lines[index] + " " * self._ignore.line_end_spaces
            if span := self._slots.find(text, line, start):
                return _Hit(_Position(index, span[0]), _Position(index, span[1]))
        return None

    def _find_block(self, text: str, first: int) -> _Hit | None:
        block = [line for line in lines_of(text, self._ignore) if self._counts(line)]
        kept = [i for i in range(first, len(self.lines)) if self._counts(self.lines[i])]
        for start in range(len(kept) - len(block) + 1):
            run = kept[start : start + len(block)]
            if self._slots.match_all(block, [self.lines[index] for index in run]):
                return _Hit(_Position(run[0]), _Position(run[-1] + 1))
        return None

    def _counts(self, line: str) -> bool:
        return bool(line.strip()) or not self._ignore.blank_lines

    def text_of(self, hit: _Hit) -> str:
        if hit.start.line == hit.end.line:
            return self.lines[hit.start.line][hit.start.column : hit.end.column]
        return "\n".join(self.lines[hit.start.line : hit.end.line])


def lines_of(block: str, ignore: Comparison) -> list[str]:
    return split_lines(block, ignore._replace(final_blank_lines=True), prompted=False)


class Searcher:
    """Searches one run, in which each placeholder keeps one value."""

    def __init__(
        self,
        exchanges: Sequence[Exchange],
        waits: bool,
        placeholders: Mapping[str, Placeholder],
        ignore: Comparison,
    ) -> None:
        """`waits` says whether the last exchange too ends at a prompt."""
        self._exchanges, self._waits = exchanges, waits
        self._placeholders, self._ignore = placeholders, ignore
        self._slots = Slots(placeholders, ignore)

    def _output(self, step: int, ignore: Comparison | None = None) -> _Output:
        exchange = self._exchanges[step]
        slots = Slots(self._placeholders, ignore) if ignore else self._slots
        waits = self._waits or exchange.typed is not None
        return _Output(exchange, waits, slots, ignore or self._ignore)

    def missing(
        self, texts: Sequence[str], rows: Sequence[Row], places: Places
    ) -> Iterator[Observation]:
        """The first text that the last exchange lacks. `rows` are the whole run's."""
        output = self._output(-1)
        if self._ignore.order:
            texts = [each for text in texts for each in self._apart(text)]
        # Where the search goes on: for all texts or, if their order is free, for each.
        reached: dict[str, _Position] = {}
        for text in texts:
            key = text if self._ignore.order else ""
            if hit := output.find(text, reached.get(key, _TOP)):
                reached[key] = hit.end
            else:
                yield self._absence(text, texts, output, rows, places)
                return

    def _apart(self, text: str) -> list[str]:
        if "\n" not in text:
            return [text]
        return [f"{line}\n" for line in lines_of(text, self._ignore) if line.strip()]

    def _absence(
        self, text: str, texts: Sequence[str], output: _Output, rows: Sequence[Row], places: Places
    ) -> Observation:
        wanted = self._slots.shown("\n".join(lines_of(text, self._ignore)))
        kind, why, line = self._why_absent(text, wanted, texts.count(text) > 1, output)
        if line is None and len(said := [i for i, t in enumerate(output.lines) if t.strip()]) == 1:
            line = said[0]
        place = places.at(output.origins.get(line)) if line is not None else None
        subject = "After the last input, the program" if self._exchanges[1:] else "The program"
        what = "these lines" if "\n" in wanted else _quoted(wanted)
        if "\n" in text and "\n" not in wanted:
            what += " as a line of its own"
        absent = [Row(each, None, differs=True) for each in wanted.split("\n")]
        printed = [Row(row.actual, row.actual, row.typed) for row in rows if row.actual is not None]
        if printed and not printed[-1].actual and printed[-1].typed is None:
            printed.pop()
        marked = range(len(printed), len(printed) + len(absent))
        finding = Finding(
            kind=kind,
            summary=f"{subject} should show {what}. {why}".strip(),
            place=place,
            dialogue=excerpt([*printed, *absent], marked, _LINES_SHOWN),
            expected=shorten(wanted),
        )
        words = " ".join(re.findall(r"[^\W\d]+", text))
        cause = f"{place.file}:{place.line}" if place else f"shows {words}"
        return Observation(finding, Symptom.LINE_DIFFERS, cause=cause)

    def _why_absent(
        self, text: str, wanted: str, is_repeated: bool, output: _Output
    ) -> tuple[str, str, int | None]:
        """The finding's kind, a sentence on what is there instead, and the line that has that."""
        if hit := self._output(-1, self._ignore).find(text):
            why = "It does, but too few times." if is_repeated else "It does, but too early."
            if self._slots.occur_in(text) and not output.find(text):
                why = f"It shows {_quoted(output.text_of(hit))}."
            return kinds.WRONG_OUTPUT, why, hit.start.line
        # In a drawing, spaces are the result.
        has_words = any(map(str.isalnum, wanted))
        loosely = self._ignore._replace(case=True, spacing=has_words, blank_lines=has_words)
        if hit := self._output(-1, loosely).find(text):
            return kinds.WORDING, explain_wording(wanted, output.text_of(hit)), hit.start.line
        if "\n" not in text:
            for index, line in enumerate(output.lines):
                start = line.find(wanted, 0, 2000)
                if start >= 0:
                    before, after = line[:start], line[start + len(wanted) :]
                    whole = (
                        re.split(r"[^\w.-]", before)[-1] + wanted + re.split(r"[^\w.]", after)[0]
                    )
                    why = f"As part of {_quoted(whole.rstrip('.'))} it does not count."
                    return kinds.WRONG_OUTPUT, why, index
        steps = range(len(self._exchanges) - 1)
        if any(self._output(step, self._ignore).find(text) for step in steps):
            return kinds.WRONG_OUTPUT, "It shows that only before then.", None
        return kinds.WRONG_OUTPUT, "", None

    def forbidden(
        self, texts: Sequence[str], rows: Sequence[Row], places: Places
    ) -> Iterator[Observation]:
        """The first of the texts that is printed, anywhere in the run."""
        for step in range(len(self._exchanges) if texts else 0):
            output = self._output(step)
            for text in texts:
                if not (hit := output.find(text)):
                    continue
                found, line = output.text_of(hit), output.lines[hit.start.line]
                place = places.at(output.origins.get(hit.start.line)) or places.holding(line)
                finding = Finding(
                    kind=kinds.WRONG_OUTPUT,
                    summary=f"The program shows {_quoted(found)}, which it must not in this case.",
                    place=place,
                    dialogue=_up_to_line(rows, step, line),
                    actual=shorten(line),
                )
                yield Observation(finding, Symptom.LINE_DIFFERS, cause=f"never shows {text}")
                return


def _up_to_line(rows: Sequence[Row], step: int, line: str) -> tuple[Row, ...]:
    typed = [-1, *(index for index, row in enumerate(rows) if row.typed is not None)]
    for index in range(typed[step] + 1, len(rows)):
        if rows[index].actual == line:
            marked = [*rows[:index], Row(None, line, differs=True)]
            return excerpt(marked, range(index, index + 1), _LINES_SHOWN)
    return up_to_step(rows, step)


def _quoted(text: str) -> str:
    return f"'{shorten(text, 60)}'"
