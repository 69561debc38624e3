"""Blackboard and Brightspace: each item's name has a time, and earlier attempts come along."""

import re
from collections import defaultdict
from datetime import datetime

from graders.cohort.importing.download import Download
from graders.cohort.importing.handin import Handin, Identity, Platform
from graders.cohort.importing.times import read_time
from graders.errors import UsageError
from graders.text import decode, listed

_BLACKBOARD = re.compile(
    r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<number>\d+-\d+) - (?:(?P<id>\w*\d\w*)(?: - | ))?(?P<name>.+?) ?- "
    r"(?P<time>(?:[A-Za-z]{3,9}\.? \d{1,2}|\d{1,2} [A-Za-z]{3,9}\.?),? \d{4} \d{3,4}\s[AP]M)"
    r"(?: - (?P<file>.+))?"
)
# For each time, the items of that attempt with their own names.
_Attempts = dict[datetime, dict[str, str]]


def read_blackboard(download: Download) -> tuple[list[Handin], set[str]]:
    students: dict[str, _Attempts] = defaultdict(lambda: defaultdict(dict))
    receipts: dict[str, list[str]] = defaultdict(list)
    known = set()
    for found in filter(None, map(_BLACKBOARD.fullmatch, download.items)):
        if time := read_time(found["time"]):
            known.add(found.string)
            attempt = students[found["who"]][time]
            if found["receipt"]:
                receipts[found["who"]].append(found.string)
            else:
                attempt[found.string] = found["file"]
    handins = []
    for prefix, attempts in students.items():
        texts = [_receipt(download, item) for item in receipts[prefix]]
        originals = {saved: own for text in texts for own, saved in _file_pairs(text)}
        for attempt in attempts.values():
            attempt.update({item: originals[item] for item in attempt if item in originals})
        who = _blackboard_student(prefix, texts)
        handins.append(_latest(who.login or prefix, who, attempts))
    return handins, known


def _receipt(download: Download, item: str) -> str:
    try:
        return decode(download.read(item).files.get(item, b""))[0]
    except UsageError:
        return ""


def _file_pairs(receipt: str) -> list[tuple[str, str]]:
    # A student's comment comes before the list, and may imitate it.
    files = receipt.rpartition("\nFiles:")[2]
    pairs = re.findall(r"Original filename: ([^/\\:\n]+)\n\s*Filename: (.+)", files)
    return [(own, saved) for own, saved in pairs if own.strip(". ")]


def _blackboard_student(prefix: str, receipts: list[str]) -> Identity:
    """`prefix` is `title_username`, and either may have underscores of its own."""
    for receipt in receipts:
        named = re.match(r"[^:\n]+: *(.*) \((.+)\) *$", receipt, re.MULTILINE)
        if named and prefix.endswith(f"_{named[2]}"):
            return Identity(named[1], login=named[2])
    login = prefix.partition("_")[2]
    return Identity(login, login=login) if prefix.count("_") == 1 else Identity(prefix)


def read_brightspace(download: Download) -> tuple[list[Handin], set[str]]:
    students: dict[Identity, _Attempts] = defaultdict(lambda: defaultdict(dict))
    known = {"index.html"} & download.items.keys()
    for found in filter(None, map(_BRIGHTSPACE.fullmatch, download.items)):
        if time := read_time(found["time"]):
            known.add(found.string)
            who = Identity(
                name=found["name"],
                id=found["id"] or "",
                number=found["number"],
                platform=Platform.BRIGHTSPACE,
            )
            students[who][time][found.string] = found["file"] or ""
    return [_latest(f"{who.name}_{who.number}", who, each) for who, each in students.items()], known


def _latest(label: str, who: Identity, attempts: _Attempts) -> Handin:
    time = max([each for each, items in attempts.items() if items] or attempts)
    flags = []
    if time != max(attempts):
        flags.append("The last attempt has no files, so the last that has any was graded.")
    earlier = {name for items in attempts.values() for name in items.values()}
    if dropped := sorted(earlier - {"", *attempts[time].values()}):
        flags.append(f"Only earlier attempts have {listed(dropped)}. The last one was graded.")
    return Handin(label=label, students=(who,), items=attempts[time], time=time, flags=tuple(flags))
