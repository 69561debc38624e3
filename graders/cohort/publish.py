"""Scoring the class from its stored runs, and writing all that people read."""

from contextlib import suppress
from typing import NamedTuple

from graders.cohort.changes import Change, changes
from graders.cohort.gradebook import Filled, fill, grade_column
from graders.cohort.grades import as_csv, missing_row, scored_row
from graders.cohort.importing.roster import Roster
from graders.cohort.mistakes import Tally
from graders.cohort.scoring import ClassScorer, ScoredStudent
from graders.cohort.store import Store
from graders.files import write_atomically
from graders.report import html_format, text
from graders.report.overview import Grade, Overview, Standings
from graders.score.redact import for_student


class Results(NamedTuple):
    overview: Overview
    # None when there are no earlier grades to compare with.
    changes: list[Change] | None
    gradebook: str = ""


def publish(scorer: ClassScorer, book: Roster | None, dry_run: bool = False) -> Results:
    spec, course, store = scorer.spec, scorer.course, scorer.store
    saved = store.saved()
    before = saved.grades if saved else ()
    written = set() if store.unfinished.exists() else {grade.stamp for grade in before}
    if not dry_run:
        write_atomically(store.unfinished, "")
        _remove_pages(
            store, {each.key for each in before} - {each.key for each in scorer.handed_in}
        )
    standings = scorer.standings()
    places = {row.key: row for row in standings.rows} if standings else {}
    grades, tally = [], Tally()
    for student in course.students:
        if not student.submission:
            grades.append(missing_row(student))
            continue
        scored = _with_place(scorer.score(student, places.get(student.key)), standings)
        tally.add(scored)
        grades.append(grade := scored_row(scored))
        is_current = grade.stamp in written and all(
            each.exists() for each in store.pages(grade.key)
        )
        if not (dry_run or is_current):
            _write_pages(store, scored, grade)

    filled = Filled(b"", "", [])
    if book:
        pairs = zip(course.students, grades, strict=True)
        scores = [(student, grade.score) for student, grade in pairs if student.submission]
        filled = fill(book, grade_column(book, spec, course.column), spec.rubric.points, scores)
    overview = Overview(
        title=spec.title,
        points=spec.rubric.points,
        platform=course.platform,
        grades=tuple(grades),
        codes={code.name: code.means for code in spec.rubric.codes.values()},
        mistakes=tally.mistakes(),
        standings=standings,
        warnings=(*tally.warnings(), *course.warnings, *scorer.warnings(), *filled.warnings),
    )
    if not dry_run:
        write_atomically(store.table, as_csv(grades))
        write_atomically(store.index, html_format.class_page(overview))
        if book:
            write_atomically(store.gradebook, filled.data)
        store.save(course, grades)
        store.unfinished.unlink(missing_ok=True)
    return Results(overview, changes(before, grades) if saved else None, filled.summary)


def _with_place(scored: ScoredStudent, standings: Standings | None) -> ScoredStudent:
    if not (standings and (row := scored.standing)):
        return scored
    place = f"Place {row.place} of {standings.entrants}, by {standings.measures[0]}."
    note = f"Not ranked: {row.unranked}." if row.unranked else place
    return scored._replace(report=scored.report._replace(notes=(note, *scored.report.notes)))


def _write_pages(store: Store, scored: ScoredStudent, grade: Grade) -> None:
    as_text, as_page, for_staff = store.pages(grade.key)
    feedback = for_student(scored.report)
    write_atomically(as_text, text.feedback_file(feedback))
    write_atomically(as_page, html_format.page(feedback, name=grade.name))
    write_atomically(for_staff, html_format.page(scored.report, name=grade.name, staff=grade))


def _remove_pages(store: Store, keys: set[str]) -> None:
    for path in (path for key in keys for path in store.pages(key)):
        with suppress(OSError):
            path.unlink()
