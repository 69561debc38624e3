"""`grade class`, up to the point where every submission has a stored run."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from graders.cohort.fingerprints import content_of, digest
from graders.cohort.importing.handin import Handin, read_handin
from graders.cohort.importing.platforms import ClassDownload
from graders.cohort.importing.students import Student
from graders.cohort.store import Store
from graders.errors import UsageError
from graders.intake.recognise import OR_PATH, recognise
from graders.intake.upload import Upload
from graders.results import Assessment
from graders.spec.catalog import available_specs
from graders.text import listed
from graders.workers.pool import assess_all
from graders.workers.worker import Job, JobResult, Setup

_VOTES, _MOST_TRIED = 5, 40


def recognise_class(intake: ClassDownload, source: Path) -> Path:
    """The spec that most of a few submissions are for. One stray upload decides nothing."""
    specs = available_specs(source)
    votes: Counter[Path] = Counter()
    for handin in sorted(intake.handins, key=lambda each: digest(each.label))[:_MOST_TRIED]:
        with suppress(UsageError):
            votes[recognise(read_handin(intake.download, handin), specs)] += 1
        if votes.total() == _VOTES:
            break
    for path, count in votes.most_common(1):
        if count * 3 >= votes.total() * 2:
            return path
    names = [name for name, path in specs.items() if path in votes]
    problem = (
        f"{source} holds work for {listed(names)}"
        if names
        else f"Cannot tell which assignment {source} is for"
    )
    raise UsageError(f"{problem}. Add --spec with one of: {', '.join(names or specs)}{OR_PATH}")


class ClassRunner(NamedTuple):
    """Assesses the submissions of a download that have no stored run yet."""

    intake: ClassDownload
    setup: Setup
    # Of the spec, the options and the grader.
    fingerprint: str
    store: Store

    def identified(self, students: Sequence[Student]) -> tuple[Student, ...]:
        """The students, with the fingerprints of their files and of the run that they need."""
        return tuple(
            self._read(each, handin)[0] if handin else each for each, handin in self._of(students)
        )

    def pending(self, students: Sequence[Student]) -> list[Student]:
        """One student for each run that is not stored yet."""
        runs = {student.run: student for student in students if student.run}
        return [student for run, student in runs.items() if not self.store.is_done(run)]

    def run(self, pending: Sequence[Student], workers: int, advance: Callable[[], None]) -> None:
        """Each outcome is stored as it comes, which is all that resuming needs."""

        def keep(run: str, outcome: JobResult) -> None:
            self.store.keep(run, outcome)
            advance()

        def jobs() -> Iterator[Job]:
            for student, handin in self._of(pending):
                assert handin
                now, upload = self._read(student, handin)
                if now.run != student.run:
                    upload = "The files changed during grading. Run the command again."
                if isinstance(upload, Upload):
                    yield Job(run=student.run, upload=upload, student=student.signature)
                else:
                    refusal = Assessment(handin.label, ungraded=upload)
                    keep(student.run, JobResult(refusal, retry=now.run != student.run))

        workers = min(workers, len(pending))
        assess_all(self.setup, jobs(), workers, lambda job, outcome: keep(job.run, outcome))

    def _of(self, students: Sequence[Student]) -> Iterator[tuple[Student, Handin | None]]:
        handins = {handin.label: handin for handin in self.intake.handins}
        return ((student, handins.get(student.submission)) for student in students)

    def _read(self, student: Student, handin: Handin) -> tuple[Student, Upload | str]:
        """The student with fingerprints, and the upload or else why it cannot be read."""
        upload: Upload | str
        try:
            upload = read_handin(self.intake.download, handin, self.setup.spec.signature.submit)
            content = content_of(upload)
            parts = [part for pair in upload.files.items() for part in pair] + [*upload.notes]
        except Exception as error:  # Whatever one upload does to a library, the others go on.
            known = isinstance(error, UsageError)
            upload = str(error) if known else f"It cannot be read ({error!r}). Ask for it again."
            content, parts = digest(upload)[:12], [upload]
        run = digest(self.fingerprint, handin.label, student.signature, *parts)
        return student._replace(content=content, run=run), upload
