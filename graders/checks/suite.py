"""`tests`: a course's own pytest, unittest or JUnit file, run unchanged, with a row for each test.

The tests run in one process, in order, as their framework would run them. If one ends that
process, as a hang does, the file is run again without it, so it costs only itself.

Unlike the other kinds, the assertions are made in the student's process.
"""

import re
import sys
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from graders.checks.base import Context, RunnableCheck, Verdict
from graders.checks.driver import built_with
from graders.checks.invocation import read_invocation
from graders.compare.observation import Observation
from graders.errors import CannotGradeError
from graders.results import Finding, Outcome
from graders.run.command_program import CommandProgram
from graders.run.python_program import PythonProgram
from graders.run.request import RunRequest
from graders.run.suite_log import Ended, Failure, FoundTest, Status, SuiteRun
from graders.sandbox.recording import ExitKind, Frame
from graders.spec import kinds
from graders.spec.cases import Entry, Kind
from graders.spec.content import Content, file_content, relative_path
from graders.spec.model import Check
from graders.spec.nodes import Node

if TYPE_CHECKING:
    from graders.checks.suite_findings import Failures
    from graders.checks.suite_source import Tests

_MOST_SKIPPED = 60
_HIDES_TESTS = r"""@(?:\w+\.)*(?:hide_errors\b|visibility\((?!\s*["']visible["']))"""
_TESTING_LIBRARIES = r"(?:org\.(?:junit|hamcrest|mockito|assertj)|com\.gradescope)[\w.]*"
_SPEC_AT_FAULT = "This is a fault in the spec, not in the submission."


@dataclass(frozen=True, kw_only=True)
class SuiteCheck(RunnableCheck):
    """What the frameworks have in common: running to the end, and sharing out the points."""

    tests: Content
    # The course's other files, by the names under which they are laid out.
    beside: Mapping[str, Content] = field(default_factory=dict)

    @property
    def is_whole_program(self) -> bool:
        return False

    @property
    def course_source(self) -> str:
        return self.tests.source

    @property
    def name(self) -> str:
        """The file's name in a run. It keeps its folder, since tests find things from there."""
        return _laid_out_as(self.tests.source)

    def files(self) -> Iterable[str]:
        return [each.source for each in (self.tests, *self.beside.values()) if each.source]

    @abstractmethod
    def _source(self) -> "Tests": ...

    @abstractmethod
    def _run_once(
        self, context: Context, request: RunRequest, without: Collection[str]
    ) -> SuiteRun:
        """One process, which runs every test but those."""

    def _request(self, context: Context) -> RunRequest:
        files = {name: content.data for name, content in self.beside.items()}
        return context.request()._replace(files=files)

    def _run_all(
        self, context: Context, request: RunRequest
    ) -> tuple[SuiteRun, dict[str, SuiteRun]]:
        """The last run, with what the earlier ones found, and the run that each test broke off."""
        run = self._run_once(context, request, ())
        broken: dict[str, SuiteRun] = {}
        while run.running and run.running not in broken and not _is_out_of_time(run):
            broken[run.running] = run
            run = self._run_once(context, request, broken).after(run)
        if run.running in broken:  # It would take the tests after it down too.
            raise CannotGradeError(
                "A test ends the whole run, and this framework cannot leave it out. "
                "With JUnit 4's tests, install JUnit 5.7 or later."
            )
        return run, broken

    def _verdicts(
        self, context: Context, run: SuiteRun, broken: Mapping[str, SuiteRun]
    ) -> list[Verdict]:
        if _is_out_of_time(run):
            return [Verdict(context.result(Outcome.SKIPPED), out_of_time=True)]
        if not run.began:
            said = run.recording.ending.message or run.recording.exchanges[-1].output[-400:]
            raise CannotGradeError(
                f"The framework that runs the course's tests did not start: {said.strip()}\n"
                "  Run `grade doctor`, or raise the spec's limits."
            )
        passed = {test for test, ended in run.ended.items() if ended.status is Status.PASSED}
        if run.found and passed == run.found.keys():  # Nothing needs to be read, or put in words.
            return list(_rows(context, run, dict.fromkeys(run.found)))

        from graders.checks.suite_findings import Failures

        source = self._source()
        failures = Failures(context, self.name, source)
        if run.unloaded or not run.found:
            return [context.verdict([], [self._not_loaded(context, run, failures)])]
        faults = {
            test: _fault(broken.get(test, run), run.ended.get(test), test in broken, failures)
            for test, found in run.found.items()
            if not _is_switched_off(run.ended.get(test), found, source, failures)
        }
        if not faults:
            raise self._spec_fault(context, "skips all of its tests")
        return list(_rows(context, run, faults))

    def _not_loaded(self, context: Context, run: SuiteRun, failures: "Failures") -> Observation:
        if not run.unloaded and run.finished:
            raise self._spec_fault(context, "has no test that its framework finds")
        seen = failures.broken_off(run.recording)
        if run.unloaded:
            is_skip = run.unloaded.classes[0] in ("Skipped", "SkipTest")
            seen = failures.skipped(run.unloaded) if is_skip else failures.failed(run.unloaded)
        return seen.amended(call=f"loading {self.name}, so none of its tests ran")

    def _spec_fault(self, context: Context, fault: str, fix: str = "") -> CannotGradeError:
        file = "A hidden case's file of tests" if context.case.hidden else self.tests.source
        return CannotGradeError(f"{file} {fault}. {fix}{' ' if fix else ''}{_SPEC_AT_FAULT}")


