"""How many processes to start, and on which cores they run."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from graders.sandbox.family import status_fields

_LAST_CORE_FIELD = 36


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


def keep_off_our_core(process: int) -> None:
    """For one that starts up beside us: Linux is slow to move a new process to an idle core."""
    if sys.platform == "linux":
        with suppress(OSError, IndexError, ValueError):
            ours = int(status_fields("/proc/self")[_LAST_CORE_FIELD])
            if others := os.sched_getaffinity(0) - {ours}:
                os.sched_setaffinity(process, others)


def allow_all_cores(process: int) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(process, os.sched_getaffinity(0))
