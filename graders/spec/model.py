"""What a spec says, once it has been checked. Named tuples keep start-up fast."""

from collections.abc import Iterable, Mapping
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
    uncaught: str = ""
    entry: str = ""
    imports: str = ""
    defines: str = ""
    classes: bool = False
    flags: tuple[str, ...] = ()
    support: tuple[Path, ...] = ()
    driver: str = ""
    least: Mapping[str, float] = {}
    # A command that prints the tool's version, and the oldest version that may grade.
    version: tuple[str, ...] = ()
    oldest: tuple[int, ...] = ()

    @property
    def hosted(self) -> bool:
        """Python has no `run` command: it runs inside our host, which can call its functions."""
        return not self.run


class Placeholder(NamedTuple):
    """A word in expected text that stands for any text which fits `pattern`."""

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
    prompts: bool = False
    order: bool = False
    error_output: bool = False
    # How far a printed number may be from the expected one. With None, its very digits count.
    tolerance: float | None = None


class Referee(NamedTuple):
    """A function beside the spec, in `module`.py, with its keyword arguments."""

    module: str
    function: str
    options: Mapping[str, object] = {}


class Check:
    """What a case does, as far as anything but the engine may ask. `graders.checks` has the kinds.

    Each kind is a frozen dataclass, so that checks can be compared, pickled and fingerprinted.
    """

    @property
    def is_whole_program(self) -> bool:
        """Whether it tries the program as a whole, rather than one function of it."""
        return True

    @property
    def code(self) -> str:
        """The Python that it evaluates once the student's file has loaded, if it does that."""
        return ""

    @property
    def part(self) -> str:
        """The function that it is about, unless the case names another."""
        return ""

    @property
    def referee(self) -> Referee | None:
        return None

    @property
    def has_own_build(self) -> bool:
        """Whether it builds the student's files with the course's, and so needs no `main`."""
        return False

    @property
    def course_source(self) -> str:
        """The course's own code that it runs with the student's. That fixes the language."""
        return ""

    @property
    def has_hidden_parts(self) -> bool:
        """Whether its files hold something that students must not get, even if it is visible."""
        return False

    def python_packages(self) -> Iterable[str]:
        """The Python packages that it needs, as if the spec listed them under `requires`."""
        return ()

    def system_packages(self) -> Iterable[str]:
        """The Debian packages that it needs, beside its language's."""
        return ()

    def files(self) -> Iterable[str]:
        """The files that it was read from, by their paths from the spec's folder.

        This one list decides what a package holds, and what is kept from students.
        """
        return ()

    def expected_texts(self) -> Iterable[str]:
        """What it expects to be printed. A line of one case is a wrong message in another."""
        return ()

    def data(self) -> Iterable[str]:
        """The texts that it feeds to the program, which are values rather than wording."""
        return ()

    def own_kinds(self) -> Iterable[str]:
        """The kinds of finding that it adds to the engine's."""
        return ()

    def replaced_functions(self) -> Iterable[str]:
        """The student's functions whose results it fixes."""
        return ()


class Case(NamedTuple):
    """What all kinds of case share, and the check that makes it one kind."""

    name: str
    check: Check
    # Its key under `cases:`. That is its name too, unless the entry stands for several cases.
    entry: str = ""
    part: str = ""
    needs: tuple[str, ...] = ()
    extra: str = ""
    points: float = 0.0
    hidden: bool = False
    hint: str = ""
    limits: Mapping[str, float] = {}
    # In C and C++, a leak or a bad access fails it.
    memory_check: bool = False

    @property
    def function(self) -> str:
        """The function that the student must have written for it, if there is one."""
        return self.part if self.check.code and self.part.isidentifier() else ""


class Rule(NamedTuple):
    """A check on the source. Its name is the kind of its findings."""

    name: str
    check: str
    subjects: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    # For `calls`: each function's helpers, each helper with the names that may stand in for it.
    helpers: Mapping[str, tuple[tuple[str, ...], ...]] = {}
    hint: str = ""


class CasePoints(NamedTuple):
    """The rubric's item by which cases earn `points`, shared out as their own points say."""

    points: float


class Code(NamedTuple):
    """A penalty code: a rubric's item that costs points once, if any of its kinds is found."""

    name: str
    cost: float
    means: str
    charges: tuple[str, ...] = ()
    proposes: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    absorbs: bool = False
    always: bool = False


class Extra(NamedTuple):
    """An extra credit: a rubric's item that adds points if all of its cases pass."""

    name: str
    points: float
    means: str
    needs: tuple[str, ...] = ()


class ByHand(NamedTuple):
    """A rubric's item that a grader marks. Its points are part of full marks."""

    name: str
    # As the spec writes them and graders give them. Each is worth `scale` points of the score.
    points: float
    means: str
    scale: float = 1.0


RubricItem = CasePoints | Code | Extra | ByHand


class Rubric(NamedTuple):
    """Full marks, and the items that each give a line of the score's arithmetic."""

    points: float
    items: tuple[RubricItem, ...] = ()
    most_extras: int | None = None

    @property
    def case_points(self) -> CasePoints | None:
        return next((item for item in self.items if isinstance(item, CasePoints)), None)

    @property
    def codes(self) -> Mapping[str, Code]:
        return {item.name: item for item in self.items if isinstance(item, Code)}

    @property
    def extras(self) -> Mapping[str, Extra]:
        return {item.name: item for item in self.items if isinstance(item, Extra)}

    @property
    def by_hand(self) -> Mapping[str, ByHand]:
        return {item.name: item for item in self.items if isinstance(item, ByHand)}

    def covers(self, kind: str) -> bool:
        """Whether some code charges or proposes this kind of finding."""
        return any(kind in code.charges + code.proposes for code in self.codes.values())


class Ranking(NamedTuple):
    """How a class is ranked by one of its referee's measures, and what the places earn."""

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


class Needs(NamedTuple):
    """What an assignment needs besides its main file."""

    # Python packages, by the names under which they are installed.
    packages: tuple[str, ...] = ()
    # The oldest Python that may grade it.
    python: tuple[int, ...] = ()
    # More files that must be handed in, by their paths from the main one.
    files: tuple[str, ...] = ()
    # The folder of starter code, from the spec's own.
    starter: str = ""


class Spec(NamedTuple):
    """An assignment: how it is recognised, what is tried, and what that is worth."""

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
    # Every kind of finding that the spec knows: the engine's, and its own.
    kinds: frozenset[str] = frozenset()
    needs: Needs = Needs()
    # Whether a small edit that fixes the program may be looked for.
    repairs: bool = True

    @property
    def folder(self) -> Path:
        return self.path.parent

    def functions(self, extra: bool = False) -> tuple[str, ...]:
        """The functions that the required cases, or else only the extra credits, call."""
        called = [case for case in self.cases if case.function]
        required = dict.fromkeys(case.part for case in called if not case.extra)
        every = dict.fromkeys(case.part for case in called)
        return tuple(name for name in every if name not in required) if extra else tuple(required)
