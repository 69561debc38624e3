"""The `late:` policy of a spec."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo

from graders.errors import suggest
from graders.spec.model import LatePolicy
from graders.spec.nodes import Node
from graders.spec.rubric import read_cost

LATE_KEYS = ("due", "zone", "cost a day", "cap", "extensions")


def read_late_policy(node: Node, points: float) -> LatePolicy:
    """With a `zone`, every deadline is in that zone, which is how the policy carries it."""
    fields = node.fields(LATE_KEYS, required=("due", "cost a day"))
    zone = _zone(fields["zone"]) if "zone" in fields else None
    due = _moment(fields["due"], zone)
    extensions = fields["extensions"].entries() if "extensions" in fields else {}
    return LatePolicy(
        due=due,
        cost_a_day=read_cost(fields["cost a day"], points),
        cap=read_cost(fields["cap"], points) if "cap" in fields else points,
        extensions={who: _extended(due, entry, zone) for who, entry in extensions.items()},
    )


def _zone(node: Node) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(node.text())
    fix = "Write it like America/New_York or Europe/Berlin."
    raise node.error(
        f"'{node.text()}' is not the name of a time zone.",
        suggest(node.text(), available_timezones(), otherwise=fix),
    )


def _extended(due: datetime, node: Node, zone: tzinfo | None) -> datetime:
    if days := re.fullmatch(r"\+?([0-9]{1,3}) days?", node.text()):
        return due + timedelta(days=int(days[1]))
    return _moment(node, zone)


def _moment(node: Node, zone: tzinfo | None) -> datetime:
    """A deadline. One of 23:59 lasts to the end of that minute."""
    found = re.fullmatch(
        r"([12]\d{3}-\d\d-\d\d)[ T](\d\d:\d\d)(:\d\d)? ?(Z|UTC|[-+]\d\d:\d\d|)", node.text()
    )
    with suppress(ValueError):
        if found and (found[4] or zone):
            offset = "+00:00" if found[4] in ("Z", "UTC") else found[4]
            moment = datetime.fromisoformat(f"{found[1]}T{found[2]}{found[3] or ':59'}{offset}")
            if not offset:
                return moment.replace(tzinfo=zone)
            return moment.astimezone(zone) if zone else moment
    if zone:
        raise node.error(f"'{node.text()}' is not a time.", "Write it like 2027-03-01 23:59.")
    raise node.error(
        f"'{node.text()}' is not a time with its zone.",
        "Write it like 2027-03-01 23:59 -05:00, or add a line such as `zone: America/New_York`.",
    )
