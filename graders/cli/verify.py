"""`grade verify`: check a course's specs against their references and samples."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from graders.author.course import REFERENCES, course_specs, folder_for, from_here, references_of
from graders.author.mutants import Fate, Mutant, fates_of, mutants_of
from graders.author.verify import Checked, checks_of, run_checks
from graders.cli.options import Parser
from graders.errors import CannotGradeError, GradeError, UsageError
from graders.intake.upload import Upload
from graders.report.layout import WIDTH, Line, Span, clipped, paragraph, write_lines
from graders.score.report import Report
from graders.spec.catalog import available_specs, find_spec
from graders.spec.load import load_spec, name_of
from graders.spec.model import Spec
from graders.text import counted, printable
from graders.workers.batch import grade_all

_DESCRIPTION = """\
Check that each spec loads, that each solution in reference/NAME/ earns full
marks, and that each sample in student_samples/NAME/VERDICT/ gets that verdict."""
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
    add("--jobs", type=int, metavar="N", help="how many to grade at once (default: 1.5 a core)")
    add("--seed", type=int, default=0, metavar="N", help="seed for all random choices (default: 0)")
    options = parser.parse_intermixed_args(arguments)
    if options.jobs is not None and options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    paths = dict.fromkeys(map(find_spec, options.specs)) or course_specs()
    statuses = [_verify(path, options.mutants, options.seed, options.jobs) for path in paths]
    return min(statuses, key=_WORST_FIRST.index)


def _verify(path: Path, with_mutants: bool, seed: int, jobs: int | None) -> int:
    try:
        spec = load_spec(path)
    except GradeError as error:
        _show([_heading("FAILED", name_of(path), "the spec does not load")])
        _show([Span(f"  {printable(line)}")] for line in str(error).split("\n"))
        return error.status
    checks = checks_of(spec)
    grade = partial(_with_progress, seed, jobs)
    faults = [each for each in run_checks(spec, checks, grade) if each.problem]
    references = [check.path for check in checks if check.verdict is None]
    samples = counted(len(checks) - len(references), "sample")
    tally = (
        f"{counted(len(spec.cases), 'case')}, {counted(len(references), 'reference')}, {samples}"
    )
    _show([_heading("FAILED" if faults else "ok", spec.name, tally), *_remarks(spec, references)])
    for fault in faults:
        _show(_fault_lines(spec, fault, seed))
    if with_mutants and any(fault.check.verdict is None for fault in faults):
        _show(paragraph("No mutants were tried: mend the reference first.", 2))
    elif with_mutants:
        mutants = [mutant for each in references for mutant in mutants_of(spec, each)]
        _show(_mutant_lines(mutants, fates_of(spec, mutants, grade)))
    if faults and all(fault.ungraded for fault in faults):
        return CannotGradeError.status
    return int(bool(faults))


def _show(lines: Iterable[Line]) -> None:
    write_lines(lines, sys.stdout)
    sys.stdout.flush()


def _with_progress(
    seed: int, jobs: int | None, spec: Spec, uploads: Sequence[Upload]
) -> list[Report]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    console = Console(stderr=True)
    if not console.is_interactive:
        return grade_all(spec, uploads, seed, jobs)
    with Progress(console=console, transient=True) as progress:
        task = progress.add_task(escape(spec.name), total=len(uploads))
        return grade_all(spec, uploads, seed, jobs, partial(progress.advance, task))


def _heading(word: str, name: str, text: str) -> Line:
    colour = "green" if word == "ok" else "red"
    return [Span(f"{word} ", f"bold {colour}"), Span(printable(name), "bold"), Span(f": {text}")]


def _remarks(spec: Spec, references: Sequence[Path]) -> Iterator[Line]:
    for folder in references_of(spec).others:
        wanted = " or ".join(spec.signature.submit) or "program"
        text = f"{from_here(folder)} was left out: it holds no {wanted}."
        yield from paragraph(text, 2, style="dim")
    if not references:
        folder = from_here(folder_for(spec.path, REFERENCES))
        text = f"Nothing shows that full marks can be earned: put a solution in {folder}."
        yield from paragraph(text, 2, style="yellow")


def _fault_lines(spec: Spec, fault: Checked, seed: int) -> Iterator[Line]:
    path = from_here(fault.check.path)
    yield [Span(f"  {printable(str(path))}", "bold")]
    for text in filter(None, [fault.problem, fault.evidence]):
        yield from paragraph(text, 4)
    if fault.evidence:
        known = available_specs().get(spec.name)
        named = spec.name if known and known.resolve() == spec.path else from_here(spec.path)
        words = ["grade", path, "--spec", named, "--show-hidden", *["--seed", seed] * bool(seed)]
        yield [Span(f"    See: {printable(shlex.join(map(str, words)))}", "dim")]


def _mutant_lines(mutants: Sequence[Mutant], fates: Sequence[Fate]) -> Iterator[Line]:
    if not mutants:
        text = "No mutants: they need a Python reference with code outside its main guard."
        yield from paragraph(text, 2, style="yellow")
        return
    survivors = [pair for pair in zip(mutants, fates, strict=True) if not pair[1].caught]
    for mutant, fate in survivors:
        place = printable(f"{from_here(mutant.file)}:{mutant.line}")
        yield [Span(f"  {place}", "bold"), Span(f"  {mutant.kind}")]
        # A long line is shown from shortly before its change.
        pairs = enumerate(zip(mutant.before, mutant.after, strict=False))
        same = next((index for index, (old, new) in pairs if old != new), 0)
        cut = max(0, same - 30) if same > WIDTH - 20 else 0
        for sign, text, colour in (("-", mutant.before, "red"), ("+", mutant.after, "green")):
            if text:
                shown = clipped("[…]" * bool(cut) + text[cut:], WIDTH - 6)
                yield [Span(f"    {sign} {shown}", colour)]
        if fate.remark:
            yield from paragraph(fate.remark, 4, style="dim")
    caught = len(mutants) - len(survivors)
    text = f"Caught {caught} of {counted(len(mutants), 'mutant')} ({caught / len(mutants):.1%})."
    yield from paragraph(text, 2, style="bold")
    if survivors:
        yield from paragraph(
            f"The {len(survivors)} above kept full marks. Add a case for each, unless it behaves "
            "the same or the handout allows it.",
            2,
        )
