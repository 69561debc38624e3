"""The report as Gradescope's `results.json`."""

import json
from collections.abc import Iterator, Mapping

from graders.report.platform_items import Item, items
from graders.report.platform_text import headline, overview
from graders.results import Outcome
from graders.score.report import Report
from graders.spec.model import Ranking
from graders.text import printable

VISIBLE, HIDDEN = "visible", "hidden"
VISIBILITIES = (VISIBLE, "after_due_date", "after_published", HIDDEN)
# Gradescope takes no result without a score.
_NOT_A_GRADE = "The 0 shown is not a grade. Hand the work in again, or tell the course staff."


def render(report: Report, verbose: bool = False) -> str:
    return dumps(as_object(report, verbose))


def dumps(results: Mapping[str, object]) -> str:
    return json.dumps(results, indent=2, allow_nan=False) + "\n"


def as_object(
    report: Report,
    verbose: bool = False,
    visibility: str = VISIBLE,
    ranking: Ranking | None = None,
    more_tests: tuple[Mapping[str, object], ...] = (),
) -> dict[str, object]:
    # `visibility` governs only the tests, so nothing of a score may stand in `output`.
    output = f"No grade: {report.reason}\n{_NOT_A_GRADE}" if report.score is None else report.title
    return {
        "score": report.score or 0,
        "output": printable(output),
        # The default would read `<module>` as HTML.
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "visibility": visibility,
        "stdout_visibility": HIDDEN,
        "tests": [*_tests(report, verbose), *more_tests],
        "leaderboard": _leaderboard(report, ranking) if ranking else [],
        "extra_data": {
            "status": report.status,
            "codes": report.codes,
            "proposed": report.proposed,
            "extras": report.extras,
            "needs_review": report.needs_review,
        },
    }


def as_test(item: Item) -> dict[str, object]:
    """Unscored, since Gradescope does not say that a negative score is subtracted."""
    status = {"status": item.outcome} if item.outcome in (Outcome.PASSED, Outcome.FAILED) else {}
    return {"name": item.title, **status, "output": item.text, "tags": [item.group]}


def _tests(report: Report, verbose: bool) -> Iterator[dict[str, object]]:
    if report.score is None:
        return
    yield {
        "name": headline(report),
        "score": report.score,
        "max_score": report.points,
        "status": "passed" if report.passed else "failed",
        "output": overview(report),
    }
    yield from map(as_test, items(report, verbose))


def _leaderboard(report: Report, ranking: Ranking) -> list[dict[str, object]]:
    unranked = report.score is None or set(report.codes) & set(ranking.unranked)
    if unranked or ranking.measure not in report.measures:
        return []
    return [
        {
            "name": name.replace("_", " "),
            "value": round(report.measures[name], 4),
            "order": "asc" if ranking.lowest_wins else "desc",
        }
        for name in dict.fromkeys((ranking.measure, *ranking.show))
        if name in report.measures
    ]
