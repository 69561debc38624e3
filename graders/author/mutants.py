"""How strong a spec is: one bug at a time is planted in a reference, and each result is graded."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from graders.author.required import required_statements
from graders.compare.places import Places
from graders.intake.notebook import as_notebook, is_notebook
from graders.intake.submission import assemble
from graders.intake.upload import Upload, read_upload
from graders.run import python_source
from graders.run.bugs import Bug, BugKind, Planter
from graders.run.outline import Outline
from graders.sandbox.recording import Frame
from graders.score.report import Report
from graders.spec.model import Spec
from graders.workers.batch import GradeAll

# Most mutants fail one of the first few cases, which spares running the others.
_FIRST_CASES = 3


class Mutant(NamedTuple):
    upload: Upload
    file: Path
    line: int
    kind: str
    # The line as it was, and as it is now. A dropped statement leaves nothing.
    before: str
    after: str
    # In a notebook, its cell and the line in that.
    position: str = ""


class Fate(NamedTuple):
    caught: bool
    # For a survivor: what a grader would still have been told.
    remark: str = ""


def mutants_of(spec: Spec, reference: Path) -> list[Mutant]:
    """There are none unless the reference is in Python."""
    upload = read_upload(reference)
    submission = assemble(upload, spec)
    if not submission.toolchain.hosted:
        return []
    sources, saved_as = submission.sources, submission.saved_as
    # All in memory, or a helper's mutant would be read from the disk again, as it was.
    files = {
        **upload.files,
        **{saved_as[name]: data for name, data in submission.data.items()},
        **{saved_as[name]: _saved(saved_as[name], text) for name, text in sources.items()},
    }
    outline = Outline(python_source.parse_all(sources, submission.main), submission.main)
    planters = {name: Planter(sources[name]) for name in outline.trees}
    mutants, places = [], Places(submission, {})
    for name, statement in required_statements(spec, outline):
        for bug in planters[name].bugs_in(statement):
            changed = {saved_as[name]: _saved(saved_as[name], bug.planted_in(sources[name]))}
            mutated = upload._replace(files=files | changed, folder=None)
            file = (upload.folder or reference) / saved_as[name]
            mutant = Mutant(mutated, file, *_described(bug, sources[name]))
            place = places.at(Frame(name, mutant.line))
            mutants.append(mutant._replace(position=place.position if place and place.cell else ""))
    return mutants


def _saved(name: str, source: str) -> bytes:
    return as_notebook(source) if is_notebook(name) else source.encode()


def _described(bug: Bug, source: str) -> tuple[int, str, str, str]:
    index = source.count("\n", 0, bug.start)
    before, after = (text.split("\n")[index].strip() for text in (source, bug.planted_in(source)))
    is_gone = bug.kind is BugKind.DROPPED and after.partition("#")[0].strip() == bug.new
    return index + 1, bug.kind, before, "" if is_gone else after


def fates_of(spec: Spec, mutants: Sequence[Mutant], grade_all: GradeAll) -> list[Fate]:
    uploads = dict(enumerate(mutant.upload for mutant in mutants))
    if len(spec.cases) > 2 * _FIRST_CASES:
        early = grade_all(spec._replace(cases=spec.cases[:_FIRST_CASES]), [*uploads.values()])
        uploads = {n: each for n, each in uploads.items() if not _charged_for_a_case(early[n])}
    reports = dict(zip(uploads, grade_all(spec, [*uploads.values()]), strict=True))
    return [_fate(reports[n]) if n in reports else Fate(caught=True) for n in range(len(mutants))]


def _fate(report: Report) -> Fate:
    """Extra credit catches nothing: a student who attempts none could keep the same bug."""
    if any(term.points for term in report.deductions):
        return Fate(caught=True)
    if report.score is None:
        return Fate(False, f"It gets no grade. {report.reason}")
    return Fate(False, "A grader would be asked to look at it." if report.needs_review else "")


def _charged_for_a_case(report: Report) -> bool:
    """Findings about the program as a whole, such as that nothing works, need all the cases."""
    return bool(report.lost_cases) or any(
        finding.cases for charge in report.charges if charge.cost for finding in charge.findings
    )
