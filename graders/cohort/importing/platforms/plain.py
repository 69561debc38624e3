"""No platform: each file or folder is one student's, and is named after them."""

import re
from collections import Counter
from collections.abc import Sequence

from graders.cohort.importing.download import Download
from graders.cohort.importing.handin import Handin, Identity
from graders.intake.names import split_name

_PAPERWORK = re.compile(r"(?i)(roster|gradebook)\.csv|readme(\.md|\.txt)?")


def read(download: Download, items: Sequence[str]) -> list[Handin]:
    items = [item for item in items if download.items[item] or not _PAPERWORK.fullmatch(item)]
    names = {item: item if download.items[item] else split_name(item)[0] for item in items}
    # `game.py` and `game.c` may be two students' work, so they are never put together.
    uses = Counter(names.values())
    return [
        Handin(item, (Identity(name if uses[name] == 1 else item),), {item: item})
        for item, name in names.items()
    ]
