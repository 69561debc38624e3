"""Grading on all cores. Each worker is a process that keeps one launcher for all its tasks."""

import atexit
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial
from typing import TypeVar

from graders.errors import CannotGradeError
from graders.intake.upload import Upload
from graders.pipeline import Settings, assess_upload
from graders.run.system import open_launcher
from graders.run.system.launch import Launcher
from graders.score.report import Report
from graders.score.rubric import score
from graders.spec.model import Spec

Task = TypeVar("Task")
Result = TypeVar("Result")
Grader = Callable[[Spec, Upload], Report]


def report_on(launcher: Launcher, seed: int, spec: Spec, upload: Upload) -> Report:
    return score(spec, assess_upload(spec, upload, launcher, Settings(seed)))


class Workers:
    def __init__(self, count: int | None, seed: int) -> None:
        self._seed = seed
        context = multiprocessing.get_context("spawn")
        self._pool = ProcessPoolExecutor(count, context, initializer=_follow_parent)

    def map(
        self, work: Callable[[Task, Grader], Result], tasks: Sequence[Task]
    ) -> Iterator[Result]:
        """The results in order. `work` must be a function at the top of its module."""
        try:
            yield from self._pool.map(partial(_perform, work, self._seed), tasks)
        except BrokenProcessPool:
            raise CannotGradeError(
                "A worker process ended early, perhaps for want of memory. Try again with --jobs 1."
            ) from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _perform(work: Callable[[Task, Grader], Result], seed: int, task: Task) -> Result:
    return work(task, partial(report_on, _own_launcher(), seed))


@cache
def _own_launcher() -> Launcher:
    launcher = open_launcher()
    atexit.register(launcher.close)
    return launcher


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""
    # Not SIG_IGN, which the graded programs would inherit.
    signal.signal(signal.SIGINT, lambda *_: None)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
