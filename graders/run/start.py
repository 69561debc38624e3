"""How one run differs from the next, and what the Python host is told about it."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.intake.submission import Submission
from graders.run.python_source import call_bytecode
from graders.sandbox.recording import Ending
from graders.spec.model import Case, Limits


class Start(NamedTuple):
    case: Case
    seed: int
    deadline: float
    # Load the file as a module, without running it as a program, even if there is no call.
    load_only: bool = False
    renamed: Mapping[str, str] = {}
    known_loops: Sequence[Ending] = ()

    @property
    def as_module(self) -> bool:
        return bool(self.case.call or self.load_only)


def host_job(
    start: Start, submission: Submission, code: bytes, files: Iterable[str], limits: Limits
) -> dict[str, object]:
    """Nothing in it says what is expected."""
    case, main = start.case, submission.main
    own_modules = {name.partition("/")[0].removesuffix(".py") for name in files}
    return {
        "code": code,
        "module": PurePosixPath(main).stem if start.as_module else "__main__",
        "file": main if start.as_module else submission.toolchain.driver or main,
        "sources": list(submission.sources),
        # The host has loaded these already, and the student's own must win.
        "modules": [name for name in own_modules if name in sys.stdlib_module_names],
        "args": list(case.args),
        "call": case.call and call_bytecode(case.call),
        "given": dict(case.given),
        "given_once": case.given_once,
        "whole_program": case.whole_program,
        "renamed": dict(start.renamed),
        "repeat": case.repeat,
        "watch": case.part if case.unchanged else "",
        "flush_files": bool(case.writes),
        "seed": start.seed,
        "cpu": limits.cpu,
        "output": limits.output,
        "loops": {tuple(hang.frames[-1]): hang.kind.value for hang in start.known_loops},
    }
