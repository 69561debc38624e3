"""A submission's report, and a class's overview, each as a page that needs no other file."""

from typing import NamedTuple

from graders.report.html_pages import render_page
from graders.report.overview import Grade, Overview
from graders.results import Place
from graders.score.report import Report, coded_findings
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

    return render_page(
        "report.html",
        report=report,
        name=name,
        staff=staff,
        verbose=verbose,
        listings=listings,
        anchor=anchor,
    )


def class_page(overview: Overview) -> str:
    names = {grade.key: grade.name for grade in overview.grades}
    return render_page("class.html", overview=overview, names=names)


def _listing(report: Report, file: str) -> Listing:
    lines = report.sources[file].removesuffix("\n").split("\n")
    codes: dict[int, dict[str, None]] = {}
    for finding, code, _ in coded_findings(report):
        if finding.place and finding.place.file == file:
            codes.setdefault(finding.place.line, {})[code or "!"] = None
    return Listing(
        file,
        [shorten(line, _LONGEST_LINE) for line in lines[:_MOST_LINES]],
        max(len(lines) - _MOST_LINES, 0),
        {line: " ".join(each) for line, each in codes.items()},
    )
