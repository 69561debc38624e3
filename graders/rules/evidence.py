"""All that a rule may look at."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graders.compare.places import Places
from graders.intake.submission import Submission
from graders.results import Finding
from graders.run.outline import Outline
from graders.spec.model import Spec


class Evidence(NamedTuple):
    spec: Spec
    submission: Submission
    outline: Outline
    places: Places
    # The student's name for each of the spec's functions that is there.
    found: Mapping[str, str]
    observed: Sequence[Finding]
    # Whether the program as a whole behaves as it should.
    plays: bool
    student: str

    @property
    def most_functions_missing(self) -> bool:
        required = self.spec.functions()
        return sum(name not in self.found for name in required) * 2 > len(required)

    def own_code(self, function: str) -> list[str]:
        """The function and the student's own helpers of it, short of the spec's other functions."""
        return self.outline.reach(self.found[function], stop_at=set(self.found.values()))
