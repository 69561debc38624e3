"""Grading many uploads against one spec, with the reports kept in memory."""

from collections.abc import Callable, Sequence

from graders.intake.upload import Upload
from graders.pipeline import Settings
from graders.sandbox.cores import default_workers
from graders.score.report import Report
from graders.score.rubric import score
from graders.spec.model import Spec
from graders.workers.pool import assess_all
from graders.workers.worker import Job, JobResult, Setup

# Gives the reports in the order of the uploads.
GradeAll = Callable[[Spec, Sequence[Upload]], list[Report]]


def grade_all(
    spec: Spec,
    uploads: Sequence[Upload],
    seed: int = 0,
    workers: int | None = None,
    after_each: Callable[[], object] = lambda: None,
) -> list[Report]:
    reports: dict[str, Report] = {}

    def done(job: Job, outcome: JobResult) -> None:
        reports[job.run] = score(spec, outcome.assessment)
        after_each()

    jobs = [Job(str(number), upload, student="") for number, upload in enumerate(uploads)]
    assess_all(
        Setup(spec, Settings(seed)), jobs, min(workers or default_workers(), len(jobs)), done
    )
    return [reports[job.run] for job in jobs]
