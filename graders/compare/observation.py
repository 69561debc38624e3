"""A finding on its way to a report, with what is needed to merge it and to explain it."""

from enum import Enum, auto
from typing import NamedTuple

from graders.results import Finding
from graders.sandbox.recording import Ending
from graders.spec.model import Case


class Symptom(Enum):
    """What was seen, more finely than a finding's kind says. Advice is chosen by it."""

    # The finding comes with its own advice, as a rule's or a referee's does.
    OTHER = auto()
    CRASHES = auto()
    RAISES_ANOTHER_ERROR = auto()
    RUNS_OUT_OF_MEMORY = auto()
    NEVER_ENDS = auto()
    PRINTS_TOO_MUCH = auto()
    IS_STOPPED = auto()
    LINE_DIFFERS = auto()
    ENDS_EARLY = auto()
    ASKS_AGAIN = auto()
    WAITS_AT_THE_END = auto()
    ASKS_A_LAST_QUESTION = auto()
    WRONG_EXIT_STATUS = auto()
    EXITS = auto()
    DOES_NOT_RAISE = auto()
    RETURNS_NOTHING = auto()
    RETURNS_SOMETHING = auto()
    WRONG_RETURN = auto()
    CHANGES_AN_ARGUMENT = auto()
    FILE_IS_MISSING = auto()
    CONTENT_DIFFERS = auto()


class Observation(NamedTuple):
    finding: Finding
    symptom: Symptom = Symptom.OTHER
    # Findings of one kind that have the same cause are told once.
    cause: str = ""
    # A mild reading, which falls away if its part is found to misbehave.
    tentative: bool = False
    # The case that showed it, and the ending of a run that broke off.
    case: Case | None = None
    ending: Ending | None = None

    @property
    def kind(self) -> str:
        return self.finding.kind

    def amended(self, **fields: object) -> "Observation":
        """The same, with these fields of its finding changed."""
        return self._replace(finding=self.finding._replace(**fields))  # type: ignore[arg-type]
