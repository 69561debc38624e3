"""The `late:` policy of a spec."""

import re
from datetime import datetime, timedelta

from graders.spec.model import LatePolicy
from graders.spec.nodes import Node
from graders.spec.rubric import (
    read_cost,
)

LATE_KEYS = ("due", "cost a day", "cap", "extensions")


def read_late_policy(node: Node, points: float) -> LatePolicy:
    fields = node.fields(LATE_KEYS, required=("due", "cost a day"))
    due = _moment(fields["due"])
    extensions = fields["extensions"].entries() if "extensions" in fields else {}
    return LatePolicy(
        due,
        read_cost(fields["cost a day"], points),
        read_cost(fields["cap"], points) if "cap" in fields else points,
        {student: _extended(due, entry) for student, entry in extensions.items()},
    )


def _extended(due: datetime, node: Node) -> datetime:
    if days := re.fullmatch(r"\+?([0-9]{1,3}) days?", node.text()):
        return due + timedelta(days=int(days[1]))
    return _moment(node)


def _moment(node: Node) -> datetime:
    """A deadline of 23:59 lasts to the end of that minute."""
    found = re.fullmatch(
        r"([12]\d{3}-\d\d-\d\d)[ T](\d\d:\d\d)(:\d\d)? ?(Z|UTC|[-+]\d\d:\d\d)", node.text()
    )
    try:
        if found:
            zone = "+00:00" if found[4] in ("Z", "UTC") else found[4]
            return datetime.fromisoformat(f"{found[1]}T{found[2]}{found[3] or ':59'}{zone}")
    except ValueError:
        pass
    raise node.error(
        f"'{node.text()}' is not a time with its zone.", "Write it like 2027-03-01 23:59 -05:00."
    )
