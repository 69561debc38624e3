"""From what was seen to where it happens and what to do next. Nothing here can change a score.

It may reword a finding, and add advice, a place and detail. It adds and removes no finding, and
leaves alone the fields by which one is priced.
"""

from collections.abc import Sequence

from graders.checks.base import Subject
from graders.compare.observation import Observation
from graders.explain.advice import advice_for
from graders.results import Finding
from graders.run.outline import Outline
from graders.spec import kinds


def explained(
    observations: Sequence[Observation], subject: Subject, outline: Outline
) -> tuple[Finding, ...]:
    return tuple(_explained(each, subject, outline) for each in observations)


def _explained(observation: Observation, subject: Subject, outline: Outline) -> Finding:
    finding = observation.finding
    place = finding.place
    if place is None and finding.kind != kinds.MISSING and finding.part in subject.found:
        place = subject.places.at(outline.frame_of(subject.found[finding.part]))
    return finding._replace(hint=advice_for(observation), place=place)
