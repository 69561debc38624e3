"""All that a rule may look at."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from graders.compare.places import Places
from graders.intake.submission import Submission
from graders.results import Finding
from graders.run.outline import Definition, Outline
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

    @property
    def own_modules(self) -> set[str]:
        """The names under which the student's own files and packages are imported."""
        return {name.split("/")[0].removesuffix(".py") for name in self.submission.sources}

    def own_code(self, function: str) -> list[str]:
        """The function and the student's own helpers of it, short of the spec's other functions."""
        return self.outline.reach(self.found[function], stop_at=set(self.found.values()))

    def required_code(self) -> Iterator[tuple[str, Definition]]:
        """Each definition with the function that uses it. With none asked for, all is used."""
        if not self.spec.functions():
            yield from (("", statement) for statement in self.outline.statements)
        for part in (name for name in self.spec.functions() if name in self.found):
            for name in self.own_code(part):
                yield from ((part, each) for each in self.outline.definitions.get(name, ()))
