"""How many workers to start, and where they run."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress


def usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


def default_workers() -> int:
    """Half as many again as there are cores, since a worker often waits on its program."""
    return len(usable_cores()) * 3 // 2


def core_for_next(workers: int, taken: Sequence[int | None]) -> int | None:
    """The least used core. With fewer workers than cores there is none: each may use them all."""
    cores = usable_cores()
    return min(cores, key=taken.count) if workers >= len(cores) else None


def keep_on(core: int, process: int) -> None:
    """A worker, its server and its programs take turns, so on one core they share its cache."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(process, [core])
            # So that one which wakes the next is left to finish its own turn.
            if os.sched_getscheduler(process) == os.SCHED_OTHER:
                os.sched_setscheduler(process, os.SCHED_BATCH, os.sched_param(0))
