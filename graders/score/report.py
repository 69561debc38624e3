"""The `Report`: one score, with all that a renderer needs, so that none computes anything."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from graders.results import CaseResult, Finding, Outcome


class Charge(NamedTuple):
    """A code, with its evidence. It has no findings when a grader added it."""

    code: str
    cost: float
    means: str
    findings: tuple[Finding, ...] = ()
    # For a proposal: the score if a grader confirms it, and the codes that it would replace.
    score_if_confirmed: float | None = None
    replaces: tuple[str, ...] = ()
    # It absorbs the other findings, so a grader should look.
    absorbs: bool = False


class Term(NamedTuple):
    """One step of the score's arithmetic."""

    label: str
    points: float


class Credit(NamedTuple):
    name: str
    points: float
    means: str
    # False when more extra credits were earned than may count.
    counts: bool = True


class Report(NamedTuple):
    """The grade of one submission. Read it by attribute: its fields may grow."""

    assignment: str
    title: str
    submission: str
    points: float
    # None when no grade can be given; `reason` then says why.
    score: float | None
    reason: str = ""
    charges: tuple[Charge, ...] = ()
    proposals: tuple[Charge, ...] = ()
    # Findings that no code covers. Where cases have points, that is all of them.
    other_findings: tuple[Finding, ...] = ()
    credits: tuple[Credit, ...] = ()
    # What is taken from `points`, stopping at 0, and what is then added.
    deductions: tuple[Term, ...] = ()
    additions: tuple[Term, ...] = ()
    waived: tuple[str, ...] = ()
    comment: str = ""
    notes: tuple[str, ...] = ()
    cases: tuple[CaseResult, ...] = ()
    # The cases that cost their points, where cases have points.
    lost_cases: tuple[str, ...] = ()
    by_cases: bool = False
    # Cases that the instructor keeps back, and that did not run.
    withheld: int = 0
    measures: Mapping[str, float] = {}
    sources: Mapping[str, str] = {}
    language: str = ""
    protections: Mapping[str, bool] = {}
    seed: int = 0

    @property
    def status(self) -> str:
        return "ungraded" if self.score is None else "graded"

    @property
    def codes(self) -> list[str]:
        return sorted(charge.code for charge in self.charges)

    @property
    def proposed(self) -> list[str]:
        return sorted(charge.code for charge in self.proposals)

    @property
    def extras(self) -> list[str]:
        return sorted(credit.name for credit in self.credits)

    @property
    def findings(self) -> list[Finding]:
        return [each.finding for each in coded_findings(self)]

    @property
    def passed(self) -> bool:
        """Whether it was graded, with no code charged and no case's points lost."""
        return self.score is not None and not self.charges and not self.lost_cases

    @property
    def inconclusive(self) -> list[CaseResult]:
        return [case for case in self.cases if case.outcome == Outcome.INCONCLUSIVE]

    @property
    def needs_review(self) -> bool:
        """Whether a grader should look before the grade stands."""
        return self.score is None or is_wiped_out(self) or bool(self.proposals or self.inconclusive)


class Coded(NamedTuple):
    finding: Finding
    # Empty for a finding that no code covers.
    code: str
    proposed: bool


def coded_findings(report: Report) -> Iterator[Coded]:
    for charges, proposed in ((report.charges, False), (report.proposals, True)):
        yield from (Coded(f, charge.code, proposed) for charge in charges for f in charge.findings)
    yield from (Coded(finding, "", False) for finding in report.other_findings)


def is_wiped_out(report: Report) -> bool:
    return report.score == 0 or any(charge.absorbs for charge in report.charges)
