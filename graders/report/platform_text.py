"""Parts of a report as plain text, short enough for any platform to show."""

from collections.abc import Iterable, Iterator

from graders.report import phrases
from graders.report.evidence import finding_lines
from graders.report.layout import Line, as_plain, paragraph
from graders.report.text import remarks
from graders.results import Finding
from graders.score.report import Charge, Report
from graders.text import amount, printable, shorten

# Platforms refuse or cut large results, each at its own size.
_MOST_CHARACTERS = 8000


def headline(report: Report) -> str:
    if report.score is None:
        return f"No grade: {one_line(report.reason)}"
    groups = (("Codes", report.codes), ("Proposed", report.proposed))
    told = [f"{label}: {' '.join(codes)}" for label, codes in groups if codes]
    return ". ".join([f"Score: {phrases.score_line(report)}", *told])


def overview(report: Report) -> str:
    """All that belongs to no one code or case: the arithmetic, extra credit and notes."""
    sentences = filter(None, [phrases.arithmetic(report), phrases.tally(report)])
    return block([*(line for each in sentences for line in paragraph(each)), *remarks(report)])


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def block(lines: Iterable[Line]) -> str:
    return shorten(as_plain(lines).strip("\n"), _MOST_CHARACTERS)


def evidence(findings: Iterable[Finding]) -> Iterator[Line]:
    for finding in findings:
        yield from finding_lines(finding)
        yield []


def code_meaning(charge: Charge) -> str:
    charged = charge.score_if_confirmed is None
    cost = f"-{amount(charge.cost)}" if charged else "proposed, no cost yet"
    return f"{one_line(charge.means)} ({cost})"


def facts(report: Report) -> dict[str, str]:
    """The result as a script reads it, one line a value."""
    return {
        "status": report.status,
        "score": "" if report.score is None else amount(report.score),
        "points": amount(report.points),
        "codes": " ".join(report.codes),
        "proposed": " ".join(report.proposed),
    }
