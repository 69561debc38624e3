"""What a spec says, once it has been checked. Named tuples keep start-up fast."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

FORMAT = 1
MEGABYTE = 1 << 20
# Typed in a transcript as `<<^D>>`.
END_OF_INPUT = "^D"


class Limits(NamedTuple):
    """`cpu`, `wall` and `output` count from the last input, so a long game is not a hang."""

    cpu: float = 1.0
    wall: float = 5.0
    memory: float = 384 * MEGABYTE
    output: float = MEGABYTE // 4
    file_size: float = 8 * MEGABYTE
    disk: float = 32 * MEGABYTE
    processes: float = 64
    budget: float = 60.0


class Toolchain(NamedTuple):
    """How programs in one language are recognised, built and run."""

    name: str
    title: str
    suffixes: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    recognise: str = ""
    tools: Mapping[str, tuple[str, ...]] = {}
    home: tuple[str, ...] = ()
    install: str = ""
    build: tuple[tuple[str, ...], ...] = ()
    run: tuple[str, ...] = ()
    environment: Mapping[str, str] = {}
    hello: str = ""
    entry: str = ""
    imports: str = ""
    defines: str = ""
    classes: bool = False
    flags: tuple[str, ...] = ()
    support: tuple[Path, ...] = ()
    driver: str = ""
    least: Mapping[str, float] = {}

    @property
    def hosted(self) -> bool:
        """Python has no `run` command: it runs inside our host, which can call its functions."""
        return not self.run


class Placeholder(NamedTuple):
    pattern: str
    example: str
    choices: tuple[str, ...] = ()


class Turn(NamedTuple):
    """What the program must print, then the line that is typed (None at the end)."""

    output: str
    typed: str | None


class Comparison(NamedTuple):
    """What the differ ignores."""

    colour: bool = True
    line_end_spaces: bool = True
    final_blank_lines: bool = True
    case: bool = False
    spacing: bool = False
    blank_lines: bool = False


class Case(NamedTuple):
    name: str
    part: str = ""
    call: str = ""
    given: Mapping[str, object] = {}
    given_once: bool = False
    repeat: int = 0
    whole_program: bool = True
    args: tuple[str, ...] = ()
    files: Mapping[str, str] = {}
    transcript: tuple[Turn, ...] | None = None
    referee: str = ""
    options: Mapping[str, object] = {}
    # Every acceptable value; empty when the value is not judged.
    returns: tuple[object, ...] = ()
    mistakes: Mapping[str, object] = {}
    raises: str = ""
    tolerance: float = 0.0
    unchanged: bool = False
    writes: Mapping[str, str] = {}
    needs: tuple[str, ...] = ()
    extra: str = ""
    points: float = 0.0
    hidden: bool = False
    hint: str = ""
    limits: Mapping[str, float] = {}


class Rule(NamedTuple):
    """A check on the source. Its name is the kind of its findings."""

    name: str
    check: str
    subjects: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    # For `calls`: each function's helpers, each helper with the names that may stand in for it.
    helpers: Mapping[str, tuple[tuple[str, ...], ...]] = {}
    hint: str = ""


class Code(NamedTuple):
    name: str
    cost: float
    means: str
    charges: tuple[str, ...] = ()
    proposes: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    absorbs: bool = False
    always: bool = False


class Extra(NamedTuple):
    name: str
    points: float
    means: str
    needs: tuple[str, ...] = ()


class Rubric(NamedTuple):
    """With no codes, each case is worth its own points."""

    points: float
    codes: Mapping[str, Code] = {}
    extras: Mapping[str, Extra] = {}
    most_extras: int | None = None

    def covers(self, kind: str) -> bool:
        """Whether some code charges or proposes this kind of finding."""
        return any(kind in code.charges + code.proposes for code in self.codes.values())


class Ranking(NamedTuple):
    measure: str
    lowest_wins: bool
    awards: tuple[float, ...]
    uncertainty: str = ""
    show: tuple[str, ...] = ()
    unranked: tuple[str, ...] = ()


class LatePolicy(NamedTuple):
    """Costs are in points."""

    due: datetime
    cost_a_day: float
    cap: float
    extensions: Mapping[str, datetime] = {}


class Signature(NamedTuple):
    """How a submission is recognised as this assignment's."""

    submit: tuple[str, ...]
    markers: tuple[str, ...]


class Spec(NamedTuple):
    name: str
    title: str
    path: Path
    signature: Signature
    toolchains: tuple[Toolchain, ...]
    cases: tuple[Case, ...]
    rubric: Rubric
    rules: tuple[Rule, ...] = ()
    placeholders: Mapping[str, Placeholder] = {}
    messages: Mapping[str, str] = {}
    labels: tuple[str, ...] = ()
    comparison: Comparison = Comparison()
    limits: Limits = Limits()
    words: tuple[str, ...] = ()
    ranking: Ranking | None = None
    late: LatePolicy | None = None
    withheld: int = 0

    @property
    def folder(self) -> Path:
        return self.path.parent

    def functions(self, extra: bool = False) -> tuple[str, ...]:
        """The functions that the required cases, or else only the extra credits, call."""
        called = [case for case in self.cases if case.call and case.part.isidentifier()]
        required = dict.fromkeys(case.part for case in called if not case.extra)
        every = dict.fromkeys(case.part for case in called)
        return tuple(name for name in every if name not in required) if extra else tuple(required)
