"""A progress bar on standard error, where a person is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from graders.report.layout import takes_control_codes
from graders.text import printable


@contextmanager
def progress_bar(total: int, done: int = 0, label: str = "") -> Iterator[Callable[[], None]]:
    """Gives the function that counts one more as done."""
    if done == total or not takes_control_codes(sys.stderr):
        yield lambda: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task(printable(label), total=total, completed=done)
        yield lambda: bar.advance(task)
