"""Filling in the teacher's own Canvas export or Moodle worksheet. Only one column changes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from graders.cohort.importing.handin import Platform
from graders.cohort.importing.matching import Directory
from graders.cohort.importing.roster import POINTS_ROW, Roster, column_of, names_people
from graders.cohort.importing.sheets import Record
from graders.cohort.importing.students import Student
from graders.errors import UsageError, suggest
from graders.spec.model import Spec
from graders.text import amount, counted, first_few, listed, squashed

_CANVAS_TOTALS = re.compile(r"(?i)(?:current|final|override) (?:score|points|grade|status)$")
_CANVAS_NUMBER = re.compile(r"\s*\(\d+\)$")
_MOST_NAMED = 12


class Filled(NamedTuple):
    data: bytes
    summary: str
    warnings: list[str]


def grade_column(book: Roster, spec: Spec, wanted: str) -> int:
    """The column that `--column` names, or else the only one that can be meant."""
    sheet = book.sheet
    if not book.platform:
        raise UsageError(
            f"{sheet.path} is neither a Canvas gradebook export nor a Moodle grading worksheet. "
            "Give the file as it was downloaded; for other gradebooks, import grades.csv."
        )
    titles = {
        column: title
        for column, title in enumerate(sheet.header.cells)
        if title and not names_people(title) and not _CANVAS_TOTALS.search(title)
    }
    bare = {column: squashed(_CANVAS_NUMBER.sub("", title)) for column, title in titles.items()}
    if wanted:
        fitting = [n for n in titles if squashed(wanted) in (bare[n], squashed(titles[n]))]
    elif book.platform == Platform.MOODLE:
        fitting = [column for column in titles if bare[column] == "grade"]
    else:
        names = (squashed(spec.name), squashed(spec.title))
        fitting = [column for column in titles if any(name in bare[column] for name in names)]
        fitting = list(titles) if len(titles) == 1 else fitting
    if len(fitting) == 1:
        return fitting[0]
    problem = f"has no one column '{wanted}'" if wanted else "has no one column for these grades"
    raise UsageError(
        f"{sheet.path} {problem}. Name it with --column. {suggest(wanted, titles.values())}"
    )


def fill(
    book: Roster, column: int, points: float, scores: Iterable[tuple[Student, float | None]]
) -> Filled:
    """A student whose row is in doubt is left out, and named."""
    remarks: dict[str, list[str]] = defaultdict(list)
    rows = {row.line: row for row in book.sheet.rows}
    decimal_comma = _has_decimal_commas(book, column)
    values, scales = {}, set()
    for line, (name, score) in _claims(book, scores, remarks).items():
        most = _maximum(book, rows[line], column) or points
        scales.add(most)
        scaled, held = round(score * most / points, 2), rows[line].cell(column)
        if held.upper() == "EX":
            remarks["Excused, so left as it was"].append(name)
            continue
        if book.platform == Platform.MOODLE and scaled > most:
            remarks["Cut to the maximum, since Moodle skips a grade above it"].append(name)
            scaled = most
        if book.platform == Platform.MOODLE and not scaled:
            remarks["Moodle may skip a zero, so check after the upload"].append(name)
        if rows[line].cell(column_of(book.sheet, "gradecanbechanged")).lower() == "no":
            remarks["Locked in Moodle, which will skip the grade"].append(name)
        if held not in ("", "-") and _number(held) != scaled:
            remarks["Another grade was there, and is replaced"].append(name)
        values[line] = amount(scaled).replace(".", "," if decimal_comma else ".")
    title = book.sheet.header.cells[column]
    summary = f"{counted(len(values), 'grade')} in '{title}', for {book.platform}"
    if others := [amount(most) for most in sorted(scales - {points})]:
        summary += f", scaled from {amount(points)} points to its {listed(others, 'or')}"
    warnings = [
        f"Gradebook: {what}: {first_few(names, _MOST_NAMED)}." for what, names in remarks.items()
    ]
    return Filled(book.sheet.with_column(column, values), summary, warnings)


def _claims(
    book: Roster, scores: Iterable[tuple[Student, float | None]], remarks: dict[str, list[str]]
) -> dict[int, tuple[str, float]]:
    """By line, the one student whom each row belongs to."""
    directory = Directory(book)
    claims = defaultdict(list)
    for student, score in scores:
        people, doubt = directory.match(student.who)
        if doubt and score is not None:
            what = "Filled in, but check it" if people else "Not filled in"
            remarks[f"{what}. {doubt.rstrip('.')}"].append(student.name)
        for person in people:
            claims[person.line].append((student.name, score))
    sole = {}
    for line, ((name, score), *rivals) in claims.items():
        if rivals:
            remarks["Not filled in, as several submissions fit the one row"].append(name)
        elif score is not None:
            sole[line] = name, score
    return sole


def _maximum_cell(book: Roster, row: Record, column: int) -> str:
    if book.platform == Platform.MOODLE:
        named = column_of(book.sheet, "maximumgrade")
        return row.cell(column + 1 if named is None else named)
    above = takewhile(lambda each: each.line < book.people[0].line, book.sheet.records)
    return next((each.cell(column) for each in above if POINTS_ROW in squashed(each.text)), "")


def _maximum(book: Roster, row: Record, column: int) -> float | None:
    cell = _maximum_cell(book, row, column)
    if (cell or book.platform == Platform.MOODLE) and _number(cell) is None:
        raise UsageError(
            f"{book.sheet.path}: The most that the grade on line {row.line} can be is '{cell}', "
            "which is no plain number. Grade the assignment in points, and download it again."
        )
    return _number(cell)


def _has_decimal_commas(book: Roster, column: int) -> bool:
    rows = book.sheet.rows[:3]
    return any(re.search(r",\d\d?$", _maximum_cell(book, row, column)) for row in rows)


def _number(cell: str) -> float | None:
    """`1,000` could be read two ways, so it is read in neither."""
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[,. ]\d{3})+(?=[.,]))(?:[.,](\d\d?|\d{4,}))?", cell)
    return float(f"{squashed(found[1])}.{found[2] or 0}") if found else None
