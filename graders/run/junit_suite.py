"""Running a course's JUnit 4 or 5 class with a Java submission, by JUnit's console launcher."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from graders.errors import CannotGradeError
from graders.files import read_text
from graders.intake.submission import Submission
from graders.run.main_class import class_names
from graders.run.program import Program
from graders.run.request import RunRequest
from graders.run.suite_log import LOG_NAME, Failure, SuiteRun, read_log
from graders.sandbox.recording import Frame

JUNIT_PACKAGE = "junit5"
# The sandbox can read these.
_HOMES = (Path("/usr/local/share/java"), Path("/usr/share/java"))
# Where Debian's package is too old to have the one jar that holds them all.
_PARTS = (
    *("junit-platform-console", "junit-jupiter-engine", "junit-jupiter-api"),
    *("junit-jupiter-params", "junit-vintage-engine", "junit4", "hamcrest", "univocity-parsers"),
)
_LISTENER = Path(__file__).with_name("GradeListener.java")
_SERVICES = (
    "org.junit.platform.launcher.TestExecutionListener",
    "org.junit.platform.launcher.PostDiscoveryFilter",
    "org.junit.jupiter.api.extension.Extension",
)
_OPTIONS_NAME, _WITHOUT_NAME = ".grade-options.txt", ".grade-without.txt"
# CPU seconds, beyond the limit, for JUnit to find the tests.
_TO_LOAD = 10
_COMPARISON = r"(?s)(.*?)(?: ==> | )?expected: ?(?:[\w.$]*)<(.*)> but was: ?(?:[\w.$]*)<(.*)>"
_ADDRESS = r"(?<=\w)@[0-9a-f]{5,8}\b"


def find_junit() -> list[str]:
    """Its jars, or none if it is not installed."""
    for home in _HOMES:
        if whole := sorted(home.glob("junit-platform-console-standalone*.jar")):
            return [str(whole[-1])]
        if (home / f"{_PARTS[0]}.jar").is_file():
            return [str(home / f"{part}.jar") for part in _PARTS]
    return []


def under_junit(submission: Submission) -> Submission:
    """The same, built with JUnit and our listener, and run by the launcher on its main file."""
    if not (jars := find_junit()):
        raise CannotGradeError(
            f"Cannot run JUnit tests here: JUnit was not found. Install {JUNIT_PACKAGE} with apt, "
            f"or put junit-platform-console-standalone.jar in {_HOMES[0]}. Then run this again."
        )
    toolchain = submission.toolchain
    classes = class_names(submission.sources[submission.main])
    launcher = [
        f"@{_OPTIONS_NAME}",
        "org.junit.platform.console.ConsoleLauncher",
        "--details=none",
        *(f"--select-class={name}" for name in classes),
    ]
    run = [part for word in toolchain.run for part in (launcher if word == "{class}" else [word])]
    listener = f"grade.junit.{_LISTENER.stem}\n".encode()
    return submission._replace(
        toolchain=toolchain._replace(
            build=tuple(_with_jars(command, jars) for command in toolchain.build),
            run=_with_jars(run, jars),
        ),
        sources={**submission.sources, _LISTENER.name: read_text(_LISTENER)},
        data={**submission.data, **{f"META-INF/services/{name}": listener for name in _SERVICES}},
    )


def run_junit(program: Program, request: RunRequest, left_out: Collection[str]) -> SuiteRun:
    """`program` is built from `under_junit`. The listener limits each test, so we need not."""
    limits = request.limits
    properties = {
        "junit.jupiter.extensions.autodetection.enabled": "true",
        "grade.log": LOG_NAME,
        "grade.without": _WITHOUT_NAME,
        "grade.start": _TO_LOAD,
        **{f"grade.{name}": f"{getattr(limits, name):g}" for name in ("cpu", "wall", "output")},
    }
    files = {
        **request.files,
        _OPTIONS_NAME: "".join(f"-D{k}={v}\n" for k, v in properties.items()).encode(),
        _WITHOUT_NAME: "".join(f"{test}\n" for test in left_out).encode(),
    }
    outer = limits._replace(cpu=4 * limits.budget, wall=limits.budget)
    request = request._replace(limits=outer, files=files, collect=[LOG_NAME])
    run = read_log(program.pipe(request, b"").recording)

    names = {posixpath.basename(built): name for name, built in program.built_as.items()}
    ending = run.recording.ending
    run.recording = run.recording._replace(
        ending=ending._replace(frames=_named(ending.frames, names))
    )
    for test, ended in run.ended.items():
        if failure := ended.failure:
            failure = failure._replace(frames=_named(failure.frames, names))
            run.ended[test] = ended._replace(failure=_with_values(failure))
    return run


def _with_jars(command: Sequence[str], jars: Sequence[str]) -> tuple[str, ...]:
    """They go first on the class path, so that no class of the student's stands in for JUnit's."""
    words = list(command)
    for index, word in enumerate(words[:-1]):
        if word in ("-cp", "-classpath", "--class-path"):
            words[index + 1] = os.pathsep.join([*jars, words[index + 1]])
            return tuple(words)
    return (words[0], "-cp", os.pathsep.join(jars), *words[1:])


def _named(frames: Iterable[Frame], names: dict[str, str]) -> tuple[Frame, ...]:
    """Java knows a file by its last name alone, and a lambda by a number."""
    return tuple(
        Frame(names[file], line, re.sub(r"^lambda\$(\w+)\$\d+$", r"\1", function))
        for file, line, function in frames
        if file in names
    )


def _with_values(failure: Failure) -> Failure:
    """Most of JUnit 4's assertions give their values in the message alone."""
    message = re.sub(_ADDRESS, "", failure.message)
    compared = tuple(re.sub(_ADDRESS, "", each) for each in failure.compared)
    found = re.fullmatch(_COMPARISON, message)
    # Of arrays and exceptions, the message says more than two values would.
    if not found or re.search(r"differ|Unexpected exception", found[1]):
        return failure._replace(message=message, compared=() if found else compared)
    values = compared or (found[2], found[3])
    return failure._replace(message=message, compared=values, remark=found[1])
