"""Running a course's pytest or unittest file beside a Python submission, with real pytest."""

import json
import marshal
import posixpath
from collections.abc import Collection, Iterable
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path

from graders.run.python_program import PythonProgram
from graders.run.request import RunRequest
from graders.run.suite_log import LOG_NAME, SuiteRun, read_log

_RUNNER = Path(__file__).parents[1] / "sandbox/child/pytest_runner.py"
_SETTINGS_NAME = ".grade-pytest.ini"
# CPU seconds, beyond the limit, for pytest to start and to load the file.
_TO_LOAD = 4.0


def run_pytest(
    program: PythonProgram,
    request: RunRequest,
    file: str,
    left_out: Collection[str],
    packages: Iterable[str],
) -> SuiteRun:
    """`file` is among the request's files. Only the plugins of these `packages` are loaded."""
    submission = program.submission
    theirs = (*submission.sources, *submission.data)
    files = {name: b"" for name in theirs if posixpath.basename(name) == "conftest.py"}
    files |= {**request.files, _SETTINGS_NAME: b"[pytest]\n"}
    order = {
        "file": file,
        "sources": [name for name in submission.sources if name != file],
        "course": [name for name in request.files if name.endswith(".py")],
        "left out": list(left_out),
        "plugins": [plugin for package in packages for plugin in _plugins_of(package)],
        "settings": _SETTINGS_NAME,
        "log": LOG_NAME,
        "cpu": request.limits.cpu,
    }
    request = request._replace(args=[json.dumps(order)], files=files, collect=[LOG_NAME])
    session = program.run_harness(request, _runner(), _TO_LOAD)
    while not session.ending:  # It waits after each test.
        session.type("")
    return read_log(session.finish())


@cache
def _runner() -> bytes:
    """Its bytecode, as the sandbox cannot read our files. Importing it here would import pytest."""
    return marshal.dumps(SourceFileLoader(_RUNNER.stem, str(_RUNNER)).get_code(_RUNNER.stem))


@cache
def _plugins_of(package: str) -> list[str]:
    if package == "pytest":
        return []
    from importlib import metadata

    return [
        each.name for each in metadata.distribution(package).entry_points.select(group="pytest11")
    ]