@dataclass(frozen=True, kw_only=True)
class PytestCheck(SuiteCheck):
    @property
    def has_hidden_parts(self) -> bool:
        return bool(re.search(_HIDES_TESTS, self.tests.text or ""))

    def python_packages(self) -> Iterable[str]:
        return ["pytest"]

    def run(self, context: Context) -> Sequence[Verdict]:
        request = self._request(context)
        skipped: list[Frame] = []
        while True:
            run, broken = self._run_all(context, request)
            if not (rest := _without_what_plays(context, request, run.unloaded, skipped)):
                break
            request = rest
        for failure in (run.unloaded, *(each.failure for each in run.ended.values())):
            self._refuse_to_blame_for_a_module(context, failure)
        first, *others = self._verdicts(context, run, broken)
        assert isinstance(context.program, PythonProgram)
        if skipped and not context.program.skipped:  # Else loading the file has told of it.
            seen = (_unguarded(context, skipped[0]), *first.observations)
            first = first._replace(observations=seen)
        return [first, *others]

    def _source(self) -> "Tests":
        from graders.checks.suite_source import PythonTests

        return PythonTests(self.name, self.tests.text or "")

    def _request(self, context: Context) -> RunRequest:
        request = super()._request(context)
        return request._replace(files={**request.files, self.name: _as_python(self.tests)})

    def _run_once(
        self, context: Context, request: RunRequest, without: Collection[str]
    ) -> SuiteRun:
        from graders.run.pytest_suite import run_pytest

        assert isinstance(context.program, PythonProgram), "the file's suffix fixes the language"
        return run_pytest(context.program, request, self.name, without, context.spec.needs.packages)

    def _refuse_to_blame_for_a_module(self, context: Context, failure: Failure | None) -> None:
        """The tests import something that neither the student nor the spec was to provide."""
        found = failure and re.match(r"No module named '(\w+)'$", failure.message)
        submission = context.program.submission
        if not (failure and found) or any(f.file in submission.sources for f in failure.frames):
            return
        asked = {PurePosixPath(name).parts[0].removesuffix(".py") for name in submission.absent}
        texts = (each.text or "" for each in (self.tests, *self.beside.values()))
        if found[1] not in asked and any(re.search(rf"\b{found[1]}\b", text) for text in texts):
            raise self._spec_fault(
                context,
                f"imports {'a module' if context.case.hidden else found[1]}, which is not there",
                "List a package under `requires`, a student's file under `submit` or "
                "`also submit`, and a file of the course's under the case's `files`.",
            )


