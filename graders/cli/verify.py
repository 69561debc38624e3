"""`grade verify`: check a course's specs against their references and samples."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from graders.author.course import course_specs
from graders.author.mutants import fates_of, mutants_of
from graders.author.verify import Role, checks_of, run_checks
from graders.author.verify_text import (
    fault_lines,
    heading,
    mutant_lines,
    reference_remarks,
    rubric_remarks,
)
from graders.checks import load_spec
from graders.cli.options import Parser, add_jobs, add_seed
from graders.cli.progress import progress_bar
from graders.errors import CannotGradeError, GradeError, UsageError
from graders.intake.upload import Upload
from graders.report.layout import Span, paragraph, show
from graders.score.report import Report
from graders.spec.catalog import find_spec
from graders.spec.load import name_of
from graders.spec.model import Spec
from graders.text import counted, printable
from graders.workers.batch import grade_all

_DESCRIPTION = """\
Check that each spec loads, that each solution in reference/NAME/ earns full
marks, that the starter does not, and that each sample in
student_samples/NAME/VERDICT/ gets that verdict."""
_EPILOG = """\
exit status: 0 all is well (whatever mutants survive), 1 a reference or sample is
not as it should be, 2 misuse or a bad spec, 3 one could not be graded"""
# A fault of the course's own outranks one of this machine's.
_WORST_FIRST = (UsageError.status, 1, CannotGradeError.status, 0)


def main(arguments: list[str]) -> int:
    parser = Parser("verify", _DESCRIPTION, _EPILOG)
    add = parser.add_argument
    add("specs", nargs="*", metavar="SPEC", help="a name or a path (default: all of the course's)")
    add(
        "--mutants", action="store_true", help="plant bugs in Python references; list the unnoticed"
    )
    add_jobs(parser)
    add_seed(parser)
    options = parser.parse_intermixed_args(arguments)
    paths = dict.fromkeys(map(find_spec, options.specs)) or course_specs()
    statuses = [_verify(path, options.mutants, options.seed, options.jobs) for path in paths]
    return min(statuses, key=_WORST_FIRST.index)


def _verify(path: Path, with_mutants: bool, seed: int, jobs: int | None) -> int:
    try:
        spec = load_spec(path)
    except GradeError as error:
        show([heading("FAILED", name_of(path), "the spec does not load")])
        show([Span(f"  {printable(line)}")] for line in str(error).split("\n"))
        return error.status
    checks = checks_of(spec)
    grade = partial(_with_progress, seed, jobs)
    faults = [each for each in run_checks(spec, checks, grade) if each.problem]
    references = [check.path for check in checks if check.role is Role.REFERENCE]
    samples = counted(sum(check.role is Role.SAMPLE for check in checks), "sample")
    tally = (
        f"{counted(len(spec.cases), 'case')}, {counted(len(references), 'reference')}, {samples}"
    )
    if spec.needs.starter:
        tally += ", the starter"
    show([heading("FAILED" if faults else "ok", spec.name, tally)])
    show(reference_remarks(spec, references))
    show(rubric_remarks(spec))
    for fault in faults:
        show(fault_lines(spec, fault, seed))
    if with_mutants and any(fault.check.role is Role.REFERENCE for fault in faults):
        show(paragraph("No mutants were tried: fix the reference first.", 2))
    elif with_mutants:
        mutants = [mutant for each in references for mutant in mutants_of(spec, each)]
        show(mutant_lines(mutants, fates_of(spec, mutants, grade)))
    if faults and all(fault.ungraded for fault in faults):
        return CannotGradeError.status
    return int(bool(faults))


def _with_progress(
    seed: int, jobs: int | None, spec: Spec, uploads: Sequence[Upload]
) -> list[Report]:
    with progress_bar(len(uploads), label=spec.name) as advance:
        return grade_all(spec, uploads, seed, jobs, advance)
