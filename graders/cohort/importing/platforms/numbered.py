"""Canvas and Moodle: each item's name has the student and a number, and there is one attempt."""

import re
from collections import defaultdict

from graders.cohort.importing.download import Download
from graders.cohort.importing.handin import Handin, Identity, Platform

_CANVAS = (
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<number>[A-Za-z0-9]{5})_\d+_(?P<file>.+)"),
    re.compile(
        r"(?P<name>[^\sA-Z]*?)_(?P<late>LATE_|late_)?(?P<number>\d+)_"
        r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
    ),
)
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
_Matches = dict[Identity, list[re.Match[str]]]


def read_canvas(download: Download) -> tuple[list[Handin], set[str]]:
    students: _Matches = defaultdict(list)
    for item, is_folder in download.items.items():
        found = _CANVAS[0].fullmatch(item) or _CANVAS[1].fullmatch(item)
        if found and not is_folder:
            students[
                Identity(found["name"], number=found["number"], platform=Platform.CANVAS)
            ].append(found)
    # `ann_2026_10_game.py` and `bo_2026_10_game.py` only look like Canvas's: no two share a number.
    if len({who.number for who in students}) * 2 <= len(students):
        return [], set()
    handins = [
        _handin(who, matches)._replace(
            marked_late=any(each["late"] for each in matches),
            file_prefix=_canvas_prefix(matches),
        )
        for who, matches in students.items()
    ]
    return handins, _items(students)


def _canvas_prefix(matches: list[re.Match[str]]) -> str:
    """Canvas needs the user's and an attachment's number. A text entry has no attachment."""
    uploads = (each for each in matches if each.start("file") > each.end("number") + 1)
    return next((each.string[: each.start("file")] for each in uploads), "")


def read_moodle(download: Download) -> tuple[list[Handin], set[str]]:
    students: _Matches = defaultdict(list)
    for found in filter(None, map(_MOODLE.fullmatch, download.items)):
        students[
            Identity(found["name"], number=found["number"] or "", platform=Platform.MOODLE)
        ].append(found)
    # Online text is a remark to the teacher, unless it is all that there is.
    handins = []
    for who, matches in students.items():
        handin = _handin(who, [each for each in matches if each["kind"] == "file"] or matches)
        # Moodle's import takes whatever follows the first underscore for the number.
        name = " ".join(who.name.replace("_", " ").split())
        prefix = f"{name}_{who.number}_assignsubmission_file_"
        handins.append(handin._replace(file_prefix=prefix if who.number else ""))
    return handins, _items(students)


def _handin(who: Identity, matches: list[re.Match[str]]) -> Handin:
    label = "_".join(filter(None, [who.name, who.number]))
    return Handin(label, (who,), {each.string: each["file"] or each.string for each in matches})


def _items(students: _Matches) -> set[str]:
    return {each.string for matches in students.values() for each in matches}
