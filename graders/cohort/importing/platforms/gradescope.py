"""Gradescope: folders are numbered, and `submission_metadata.yml` says whose they are."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

import yaml

from graders.cohort.importing.download import Download
from graders.cohort.importing.handin import Handin, Identity
from graders.cohort.importing.times import read_time
from graders.intake.archive import damage_reported

_METADATA, _OTHER_METADATA = "submission_metadata.yml", "submission_metadata.csv"
_SUBMISSION = re.compile(rb"""['"]?([^\s'"#-].*?)['"]?:(?: [&!]\S+)*\s*""")
_WANTED = (b"  :submitters:", b"  :created_at:")


class _Loader(yaml.BaseLoader):
    """Keeps every value as text, so that an id keeps its zeros. Ruby's tags are ignored."""


_Loader.add_constructor(
    "!binary", lambda _, node: base64.b64decode(node.value).decode(errors="replace")
)


def read(download: Download) -> tuple[list[Handin], set[str]]:
    if not {_METADATA, _OTHER_METADATA} & download.items.keys():
        return [], set()
    entries = {}
    if download.items.get(_METADATA) is False:
        with download.open(_METADATA) as lines, damage_reported(_METADATA):
            entries = _entries(lines)
    items = (download.items.keys() | entries.keys()) - {_METADATA, _OTHER_METADATA}
    handins = [
        _handin(item, entries.get(item, b""), item in download.items) for item in sorted(items)
    ]
    return _only_the_latest(handins), set(download.items)


def _entries(lines: Iterable[bytes]) -> dict[str, bytes]:
    """The lines that we need of each entry.

    The rest is every past result, which can run to hundreds of megabytes and need not be YAML.
    """
    entries: dict[str, bytes] = {}
    name, wanted = "", False
    for line in lines:
        if found := _SUBMISSION.fullmatch(line):
            name, wanted = found[1].decode(errors="replace"), False
            entries[name] = b""
        elif re.match(rb"\S|  [^\s-]", line):
            wanted = line.startswith(_WANTED)
        if wanted and name:
            entries[name] += line
    return entries


def _handin(item: str, entry: bytes, present: bool) -> Handin:
    items = {item: item} if present else {}
    with suppress(yaml.YAMLError, LookupError, TypeError, AttributeError, ValueError):
        fields = yaml.load(entry, _Loader)
        students = tuple(
            Identity(*(each.get(key, "").strip() for key in (":name", ":sid", ":email")))
            for each in fields[":submitters"]
        )
        if students and all(map(any, students)):
            return Handin(item, students, items, read_time(fields.get(":created_at", "")))
    flag = f"{_METADATA} does not say whose work this is."
    return Handin(item, (Identity(item),), items, flags=(flag,))


def _only_the_latest(handins: list[Handin]) -> list[Handin]:
    """Without a time for each, all of a student's submissions stay, for a grader to choose."""
    times = defaultdict(list)
    for handin in handins:
        for who in handin.students:
            times[who].append(handin.time.timestamp() if handin.time else 0)

    def stands(handin: Handin, who: Identity) -> bool:
        is_known = handin.time and (who.email or who.id) and all(times[who])
        return not (is_known and handin.time and handin.time.timestamp() < max(times[who]))

    kept = (
        each._replace(students=tuple(who for who in each.students if stands(each, who)))
        for each in handins
    )
    return [each for each in kept if each.students]
