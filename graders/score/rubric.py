"""Scoring. The result does not depend on the order of the findings."""

from collections.abc import Collection, Sequence

from graders.results import Assessment, CaseResult, Finding, Outcome
from graders.score.decisions import NO_DECISIONS, Decisions
from graders.score.report import Charge, Credit, Report, Term
from graders.spec import kinds
from graders.spec.model import Code, Rubric, Spec
from graders.text import counted


def score(spec: Spec, assessment: Assessment, decisions: Decisions = NO_DECISIONS) -> Report:
    report = _scored(spec, assessment, decisions)
    proposals = []
    for proposal in report.proposals:
        confirmed = decisions._replace(confirm=decisions.confirm | {proposal.code})
        then = _scored(spec, assessment, confirmed)
        replaced = tuple(code for code in report.codes if code not in then.codes)
        proposals.append(proposal._replace(score_if_confirmed=then.score, replaces=replaced))
    return report._replace(proposals=tuple(proposals))


def _scored(spec: Spec, assessment: Assessment, decisions: Decisions) -> Report:
    rubric = spec.rubric
    report = Report(
        spec.name,
        spec.title,
        assessment.label,
        round(rubric.points, 2),
        None,
        assessment.ungraded,
        comment=decisions.comment,
        notes=assessment.notes,
        cases=assessment.cases,
        by_cases=not rubric.codes,
        withheld=spec.withheld,
        measures=assessment.measures,
        sources=assessment.sources,
        language=assessment.language,
        protections=assessment.protections,
        seed=assessment.seed,
    )
    if assessment.ungraded:
        return report
    charges, proposals = _charges(rubric, assessment.findings, decisions)
    absorbed = any(charge.absorbs for charge in charges)
    others = [each for each in assessment.findings if not (absorbed or rubric.covers(each.kind))]
    lost = [] if rubric.codes else [case for case in assessment.cases if _loses_points(case)]
    credits = _credits(rubric, assessment.cases, decisions.award)
    deductions = [Term(charge.code, charge.cost) for charge in sorted(charges)]
    if lost:
        worth = sum(case.points for case in assessment.cases if not case.extra)
        share = sum(case.points for case in lost) / worth
        deductions.append(Term(counted(len(lost), "case"), rubric.points * share))
    deductions += [Term(label, -points) for label, points in decisions.adjustments if points < 0]
    additions = [Term(f"extra {each.name}", each.points) for each in credits if each.counts]
    additions += [term for term in decisions.adjustments if term.points > 0]
    earned = max(0.0, rubric.points - sum(term.points for term in deductions))
    unwaived, also_proposed = _charges(rubric, assessment.findings, NO_DECISIONS)
    return report._replace(
        score=round(earned + sum(term.points for term in additions), 2),
        charges=tuple(charges),
        proposals=tuple(proposals),
        other_findings=_each_place_once(others),
        credits=tuple(credits),
        deductions=tuple(deductions),
        additions=tuple(additions),
        waived=tuple(sorted(decisions.waive & {each.code for each in unwaived + also_proposed})),
        lost_cases=tuple(case.name for case in lost),
    )


def _each_place_once(findings: Sequence[Finding]) -> tuple[Finding, ...]:
    """One line may stop both a function and the program. Only codes need to tell those apart."""
    told: dict[object, Finding] = {}
    for index, finding in enumerate(findings):
        is_stop = finding.kind in kinds.BREAKDOWNS and finding.place and finding.cases
        key = (finding.summary, finding.place, finding.hidden) if is_stop else index
        earlier = told.get(key)
        told[key] = earlier._replace(cases=earlier.cases + finding.cases) if earlier else finding
    return tuple(told.values())


def _loses_points(case: CaseResult) -> bool:
    return bool(case.points) and not case.extra and (case.outcome == Outcome.FAILED or case.blocked)


def _charges(
    rubric: Rubric, findings: Sequence[Finding], decisions: Decisions
) -> tuple[list[Charge], list[Charge]]:
    """The codes that are charged, and those that are proposed."""
    codes = [code for code in rubric.codes.values() if code.name not in decisions.waive]
    accepted = decisions.confirm | decisions.add

    def charged_for(code: Code) -> list[Finding]:
        kinds = code.charges + (code.proposes if code.name in accepted else ())
        return [finding for finding in findings if finding.kind in kinds]

    def standing(code: Code, own: list[Finding]) -> tuple[Finding, ...]:
        """Supersession is per finding, so a slip in one place cancels nothing in another."""
        rivals = [
            each for other in codes if code.name in other.supersedes for each in charged_for(other)
        ]
        covered = {part for rival in rivals for part in rival.covers or (rival.part,) if part}
        return tuple(finding for finding in own if finding.part not in covered)

    charges, proposals = [], []
    for code in codes:
        charge = Charge(code.name, code.cost, code.means, absorbs=code.absorbs)
        if (evidence := standing(code, charged_for(code))) or code.name in decisions.add:
            charges.append(charge._replace(findings=evidence))
        elif evidence := standing(code, [each for each in findings if each.kind in code.proposes]):
            proposals.append(charge._replace(findings=evidence))
    if absorbing := next((charge for charge in charges if charge.absorbs), None):
        charges = [
            each
            for each in charges
            if each is absorbing or rubric.codes[each.code].always or each.code in decisions.add
        ]
        proposals = [each for each in proposals if rubric.codes[each.code].always]
    # What must be mended first is told first.
    order = {finding: index for index, finding in enumerate(findings)}
    charges.sort(
        key=lambda each: (
            not each.absorbs,
            min(map(order.__getitem__, each.findings), default=len(order)),
        )
    )
    return charges, proposals


def _credits(rubric: Rubric, cases: Sequence[CaseResult], awarded: Collection[str]) -> list[Credit]:
    def verified(name: str) -> bool:
        outcomes = {case.outcome for case in cases if case.extra == name}
        return name in awarded or outcomes == {Outcome.PASSED}

    earned = [
        extra
        for extra in rubric.extras.values()
        if extra.name in awarded or all(map(verified, (extra.name, *extra.needs)))
    ]
    counting = sorted(earned, key=lambda extra: -extra.points)[: rubric.most_extras]
    return [Credit(each.name, each.points, each.means, each in counting) for each in earned]
