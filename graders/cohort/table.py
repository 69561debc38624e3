"""`grades.csv`: a row for each student, in which no text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable

from graders.report.overview import Grade
from graders.text import amount, printable

# A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes say.
_FORMULA = re.compile(r"""(^|;)(?=[ "]*[-=+@\uff0b\uff0d\uff1d\uff20])""")
COLUMNS = (
    "student",
    "id",
    "email",
    "score",
    "codes",
    "proposed",
    "extras",
    "bonus",
    "place",
    "late",
    "status",
    "reason",
    "review",
    "flags",
    "comment",
    "submitted",
    "submission",
    "key",
    "content",
)


def as_csv(grades: Iterable[Grade]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([_inert(_cell(grade, column)) for column in COLUMNS] for grade in grades)
    return text.getvalue()


def _cell(grade: Grade, column: str) -> str:
    value = grade.name if column == "student" else getattr(grade, column)
    if isinstance(value, tuple):
        return (", " if column == "review" else " ").join(value)
    if isinstance(value, int | float):
        return amount(value)
    return value or ""


def _inert(text: str) -> str:
    return _FORMULA.sub(r"\1'", " ".join(printable(text).split()))
