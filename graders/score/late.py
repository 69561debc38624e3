"""What handing in late costs."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta

from graders.score.report import Term
from graders.spec.model import LatePolicy
from graders.text import counted


def late_cost(policy: LatePolicy, handed_in: datetime, student: Iterable[str]) -> Term | None:
    """`student` is every name, id and address that an extension might go by."""
    known_as = {each.strip().casefold() for each in student}
    extended = [due for who, due in policy.extensions.items() if who.casefold() in known_as]
    overdue = handed_in.replace(microsecond=0) - max([policy.due, *extended])
    days = math.ceil(overdue / timedelta(days=1))
    cost = min(days * policy.cost_a_day, policy.cap)
    return Term(f"{counted(days, 'day')} late", -cost) if cost > 0 else None
