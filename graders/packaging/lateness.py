"""The late policy, applied to Gradescope's `submission_metadata.json`.

Gradescope may change that file's format. Whatever cannot be read costs the student nothing.
"""

import json
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from graders.score.late import late_cost
from graders.score.report import Term
from graders.spec.model import LatePolicy

_UNKNOWN = "The time of handing in could not be read, so nothing was taken for lateness."


def lateness(policy: LatePolicy, metadata_file: Path) -> tuple[Term | None, tuple[str, ...]]:
    """What it costs, and any note. Never by the clock, since staff run old submissions again."""
    try:
        metadata = json.loads(metadata_file.read_bytes())
        users = metadata.get("users") or []
        # A group has the latest of its members' deadlines.
        known_as = [str(user.get(key)) for user in users for key in ("name", "email", "sid")]
        usual = _due(metadata)
        granted = [due for user in users if (due := _due(user)) and usual and due > usual]
        handed_in = _moment(metadata.get("created_at"))
    except (OSError, ValueError, AttributeError, TypeError):
        handed_in = None
    if handed_in is None:
        return None, (_UNKNOWN,)
    deadline = max([policy.due, *granted]).astimezone(policy.due.tzinfo)
    return late_cost(policy._replace(due=deadline), handed_in, known_as), ()


def _due(owner: dict[str, Any]) -> datetime | None:
    """The deadline on Gradescope. As in a spec, 23:59 lasts to the end of that minute."""
    due = _moment((owner.get("assignment") or {}).get("due_date"))
    return due and due.replace(second=59)


def _moment(text: object) -> datetime | None:
    # Python 3.10 reads neither a `Z` nor every length of fraction.
    plain = re.sub(r"\.\d+| (?=Z|[-+])", "", str(text)).replace("Z", "+00:00")
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(plain)).tzinfo:
            return moment
    return None
