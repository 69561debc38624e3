"""Ranking a class by a measure. Ties share the better award, and the next place is skipped."""

from bisect import bisect_left
from collections.abc import Iterable

from graders.cohort.importing.students import Student
from graders.report.overview import Standing, Standings
from graders.score.report import Report
from graders.spec.model import Ranking
from graders.text import listed

# Sums of the same numbers in another order differ in their last digits.
_DIGITS = 9


def standings(ranking: Ranking, scored: Iterable[tuple[Student, Report]]) -> Standings:
    shown = (ranking.measure, *ranking.show, ranking.uncertainty)
    measures = tuple(dict.fromkeys(filter(None, shown)))
    rows, values, entrants = [], {}, {}
    for student, report in scored:
        figures = tuple(map(report.measures.get, measures))
        unranked = _why_unranked(ranking, report)
        rows.append(
            Standing(key=student.key, name=student.name, figures=figures, unranked=unranked)
        )
        if not unranked:
            value = round(report.measures[ranking.measure], _DIGITS)
            values[student.key] = value if ranking.lowest_wins else -value
            # A group is one entrant: it takes one place, and each member gets the award.
            entrants[student.submission] = values[student.key]
    order = sorted(entrants.values())

    def placed(row: Standing) -> Standing:
        if row.unranked:
            return row
        ahead = bisect_left(order, values[row.key])
        bonus = ranking.awards[ahead] if ahead < len(ranking.awards) else 0.0
        return row._replace(place=ahead + 1, bonus=bonus)

    ranked = sorted(map(placed, rows), key=lambda row: (not row.place, row.place))
    return Standings(
        measures=tuple(name.replace("_", " ") for name in measures),
        lowest_wins=ranking.lowest_wins,
        uncertain=bool(ranking.uncertainty),
        entrants=len(order),
        rows=tuple(ranked),
    )


def _why_unranked(ranking: Ranking, report: Report) -> str:
    if report.score is None:
        return "no grade"
    if codes := [code for code in report.codes if code in ranking.unranked]:
        return f"code {listed(codes)}"
    return "" if ranking.measure in report.measures else "not measured"
