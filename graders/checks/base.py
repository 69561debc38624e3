"""What passes between the engine and a check: a `Context` goes in, and `Verdict`s come out."""

import math
import time
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from graders.compare.dialogue import DialogueJudge, JudgedRun
from graders.compare.differ import Differ
from graders.compare.excerpts import abridged
from graders.compare.observation import Observation
from graders.compare.places import Places
from graders.results import CaseResult, Given, Outcome
from graders.run.program import Program
from graders.run.request import RunRequest
from graders.sandbox.recording import ExitKind
from graders.spec import kinds
from graders.spec.model import Case, Check, Spec

_SHARE_FOR_RUNS = 0.98


class Verdict(NamedTuple):
    """One result of a case, with all that was seen on the way to it."""

    result: CaseResult
    observations: tuple[Observation, ...] = ()
    notes: tuple[str, ...] = ()
    measures: Mapping[str, float] = {}
    # Whether the output is recognisably an attempt at the expected one.
    resembles: bool = True
    took_input: bool = False
    # The submission's budget ran out first, so there may be more to find.
    out_of_time: bool = False

    @property
    def faults(self) -> list[Observation]:
        """The observations that fail the case under any rubric."""
        return [each for each in self.observations if not each.finding.only_with]

    @property
    def misbehaves(self) -> bool:
        return any(each.kind in kinds.MISBEHAVIOUR for each in self.faults)

    @property
    def works(self) -> bool:
        """Whether the case does what was asked, even if it words it otherwise."""
        if not self.faults:
            return self.result.outcome is Outcome.PASSED
        says_nothing = any(e.kind == kinds.OMITTED_OUTPUT and e.tentative for e in self.faults)
        return not self.misbehaves and not says_nothing


@dataclass
class Subject:
    """A submission under test: what all of its cases have in common."""

    spec: Spec
    program: Program
    seed: int
    # When the budget ends, by `time.monotonic`.
    deadline: float = math.inf
    # The student's name for each of the spec's functions that is there.
    found: Mapping[str, str] = field(default_factory=dict)
    # Lines that a grader has given for a referee to type.
    answers: tuple[str, ...] = ()
    # Whether to look for a small edit that makes failing cases pass.
    repairs: bool = False
    # The referees' own. It is the one thing that a spec can carry from a case to the next.
    memory: dict[str, Any] = field(default_factory=dict)

    def start_budget(self) -> None:
        """A little is kept back, so that the report too is written within it."""
        self.deadline = time.monotonic() + self.spec.limits.budget * _SHARE_FOR_RUNS

    @cached_property
    def places(self) -> Places:
        return Places(self.program.submission, self.program.built_as)

    @cached_property
    def dialogues(self) -> DialogueJudge:
        return DialogueJudge(Differ(self.spec), self.places)


class Context:
    """One case of one submission: how its check asks for runs, and words its verdict."""

    def __init__(self, subject: Subject, case: Case) -> None:
        self.subject, self.case = subject, case
        self.spec, self.program = subject.spec, subject.program
        self.limits = self.program.within_language(self.spec.limits._replace(**case.limits))
        self._prompts: set[bytes] = set()

    def request(self, attempt: int = 0) -> RunRequest:
        """A plain run. Python's chance depends on the seed, the case's name and `attempt` alone."""
        name = f"{self.subject.seed} {attempt} {self.case.name}"
        return RunRequest(
            limits=self.limits,
            seed=zlib.crc32(name.encode(errors="replace")),
            deadline=self.subject.deadline,
            prompts=self._prompts,
        )

    def result(self, outcome: Outcome, reason: str = "", blocked: bool = False) -> CaseResult:
        case = self.case
        return CaseResult(
            name=case.name,
            outcome=outcome,
            reason=reason,
            part=case.part,
            call=case.check.code,
            extra=case.extra,
            points=case.points,
            hidden=case.hidden,
            blocked=blocked,
        )

    def verdict(
        self,
        runs: Sequence[JudgedRun],
        more: Iterable[Observation] = (),
        given: tuple[Given, ...] = (),
    ) -> Verdict:
        """The case fails if any of its runs, or `more`, shows a fault."""
        seen = [*(each for run in runs for each in run.observations), *more]
        observations = tuple(self.stamped(each, given) for each in seen)
        faults = [each.finding for each in observations if not each.finding.only_with]
        asides = (each.finding for each in observations if each.finding.only_with)
        result = self.result(Outcome.PASSED)._replace(aside=next(asides, None))
        if faults:
            result = result._replace(outcome=Outcome.FAILED, reason=faults[0].summary)
        shown = next((run for run in runs if run.observations), runs[-1] if runs else None)
        dialogue = abridged(shown.rows, keep_end=bool(shown.observations)) if shown else ()
        return Verdict(
            result._replace(dialogue=dialogue, given=given),
            observations,
            took_input=any(len(run.recording.exchanges) > 1 for run in runs),
            out_of_time=any(run.recording.ending.kind is ExitKind.CUT_SHORT for run in runs),
        )

    def stamped(self, observation: Observation, given: tuple[Given, ...] = ()) -> Observation:
        """The observation, marked as this case's."""
        case = self.case
        return observation._replace(case=case).amended(
            part=case.part,
            cases=(case.name,),
            call=observation.finding.call or case.check.code,
            given=observation.finding.given or given,
            hidden=case.hidden,
        )


class RunnableCheck(Check, ABC):
    """The base of every kind of check."""

    @abstractmethod
    def run(self, context: Context) -> Sequence[Verdict]:
        """Try the program. Several results each name their `case` and their `share` of it."""
