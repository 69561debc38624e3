"""`Game`: the verbs with which a referee plays a program."""

import random
import time
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

from graders.checks.play import Complaint, Play
from graders.compare.lines import plain
from graders.sandbox.recording import BROKEN_OFF, ExitKind
from graders.spec import kinds
from graders.spec.model import Spec


class Stop(BaseException):
    """Ends a referee early. It is no `Exception`, so that a referee cannot catch it by accident."""


class Shared(NamedTuple):
    """What all the referees of one submission share."""

    spec: Spec
    sources: Mapping[str, str]
    flags: tuple[str, ...]
    memory: dict[str, Any]


class Game:
    """A referee is a function that takes a `Game`. See docs/spec-reference.md."""

    def __init__(self, play: Play, shared: Shared, seed: str) -> None:
        self._play = play
        #: A generator seeded by `--seed` and the case's name: the same for every student.
        self.random = random.Random(seed)
        #: The spec's `messages:` and `words:`.
        self.messages, self.words = shared.spec.messages, shared.spec.words
        #: The submission's source files by name, and its toolchain's `flags:`.
        self.sources, self.flags = shared.sources, shared.flags
        #: Kept from one case to the next for the same submission.
        self.memory = shared.memory

    def read(self, raw: bool = False) -> str:
        """What was printed since the last typed line. `raw` keeps colour and cursor codes."""
        output = self._play.session.steps[-1].output
        return output if raw else plain(output)

    @property
    def waiting(self) -> bool:
        """Whether the program waits for a line. If not, it has ended."""
        return self._play.session.ending is None

    @property
    def crashed(self) -> bool:
        """Whether the program crashed, hung or had to be stopped."""
        ending = self._play.session.ending
        return ending is not None and ending.kind in BROKEN_OFF

    @property
    def returned(self) -> object:
        """What the case's call returned. If it did not return, the case ends here."""
        ending = self._play.session.ending
        if ending is None or not ending.returned:
            self._play.goes_on = False
            raise Stop
        return ending.returned[0]

    @property
    def given_used(self) -> bool:
        """Whether the program has called a function that the case replaces with `given:`."""
        return self._play.session.given_used

    @property
    def echoed(self) -> bool:
        """Whether the last typed line showed on the screen, as a password's does not."""
        steps = self._play.session.steps
        return len(steps) < 2 or not steps[-2].hidden

    def type(self, line: str) -> str:
        """Type a line and return the answer. If the program has ended, so does the case."""
        if not self.waiting:
            self._play.goes_on = True
            raise Stop
        self._play.session.type(line)
        ending = self._play.session.ending
        if ending and ending.kind is ExitKind.CUT_SHORT:
            raise Stop
        return self.read()

    def expect(self, text: str, *data: str) -> None:
        """The exact text that `read` should have given. `data` are values that it must show."""
        self._play.outputs[len(self._play.session.steps) - 1] = text
        self._play.data += data

    def expect_end(self) -> None:
        """The program must have ended by now."""
        self._play.goes_on = False

    def restart(self, files: Mapping[str, str] | None = None, same_luck: bool = False) -> None:
        """Run the program afresh, with these files in its folder from now on.

        With `same_luck`, a Python program draws the same random numbers as in the last run.
        """
        self._play.end_run()
        self._play.luck += not same_luck
        self._play.files = self._play.files if files is None else files

    def excuse(self) -> None:
        """Hold nothing that the engine sees in this run against the program, not even a crash."""
        self._play.excused = True

    def flag(self, summary: str, hint: str = "", kind: str = kinds.BROKEN_RULE) -> None:
        """Record a fault, with the dialogue so far as its evidence, and play on."""
        step = len(self._play.session.steps) - 1
        self._play.complaints.append(Complaint(kind, summary, hint, len(self._play.runs), step))

    def fail(self, summary: str, hint: str = "", kind: str = kinds.BROKEN_RULE) -> NoReturn:
        """Record a fault and end the case. If the program has crashed, that is told instead."""
        self._play.excused = False
        self.flag(summary, hint, kind)
        raise Stop

    def give_up(self, reason: str) -> NoReturn:
        """End the case as inconclusive: it costs nothing, and a grader is asked to look."""
        self._play.inconclusive = reason
        raise Stop

    def skip(self, reason: str) -> NoReturn:
        """End a case that does not apply to this submission."""
        self._play.skipped = reason
        raise Stop

    def note(self, text: str) -> None:
        """Tell the student something that costs nothing."""
        self._play.notes.append(text)

    def measure(self, name: str, value: float) -> None:
        """Record a number for the report, and for a class's ranking."""
        self._play.measures[name] = value

    def pause(self, seconds: float) -> None:
        """Let real time pass, for a program that draws its numbers from the clock."""
        time.sleep(seconds)
