"""Checks on the source: the `rules` of a spec.

A check is a function that takes a rule and the `Evidence`, and yields findings, and notes as plain
text. A finding that must be merged with others comes as an `Observation`.

To add one, write it here, give it a row in `_CHECKS`, and parse its key in `spec/rules.py`.
"""

from collections.abc import Callable, Iterator, Mapping

from graders.compare.observation import Observation
from graders.results import Finding
from graders.rules import bans, constructs, contents, header, structure
from graders.rules.evidence import Evidence
from graders.spec.model import Rule

_CHECKS: Mapping[str, Callable[[Rule, Evidence], Iterator[Observation | Finding | str]]] = {
    "header": header.check,
    "mentions": contents.check_mentions,
    "includes": contents.check_includes,
    "avoid": constructs.check,
    "bans": bans.check,
    "loop in": structure.check_loop,
    "calls": structure.check_calls,
    "keeps functions": structure.check_functions_kept,
}


def check_rules(evidence: Evidence) -> tuple[list[Observation], list[str]]:
    """The findings and the notes of all the spec's rules, and of its `also submit`."""
    findings, notes = [*map(Observation, contents.check_handed_in(evidence))], []
    for rule in evidence.spec.rules:
        for said in _CHECKS[rule.check](rule, evidence):
            if isinstance(said, str):
                notes.append(said)
            else:
                seen = Observation(said) if isinstance(said, Finding) else said
                findings.append(seen.amended(hint=rule.hint or seen.finding.hint))
    return findings, notes
