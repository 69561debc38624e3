"""The cells of a notebook that fail. Each is one finding, and the cases run all the same."""

import ast
import re
from collections.abc import Sequence

from graders.checks.base import Subject
from graders.checks.invocation import InvocationCheck
from graders.compare import endings
from graders.compare.observation import Observation
from graders.results import Finding
from graders.run.notebook_program import NotebookProgram
from graders.run.request import RunRequest
from graders.sandbox.recording import Ending, Exchange, Frame, Recording
from graders.spec import kinds

_REST_WAS_RUN = "The other cells were run all the same."


def cell_faults(
    subject: Subject,
    program: NotebookProgram,
    request: RunRequest | None,
    skipped: Sequence[ast.stmt],
) -> list[Observation]:
    """What is wrong with the cells themselves, whatever a case gives them.

    `request` is one under which the notebook loads, if it does. `skipped` are the statements that
    were left out of that because they read input.
    """
    seen = [_unreadable(subject, error) for error in program.unreadable]
    if request is None:
        return seen
    failed = [error.lineno or 1 for error in program.unreadable]
    # From there on a cell may lack only what a case would have given, so the cases must tell.
    doubt = min((statement.lineno for statement in skipped), default=float("inf"))
    for ending in program.cell_failures(request):
        if not ending.frames or ending.frames[0].line > doubt or _lacks_a_given(subject, ending):
            break
        if not _follows_from(ending, [program.cell_at(line) for line in failed]):
            crash = endings.breakdown(
                Recording((Exchange(""),), ending), request.limits, subject.places
            )
            summary = crash.finding.summary.replace("The program crashes", "A cell stops", 1)
            seen.append(crash.amended(summary=summary, detail=_REST_WAS_RUN))
        failed.append(ending.frames[0].line)
    program.excuse(failed)
    return seen


def _unreadable(subject: Subject, error: SyntaxError) -> Observation:
    frame = Frame(subject.program.submission.main, error.lineno or 1)
    # Python's own numbers count through all the cells.
    cause = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg).rstrip(".")
    finding = Finding(
        kind=kinds.SYNTAX,
        summary=f"Python cannot read a cell: {cause}{'' if cause.endswith('?') else '.'}",
        hint="Fix this line, or the one just above it. Then restart and run all cells.",
        place=subject.places.at(frame, max(error.offset or 0, 0)),
        detail=_REST_WAS_RUN,
    )
    return Observation(finding)


def _lacks_a_given(subject: Subject, ending: Ending) -> bool:
    """Whether the error is for want of a file or an argument that a case supplies."""
    checks = (case.check for case in subject.spec.cases)
    given = [check.invocation for check in checks if isinstance(check, InvocationCheck)]
    if "IndexError" in ending.errors:
        place = subject.places.at(ending.frames[-1])
        return bool(place and "argv" in place.text and any(each.args for each in given))
    path = re.sub(r"^.*?'(?:\./)?|'$", "", ending.message)
    return "OSError" in ending.errors and any(path in each.files for each in given)


def _follows_from(ending: Ending, failed_cells: Sequence[str]) -> bool:
    """Whether it is for want of a name that a cell which failed would have defined."""
    name = re.match(r"name '(\w+)' is not defined", ending.message)
    if not (name and "NameError" in ending.errors):
        return False
    binding = rf"(?m)\b(?:def|class|import|as|for) +{name[1]}\b|^[\w ,]*\b{name[1]}\b[\w ,]*=(?!=)"
    return any(re.search(binding, cell) for cell in failed_cells)
