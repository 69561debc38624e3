"""The judge's results: findings, the outcome of each case, and the `Assessment` of the whole."""

from collections.abc import Mapping
from typing import NamedTuple

from graders.labels import Label


class Outcome(Label):
    """How a case went. A skipped case did not run or apply; a grader judges an inconclusive one."""

    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    INCONCLUSIVE = "inconclusive"


class Place(NamedTuple):
    """A line of the student's source. `column` counts from 1, and is 0 when unknown."""

    file: str
    line: int
    text: str = ""
    function: str = ""
    column: int = 0


class Row(NamedTuple):
    """A line of a dialogue beside the line that was expected. None is a line that is absent."""

    expected: str | None
    actual: str | None
    typed: str | None = None
    differs: bool = False
    # When above 0, the row stands for so many lines that were left out.
    omitted: int = 0


class Finding(NamedTuple):
    kind: str
    summary: str
    hint: str = ""
    part: str = ""
    cases: tuple[str, ...] = ()
    call: str = ""
    place: Place | None = None
    # The calls that led to `place`, outermost first.
    trail: tuple[Place, ...] = ()
    dialogue: tuple[Row, ...] = ()
    # The two values or lines that differ, as text.
    expected: str | None = None
    actual: str | None = None
    # A compiler's or run-time's own words.
    detail: str = ""
    # Findings with the same cause are told once.
    cause: str = ""
    # The parts whose findings this one may supersede.
    covers: tuple[str, ...] = ()
    # A mild reading, which falls away if its part is found to misbehave.
    tentative: bool = False
    hidden: bool = False


class CaseResult(NamedTuple):
    name: str
    outcome: Outcome
    reason: str = ""
    part: str = ""
    call: str = ""
    extra: str = ""
    points: float = 0.0
    hidden: bool = False
    # Skipped through the submission's fault, so its points are lost.
    blocked: bool = False
    dialogue: tuple[Row, ...] = ()


class Assessment(NamedTuple):
    """All that was observed. A rubric can score it again without another run."""

    label: str
    findings: tuple[Finding, ...] = ()
    cases: tuple[CaseResult, ...] = ()
    notes: tuple[str, ...] = ()
    measures: Mapping[str, float] = {}
    sources: Mapping[str, str] = {}
    language: str = ""
    protections: Mapping[str, bool] = {}
    seed: int = 0
    # Why no grade can be given, if none can.
    ungraded: str = ""
