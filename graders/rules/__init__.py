"""Checks on the source. Each takes a rule and the evidence, and yields findings and notes."""

from collections.abc import Callable, Iterator, Mapping

from graders.results import Finding
from graders.rules import constructs, contents, header, structure
from graders.rules.evidence import Evidence
from graders.spec.model import Rule

_CHECKS: Mapping[str, Callable[[Rule, Evidence], Iterator[Finding | str]]] = {
    "header": header.check,
    "mentions": contents.check_mentions,
    "includes": contents.check_includes,
    "avoid": constructs.check,
    "loop in": structure.check_loop,
    "calls": structure.check_calls,
    "keeps functions": structure.check_functions_kept,
}


def check_rules(evidence: Evidence) -> tuple[list[Finding], list[str]]:
    findings, notes = [], []
    for rule in evidence.spec.rules:
        for said in _CHECKS[rule.check](rule, evidence):
            if isinstance(said, str):
                notes.append(said)
            else:
                findings.append(said._replace(hint=rule.hint or said.hint))
    return findings, notes
