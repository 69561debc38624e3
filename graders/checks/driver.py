"""`driver`: a case that runs the course's own `main`, built with the student's functions.

It wraps a case of any kind that runs a whole program, and gives it that build to run.
"""

import posixpath
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from graders.checks.base import Context, RunnableCheck, Verdict
from graders.compare.building import build_failure
from graders.compare.observation import Observation
from graders.intake.submission import Submission
from graders.run.command_program import CommandProgram
from graders.run.course_code import with_course_file
from graders.spec.cases import Entry, Kind, kind_of
from graders.spec.content import Content, file_content, relative_path
from graders.spec.model import Check, Referee
from graders.spec.toolchains import bundled_toolchains

_LANGUAGES = ("c", "c++", "java")


@dataclass(frozen=True, kw_only=True)
class DriverCheck(RunnableCheck):
    driver: Content
    inner: RunnableCheck

    @property
    def has_own_build(self) -> bool:
        return True

    @property
    def course_source(self) -> str:
        return self.driver.source

    @property
    def referee(self) -> Referee | None:
        return self.inner.referee

    def files(self) -> Iterable[str]:
        return [self.driver.source, *self.inner.files()]

    def expected_texts(self) -> Iterable[str]:
        return self.inner.expected_texts()

    def data(self) -> Iterable[str]:
        return self.inner.data()

    def own_kinds(self) -> Iterable[str]:
        return self.inner.own_kinds()

    def run(self, context: Context) -> Sequence[Verdict]:
        built = built_with(context, self.driver)
        if isinstance(built, Observation):
            return [context.verdict([], [built])]
        subject = replace(context.subject, program=built)
        subject.places = context.subject.places  # A report points at the student's lines alone.
        return self.inner.run(Context(subject, context.case._replace(check=self.inner)))


def built_with(
    context: Context, file: Content, prepare: Callable[[Submission], Submission] | None = None
) -> CommandProgram | Observation:
    """The program built with a file of the course's, or else what stops that build."""
    program, subject, spec = context.program, context.subject, context.spec
    assert isinstance(program, CommandProgram), "the file's suffix fixes the language"
    name = posixpath.basename(file.source)
    asked = [posixpath.basename(each) for each in (*spec.signature.submit, *spec.needs.files)]
    joined = with_course_file(program.submission, name, file.text or "", asked)
    variant = program.kept_variant(prepare(joined) if prepare else joined)
    started = time.monotonic()
    failure = build_failure(variant, subject.places)
    subject.deadline += time.monotonic() - started  # No build counts against the budget.
    if failure is None:
        return variant
    if failure.finding.place:
        return failure
    return failure._replace(cause=file.source).amended(
        summary=f"The program does not build together with the course's {name}.",
        hint="Check that each function and class has exactly the name, the parameters and the "
        "type that the assignment gives it.",
    )


def _read(kinds: Sequence[Kind], entry: Entry) -> Iterator[tuple[str, Check]]:
    node = entry.fields["driver"]
    driver = file_content(node, entry.folder, relative_path(node))
    suffixes = [each for name in _LANGUAGES for each in bundled_toolchains()[name].suffixes]
    if posixpath.splitext(driver.source)[1] not in suffixes or driver.text is None:
        raise node.error(
            f"'{driver.source}' is not source code in C, C++ or Java.",
            "Name the file that holds your `main`. To test Python's functions, use `call:`.",
        )
    rest = entry._replace(fields={k: v for k, v in entry.fields.items() if k != "driver"})
    for row, inner in kind_of(rest, kinds).read(rest):
        assert isinstance(inner, RunnableCheck)
        yield row, DriverCheck(driver=driver, inner=inner)


def kind_over(kinds: Sequence[Kind]) -> Kind:
    """`kinds` are those that run a whole program."""
    keys = dict.fromkeys(key for kind in kinds for key in kind.keys)
    return Kind("a driver", marks=("driver",), keys=("driver", *keys), read=partial(_read, kinds))
