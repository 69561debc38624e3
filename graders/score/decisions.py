"""What people, rather than runs, contribute to a score."""

from typing import NamedTuple

from graders.score.report import Term


class Decisions(NamedTuple):
    # Codes: proposals to charge, codes not to charge, and codes to charge without a finding.
    confirm: frozenset[str] = frozenset()
    waive: frozenset[str] = frozenset()
    add: frozenset[str] = frozenset()
    # Extra credits to award although no case verified them.
    award: frozenset[str] = frozenset()
    comment: str = ""
    # Such as lateness (negative) or a tournament's bonus (positive).
    adjustments: tuple[Term, ...] = ()


NO_DECISIONS = Decisions()
