"""One cause is told once, however many cases it fails."""

from collections.abc import Callable, Collection, Mapping, Sequence

from graders.results import Finding
from graders.spec import kinds

_EFFECTS = (kinds.WRONG_OUTPUT, kinds.WRONG_VALUE, kinds.WRONG_FLOW)
_FIRST = (kinds.SYNTAX, kinds.UNGUARDED, kinds.MISSING)
# For a part: the other parts that it calls itself, and those that it reaches at all.
Callees = Callable[[str], tuple[Collection[str], Collection[str]]]


def distinct_causes(
    findings: Sequence[Finding], callees: Callees, parts: Mapping[str, str]
) -> list[Finding]:
    """`parts` gives the part that each of the student's function names stands for."""
    findings = [
        each._replace(place=None) if _printed_by_a_sound_part(each, findings, parts) else each
        for each in findings
        if not (
            _printed_by_a_sound_part(each, findings, parts)
            and _only_looks_misworded(each, findings)
        )
    ]
    merged = _merged([_blamed(each, findings, callees) for each in findings])
    misbehaving = {each.part for each in merged if each.kind in kinds.MISBEHAVIOUR}
    kept = [each for each in merged if not (each.tentative and each.part in misbehaving)]
    return sorted(kept, key=lambda each: _FIRST.index(each.kind) if each.kind in _FIRST else 9)


def _printed_by_a_sound_part(
    finding: Finding, findings: Sequence[Finding], parts: Mapping[str, str]
) -> bool:
    """A function that passes its own cases prints a wrong line only if it is handed wrong data."""
    printer = parts.get(finding.place.function) if finding.place else None
    return (
        finding.kind in (kinds.WORDING, kinds.WRONG_OUTPUT)
        and finding.expected is not None
        and printer not in (None, finding.part)
        and not any(other.part == printer for other in findings)
    )


def _only_looks_misworded(finding: Finding, findings: Sequence[Finding]) -> bool:
    in_this_case = (other for other in findings if other.cases == finding.cases)
    return finding.kind == kinds.WORDING and any(other.kind in _EFFECTS for other in in_this_case)


def _blamed(finding: Finding, findings: Sequence[Finding], callees: Callees) -> Finding:
    """The finding in a called function that explains this one, or else the finding itself."""
    for _ in findings:
        if finding.kind not in _EFFECTS:
            break
        direct, reached = callees(finding.part)
        # What a function prints itself, or when it stops, can go wrong only by a result it got.
        steered = finding.kind == kinds.WRONG_FLOW or _is_own_print(finding)
        culprits = (
            other
            for other in findings
            if other.part in (direct if steered else reached)
            and other.kind in (_EFFECTS[1:] if steered else _EFFECTS)
            and other.hidden <= finding.hidden
        )
        if (culprit := next(culprits, None)) is None:
            break
        finding = culprit._replace(cases=finding.cases)
    return finding


def _is_own_print(finding: Finding) -> bool:
    place = finding.place
    return (
        finding.kind == kinds.WRONG_OUTPUT and place is not None and place.function == finding.part
    )


def _merged(findings: Sequence[Finding]) -> list[Finding]:
    causes: dict[object, Finding] = {}
    for index, finding in enumerate(findings):
        key = (finding.kind, finding.cause or index)
        first = causes.setdefault(key, finding)
        # Evidence that the student may see is preferred.
        shown, other = (finding, first) if first.hidden > finding.hidden else (first, finding)
        cases = tuple(dict.fromkeys(shown.cases + other.cases))
        causes[key] = shown._replace(cases=cases)
    return list(causes.values())
