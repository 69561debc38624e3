"""The report for a GitHub Actions log: the text, then annotations on the student's lines."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from textwrap import dedent

from graders.intake.names import ARCHIVE_SUFFIXES
from graders.report import phrases, text
from graders.report.github_log import defused, fenced
from graders.report.platform_text import block, code_meaning, evidence, headline
from graders.results import Finding, Place
from graders.score.report import Charge, Report
from graders.text import printable, shorten

# GitHub drops a step's annotations after the tenth of a level, and cuts each at 4,096 characters.
_MOST_A_LEVEL = 10
_MOST_CHARACTERS = 4000


def render(report: Report, verbose: bool = False) -> str:
    return fenced(text.render(report, verbose)) + "".join(_annotations(report))


def _annotations(report: Report) -> Iterator[str]:
    if report.score is None:
        yield _command("error", report.reason, title="No grade")
        return
    errors, warnings = _titled(report.charges), _titled(report.proposals)
    others = errors if report.lost_cases else warnings
    others += [(shorten(finding.summary), finding) for finding in report.other_findings]
    for level, findings in (("error", errors), ("warning", warnings)):
        for title, finding in findings[:_MOST_A_LEVEL]:
            message = dedent(block(evidence([finding])))
            yield _command(level, message, **_position(report, finding.place), title=title)
    yield _command("notice", f"{headline(report)}. {phrases.tally(report)}", title=report.title)


def _titled(charges: Sequence[Charge]) -> list[tuple[str, Finding]]:
    """Each code's first finding before any code's second, so that no code goes unseen."""
    groups = [
        [(f"{each.code}: {code_meaning(each)}", found) for found in each.findings]
        for each in charges
    ]
    return list(filter(None, chain.from_iterable(zip_longest(*groups))))


def _position(report: Report, place: Place | None) -> dict[str, str]:
    """Where the line is in the repository. One that is inside an archive is nowhere."""
    submitted = Path(report.submission)
    is_archive = submitted.name.lower().endswith(ARCHIVE_SUFFIXES) and not submitted.is_dir()
    if place is None or is_archive:
        return {}
    file = ((submitted if submitted.is_dir() else submitted.parent) / place.file).resolve()
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    if file.is_relative_to(workspace):
        # A workflow may check the repository out into a folder of the workspace.
        inside = [folder for folder in reversed(file.parents) if folder.is_relative_to(workspace)]
        file = file.relative_to(next((f for f in inside if (f / ".git").exists()), workspace))
    if place.cell:  # A notebook's lines on GitHub are those of its JSON.
        return {"file": file.as_posix()}
    column = {"col": str(place.column)} if place.column else {}
    return {"file": file.as_posix(), "line": str(place.line), **column}


def _command(level: str, message: str, **properties: str) -> str:
    settings = ",".join(
        f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {settings}::{_escaped(shorten(message, _MOST_CHARACTERS))}\n"


def _escaped(value: str) -> str:
    return defused(printable(value)).replace("%", "%25").replace("\n", "%0A")
