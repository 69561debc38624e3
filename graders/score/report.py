"""The `Report`: one score, with all that a renderer needs, so that none computes anything."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from graders.results import CaseResult, Finding, Outcome
from graders.spec import kinds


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
    # Findings that no code charges: those that cost a case its points, and those that are free.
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
    # Whether cases earn points.
    by_cases: bool = False
    # Cases that the instructor keeps back, and that did not run.
    withheld: int = 0
    measures: Mapping[str, float] = {}
    sources: Mapping[str, str] = {}
    language: str = ""
    protections: Mapping[str, bool] = {}
    seed: int = 0
    has_codes: bool = True
    hidden_measures: tuple[str, ...] = ()
    # Cases that were not run, and that could now change the score, as after a waiver.
    awaited: tuple[str, ...] = ()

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
        is_open = self.proposals or self.inconclusive or self.awaited
        return self.score is None or is_wiped_out(self) or bool(is_open)


class Coded(NamedTuple):
    finding: Finding
    # Empty for a finding that no code covers.
    code: str
    proposed: bool


def coded_findings(report: Report) -> Iterator[Coded]:
    for charges, proposed in ((report.charges, False), (report.proposals, True)):
        yield from (Coded(f, charge.code, proposed) for charge in charges for f in charge.findings)
    yield from (Coded(finding, "", False) for finding in report.other_findings)


def costs_cases(finding: Finding, lost: Collection[str]) -> bool:
    """Whether it is why one of these cases lost its points. One in no case may stop them all."""
    if finding.cases:
        return any(name in lost for name in finding.cases)
    return bool(lost) and (finding.kind in kinds.BREAKDOWNS or finding.kind == kinds.NOTHING_WORKS)


def is_costly(report: Report, case: CaseResult) -> bool:
    """Whether the case's failing cost anything, by its own points or through a code."""
    if case.name in report.lost_cases:
        return True
    if case.outcome is not Outcome.FAILED or case.extra or not report.charges:
        return False
    charged = any(case.name in each.cases for c in report.charges for each in c.findings)
    # A failure that has no finding of its own was absorbed, or is another finding's effect.
    return charged or not any(case.name in each.cases for each in report.findings)


def is_wiped_out(report: Report) -> bool:
    return report.score == 0 or any(charge.absorbs for charge in report.charges)
