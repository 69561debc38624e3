"""Feedback in the forms that a platform takes back: `feedback.zip`, and Moodle's comment column."""

import html
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graders.cohort.importing.handin import Platform
from graders.cohort.importing.students import Student
from graders.cohort.store import Store
from graders.files import read_bytes
from graders.report import phrases
from graders.score.report import Report
from graders.text import printable

# How each of our comments starts, by which it is told from one that a teacher typed.
COMMENT_START = "Score: "


class FeedbackFiles(NamedTuple):
    """What goes into `feedback.zip`: each name in it, with the page that it holds."""

    pages: dict[str, Path]
    warnings: list[str]


def feedback_files(
    store: Store, platform: Platform, feedback: Iterable[tuple[Student, str]]
) -> FeedbackFiles:
    """`feedback` has each student who handed in, with a digest of the report that they get.

    Canvas and Moodle find a file's student from the start of its name, which must be as in their
    download. They give a group's file to every member.
    """
    if platform not in (Platform.CANVAS, Platform.MOODLE):
        pages = {f"{each.key}.html": store.pages(each.key).html for each, _ in feedback}
        return FeedbackFiles(pages=pages, warnings=[])
    groups: dict[str, list[tuple[Student, str]]] = defaultdict(list)
    for student, report in feedback:
        groups[student.file_prefix].append((student, report))
    left_out = {f"{platform} could not tell whose it is": groups.pop("", [])}
    pages = {}
    for prefix, members in groups.items():
        first = store.pages(members[0][0].key)
        if len(members) == 1:
            pages[f"{prefix}feedback.html"] = first.html
        elif len({report for _, report in members}) == 1:
            pages[f"{prefix}feedback.txt"] = first.text  # The page bears one member's name.
        else:
            left_out.setdefault("it differs within their group", []).extend(members)
    warnings = [
        f"feedback.zip leaves out some feedback, as {why}. Send it from reports/ to: "
        f"{'; '.join(student.name for student, _ in members)}."
        for why, members in left_out.items()
        if members
    ]
    return FeedbackFiles(pages=pages, warnings=warnings)


def zip_has_stamp(path: Path, stamp: str) -> bool:
    """Whether the zip was made by `zipped` with this stamp, and so need not be made again."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == stamp.encode()
    return False


def zipped(pages: Mapping[str, Path], stamp: str) -> bytes:
    """The same pages always give the same bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = stamp.encode()
        for name, path in pages.items():
            member = zipfile.ZipInfo(printable(name))
            member.external_attr = 0o644 << 16
            archive.writestr(member, read_bytes(path), zipfile.ZIP_DEFLATED)
    return data.getvalue()


def worksheet_comment(report: Report) -> str:
    """A student's report in a few sentences. Moodle may show it as HTML, so it is escaped."""
    return html.escape(printable("\n".join(filter(None, _sentences(report)))), quote=False)


def _sentences(report: Report) -> Iterator[str]:
    yield COMMENT_START + phrases.score_line(report)
    yield phrases.arithmetic(report)
    yield from (f"{charge.code}: {charge.means}" for charge in report.charges)
    if report.lost_cases:
        yield f"Cases that lost their points: {', '.join(report.lost_cases)}"
    yield from (f"{mark.name}: {phrases.mark_line(mark)}" for mark in report.marks)
    yield report.comment
    yield from (f"{phrases.where(each.place)}: {each.text}" for each in report.line_comments)
