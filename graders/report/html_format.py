"""One submission's report as a page that needs no other file."""

from typing import NamedTuple

from graders.judge.finding import FAILED, Place
from graders.report.html_overview import Grade
from graders.report.html_pages import render_page
from graders.score.report import Report
from graders.text import shorten

_MOST_LINES = 3000
_LONGEST_LINE = 2000


class Listing(NamedTuple):
    name: str
    lines: list[str]
    left_out: int
    # For each line that a finding points at, the codes that it is evidence for.
    marks: dict[int, str]


def render(report: Report, verbose: bool = False) -> str:
    return page(report, verbose=verbose)


def page(report: Report, name: str = "", staff: Grade | None = None, verbose: bool = False) -> str:
    """With `staff`, the page also has what only graders may see, and leads to the class's."""
    listings = [_listing(report, file) for file in report.sources]

    def anchor(place: Place) -> str:
        for number, listing in enumerate(listings):
            if listing.name == place.file and place.line <= len(listing.lines):
                return f"file{number}-{place.line}"
        return ""

    missed = {case.extra: case for case in reversed(report.cases) if case.outcome == FAILED}
    return render_page(
        "report.html",
        report=report,
        name=name,
        staff=staff,
        verbose=verbose,
        listings=listings,
        anchor=anchor,
        missed_extras=[missed[extra] for extra in sorted(missed.keys() - {"", *report.extras})],
    )


def _listing(report: Report, file: str) -> Listing:
    lines = report.sources[file].removesuffix("\n").split("\n")
    groups = [(charge.code, charge.findings) for charge in report.charges + report.proposals]
    codes: dict[int, dict[str, None]] = {}
    for code, findings in (*groups, ("!", report.other_findings)):
        for place in (each.place for each in findings):
            if place and place.file == file:
                codes.setdefault(place.line, {})[code] = None
    return Listing(
        file,
        [shorten(line, _LONGEST_LINE) for line in lines[:_MOST_LINES]],
        max(len(lines) - _MOST_LINES, 0),
        {line: " ".join(each) for line, each in codes.items()},
    )