@dataclass(frozen=True, kw_only=True)
class JUnitCheck(SuiteCheck):
    @property
    def name(self) -> str:
        return PurePosixPath(self.tests.source).name

    @property
    def has_own_build(self) -> bool:
        return True

    def system_packages(self) -> Iterable[str]:
        from graders.run.junit_suite import JUNIT_PACKAGE

        return [JUNIT_PACKAGE]

    def run(self, context: Context) -> Sequence[Verdict]:
        if isinstance(built := self._built(context), CommandProgram):
            return self._verdicts(context, *self._run_all(context, self._request(context)))
        absent = (
            rf"{re.escape(self.name)}:\d+: error: package ({_TESTING_LIBRARIES}) does not exist"
        )
        if library := re.search(absent, built.finding.detail):
            raise self._spec_fault(context, f"imports {library[1]}, which is not installed")
        return [context.verdict([], [built])]

    def _built(self, context: Context) -> CommandProgram | Observation:
        from graders.run.junit_suite import under_junit

        return built_with(context, self.tests, under_junit)

    def _source(self) -> "Tests":
        from graders.checks.suite_source import JavaTests

        return JavaTests(self.name, self.tests.text or "")

    def _run_once(
        self, context: Context, request: RunRequest, without: Collection[str]
    ) -> SuiteRun:
        from graders.run.junit_suite import run_junit

        built = self._built(context)
        assert isinstance(built, CommandProgram), "`run` has seen it build"
        return run_junit(built, request, without)


def _is_out_of_time(run: SuiteRun) -> bool:
    return run.recording.ending.kind is ExitKind.CUT_SHORT


def _is_switched_off(
    ended: Ended | None, found: FoundTest, source: "Tests", failures: "Failures"
) -> bool:
    """Such a test has no row and no share: no submission could pass it."""
    if not ended or (ended.failure and failures.own_frames(ended.failure)):
        return False
    return ended.status is Status.DISABLED or (
        ended.status is Status.SKIPPED and source.is_switched_off(found.name)
    )


def _fault(
    run: SuiteRun, ended: Ended | None, broke_off: bool, failures: "Failures"
) -> Observation | None:
    if ended is None or broke_off:
        return failures.broken_off(run.recording)
    if ended.status is Status.PASSED:
        return None
    if ended.status is Status.FAILED and ended.failure:
        return failures.failed(ended.failure)
    return failures.skipped(ended.failure)


def _rows(
    context: Context, run: SuiteRun, faults: Mapping[str, Observation | None]
) -> Iterator[Verdict]:
    """Once any test has a `@weight`, one without it is worth nothing, as on Gradescope."""
    weights = {test: run.found[test].weight or 0.0 for test in faults}
    if not any(weights.values()):
        weights = dict.fromkeys(faults, 1.0)
    total = sum(weights.values())
    for (test, fault), name in zip(faults.items(), _names(run, faults), strict=True):
        weight, hidden = weights[test], run.found[test].hidden
        score = run.ended[test].score if test in run.ended else None
        earned = (0.0 if fault else weight) if score is None else min(score, weight)
        if 0 < earned < weight:
            yield _row(context, f"{name} (the part earned)", earned / total, hidden, None)
            weight -= earned
        elif earned and fault:  # It gave its whole weight before it failed.
            fault = None
        if score is not None and score < weights[test] and not fault:
            summary = f"The test gives {score:g} out of {weights[test]:g}."
            fault = Observation(Finding(kinds.WRONG_VALUE, summary))
        yield _row(context, name, weight / total, hidden, fault)


def _names(run: SuiteRun, tests: Iterable[str]) -> list[str]:
    """Without a class that all are in, and no two alike."""
    names = [run.found[test].name for test in tests]
    if len({name.partition("::")[0] for name in names}) == 1:
        names = [re.sub(r"^\w+::", "", name) for name in names]
    seen: dict[str, int] = {}
    for index, name in enumerate(names):
        seen[name] = seen.get(name, 0) + 1
        names[index] = f"{name} ({seen[name]})" if seen[name] > 1 else name
    return names


def _row(
    context: Context, name: str, share: float, hidden: bool, fault: Observation | None
) -> Verdict:
    case = context.case
    own = case._replace(name=f"{case.name}: {name}", hidden=case.hidden or hidden)
    verdict = Context(context.subject, own).verdict([], [fault] if fault else [])
    result = verdict.result._replace(case=case.name, share=share, points=case.points * share)
    return verdict._replace(result=result)


