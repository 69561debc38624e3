"""The engine's side of a case: its runs, and all that a referee said about them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from graders.compare.runs import Script
from graders.run.session import Session
from graders.sandbox.recording import Recording
from graders.spec.model import Case


class Complaint(NamedTuple):
    kind: str
    summary: str
    hint: str
    run: int
    step: int


class Play:
    def __init__(self, case: Case, start: Callable[[Case, int], Session]) -> None:
        self._case, self._start = case, start
        self.runs: list[tuple[Recording, Script]] = []
        self.complaints: list[Complaint] = []
        self.notes: list[str] = []
        self.measures: dict[str, float] = {}
        self.inconclusive = self.skipped = ""
        self.luck = 0
        self.files: Mapping[str, str] = {}
        self.outputs: dict[int, str] = {}
        self.data: list[str] = []
        self.goes_on: bool | None = None
        self.excused = False
        self._session: Session | None = None

    @property
    def session(self) -> Session:
        """Started on first use, so that a referee can choose its files first."""
        if self._session is None:
            case = self._case._replace(files={**self._case.files, **self.files})
            self._session = self._start(case, self.luck)
        return self._session

    def end_run(self) -> None:
        if self._session is not None:
            recording = self._session.finish()
            outputs = [self.outputs.get(step) for step in range(len(recording.steps))]
            if not self.excused:
                self.runs.append((recording, Script(outputs, self.goes_on, self.data)))
        self._session, self.outputs, self.data, self.goes_on = None, {}, [], None
        self.excused = False
