"""Scoring the class from its stored runs, and writing all that people read."""

from contextlib import suppress
from typing import NamedTuple

from graders.cohort.changes import Change, changes
from graders.cohort.gradebook import Filled, fill, grade_column
from graders.cohort.marking import Marked, Marker
from graders.cohort.mistakes import Tally
from graders.cohort.roster import Roster
from graders.cohort.rows import marked_row, missing_row
from graders.cohort.store import Store
from graders.cohort.table import as_csv
from graders.files import write_atomically
from graders.report import html_format, text
from graders.report.overview import Grade, Overview, Standings
from graders.score.redact import for_student


class Results(NamedTuple):
    overview: Overview
    # None when there are no earlier grades to compare with.
    changes: list[Change] | None
    gradebook: str = ""


def publish(marker: Marker, book: Roster | None, dry_run: bool = False) -> Results:
    spec, course, store = marker.spec, marker.course, marker.store
    saved = store.saved()
    before = saved.grades if saved else ()
    written = set() if store.unfinished.exists() else {grade.stamp for grade in before}
    if not dry_run:
        write_atomically(store.unfinished, "")
        _remove_pages(
            store, {each.key for each in before} - {each.key for each in marker.handed_in}
        )
    standings = marker.standings()
    places = {row.key: row for row in standings.rows} if standings else {}
    grades, tally = [], Tally()
    for student in course.students:
        if not student.submission:
            grades.append(missing_row(student))
            continue
        marked = _with_place(marker.mark(student, places.get(student.key)), standings)
        tally.add(marked)
        grades.append(grade := marked_row(marked))
        is_current = grade.stamp in written and all(
            each.exists() for each in store.pages(grade.key)
        )
        if not (dry_run or is_current):
            _write_pages(store, marked, grade)

    filled = Filled(b"", "", [])
    if book:
        pairs = zip(course.students, grades, strict=True)
        scores = [(student, grade.score) for student, grade in pairs if student.submission]
        filled = fill(book, grade_column(book, spec, course.column), spec.rubric.points, scores)
    overview = Overview(
        spec.title,
        spec.rubric.points,
        course.platform,
        tuple(grades),
        {code.name: code.means for code in spec.rubric.codes.values()},
        tally.mistakes(),
        standings,
        (*tally.warnings(), *course.warnings, *marker.warnings(), *filled.warnings),
    )
    if not dry_run:
        write_atomically(store.table, as_csv(grades))
        write_atomically(store.index, html_format.class_page(overview))
        if book:
            write_atomically(store.gradebook, filled.data)
        store.save(course, grades)
        store.unfinished.unlink(missing_ok=True)
    return Results(overview, changes(before, grades) if saved else None, filled.summary)


def _with_place(marked: Marked, standings: Standings | None) -> Marked:
    if not (standings and (row := marked.standing)):
        return marked
    place = f"Place {row.place} of {standings.entrants}, by {standings.measures[0]}."
    note = f"Not ranked: {row.unranked}." if row.unranked else place
    return marked._replace(report=marked.report._replace(notes=(note, *marked.report.notes)))


def _write_pages(store: Store, marked: Marked, grade: Grade) -> None:
    as_text, as_page, for_staff = store.pages(grade.key)
    feedback = for_student(marked.report)
    write_atomically(as_text, text.feedback_file(feedback))
    write_atomically(as_page, html_format.page(feedback, name=grade.name))
    write_atomically(for_staff, html_format.page(marked.report, name=grade.name, staff=grade))


def _remove_pages(store: Store, keys: set[str]) -> None:
    for path in (path for key in keys for path in store.pages(key)):
        with suppress(OSError):
            path.unlink()