def _without_what_plays(
    context: Context, request: RunRequest, failure: Failure | None, skipped: list[Frame]
) -> RunRequest | None:
    """The request less one statement that reads input or exits as the program is imported.

    It stays unless it stops the tests from loading, as some tests run a script by importing it.
    """
    program = context.program
    assert isinstance(program, PythonProgram)
    own = [frame for frame in failure.frames if frame.file in program.trees] if failure else []
    if not (failure and own) or own[0].function != "<module>" or program.submission.cells:
        return None
    # Once a statement is left out, those that used its results fail through no fault of theirs.
    plays = failure.classes[0] in ("NoInputError", "SystemExit")
    if not (plays or skipped) or len(skipped) > _MOST_SKIPPED:
        return None
    file, line, _ = [frame for frame in own if frame.function == "<module>"][-1]
    spans = ((each.lineno, each.end_lineno or line) for each in program.trees[file].body)
    first, last = next((span for span in spans if span[0] <= line <= span[1]), (line, line))
    if Frame(file, first) in skipped:
        return None
    skipped.append(Frame(file, first))
    lines = request.files.get(file, program.submission.sources[file].encode()).split(b"\n")
    lines[first - 1 : last] = [b""] * (last - first + 1)
    return request._replace(files={**request.files, file: b"\n".join(lines)})


def _unguarded(context: Context, frame: Frame) -> Observation:
    finding = Finding(
        kind=kinds.UNGUARDED,
        summary="This line runs as soon as the file is imported, which stops every test. "
        "The tests were run without it.",
        hint="Indent it, and the rest of the main program, under `if __name__ == '__main__':`.",
        place=context.subject.places.at(frame),
    )
    return Observation(finding, cause=str(frame))


def _as_python(content: Content) -> bytes:
    """Python reads UTF-8, unless a file declares its encoding."""
    text = content.text or ""
    return content.data if re.match(r"(?:.*\n)?[ \t]*#.*coding[:=]", text) else text.encode()


def _laid_out_as(source: str) -> str:
    path = PurePosixPath(source)
    return path.name if ".." in path.parts else source


def _read(entry: Entry) -> Iterator[tuple[str, Check]]:
    node = entry.fields["tests"]
    if node.is_list or node.is_mapping or "*" in node.text():
        raise node.error(
            "'tests' takes the name of one file.",
            "Write `tests: test_bank.py`, and give each further file a case of its own.",
        )
    if (entry.folder / relative_path(node)).is_dir():
        raise node.error(
            f"'{node.text()}' is a folder.", "Name one file in it, and give each a case of its own."
        )
    tests = file_content(node, entry.folder, relative_path(node))
    suffix = PurePosixPath(tests.source).suffix
    if suffix not in (".py", ".java") or tests.text is None:
        raise node.error(
            f"'{tests.source}' is not a file of tests in Python or Java.",
            "Name a pytest or unittest file, or a JUnit class. For C or C++, use `driver:`.",
        )
    beside = read_invocation(entry).files
    if "test" not in tests.text.lower():
        raise node.error(
            f"{tests.source} holds no test.",
            "A test's name starts with `test` in Python, and JUnit marks one with @Test.",
        )
    if suffix == ".java":
        yield "", JUnitCheck(tests=tests, beside=beside)
        return
    _check_python(node, tests)
    yield "", PytestCheck(tests=tests, beside={**_found_by_pytest(node, entry, tests), **beside})


def _check_python(node: Node, tests: Content) -> None:
    from graders.run.python_source import parse

    try:
        parse(tests.source, tests.text or "")
    except SyntaxError as error:
        version = f"{sys.version_info[0]}.{sys.version_info[1]}"
        raise node.error(
            f"Python {version} cannot read {tests.source}, line {error.lineno}: {error.msg}.",
            "Fix that line.",
        ) from None


def _found_by_pytest(node: Node, entry: Entry, tests: Content) -> dict[str, Content]:
    """The course's `conftest.py` and `__init__.py` files on the way to its tests."""
    path = PurePosixPath(tests.source)
    folders = [path.parent] if ".." in path.parts else path.parents
    names = [str(folder / "conftest.py") for folder in folders]
    names += [
        str(folder / "__init__.py") for folder in folders if folder.name and ".." not in path.parts
    ]
    there = (name for name in names if (entry.folder / name).is_file())
    return {_laid_out_as(name): file_content(node, entry.folder, name) for name in there}


KIND = Kind(title="a file of tests", marks=("tests",), keys=("tests", "files"), read=_read)
