"""Chance and time under our control, so that a program runs the same way twice."""

import _thread
import os
import random
import sys
import time
from collections.abc import Callable

_SECOND = 10**9
_NEW_YEAR_2027 = 1_798_761_600 * _SECOND


class SeededChance:
    """Every ordinary source of chance is seeded. None is forced: that would hide range bugs.

    Dramatic pauses take no time, and a seed taken from the clock moves on between inputs.
    """

    def __init__(self) -> None:
        self._entropy = random.Random(0)
        self._nanoseconds, self._skipped = _NEW_YEAR_2027, 0.0
        self._main_thread = _thread.get_ident()
        self._real_sleep = time.sleep
        seed_with = random.Random.seed

        def seed(generator: random.Random, a: int | None = None, version: int = 2) -> None:
            seed_with(generator, self._entropy.getrandbits(64) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = vars(random)["_inst"].seed
        os.urandom = vars(random)["_urandom"] = self._entropy.randbytes
        vars(time).update(sleep=self._sleep, time=self._time, time_ns=self._time_ns)
        for name in ("monotonic", "perf_counter"):
            setattr(time, name, self._with_pauses(getattr(time, name)))

    def begin(self, seed: int) -> None:
        self._entropy.seed(seed)
        random.seed()
        self._nanoseconds += seed * (_SECOND // 1000)

    def advance(self, seconds: float = 1.0) -> None:
        """By up to twice as long, since some programs take the clock's last digits for chance."""
        least = int(seconds * _SECOND)
        self._nanoseconds += least + hash((self._nanoseconds, least)) % least

    def _sleep(self, seconds: float) -> None:
        # Another thread may be counting on the pause, and a bad argument must still fail.
        is_valid = isinstance(seconds, int | float) and seconds >= 0
        if _thread.get_ident() != self._main_thread or not is_valid:
            self._real_sleep(seconds)
        elif _other_threads_run():
            self._real_sleep(min(seconds, 0.05))
        self._skipped += seconds
        self._nanoseconds += int(min(seconds, _SECOND) * _SECOND)

    def _with_pauses(self, clock: Callable[[], float]) -> Callable[[], float]:
        """Or a loop that sleeps until this clock says so would spin, and look like a hang."""
        return lambda: clock() + self._skipped

    def _time(self) -> float:
        return self._time_ns() / _SECOND

    def _time_ns(self) -> int:
        self.advance(0.001)
        return self._nanoseconds


def _other_threads_run() -> bool:
    threading = sys.modules.get("threading")
    return bool(threading and any(not each.daemon for each in threading.enumerate()[1:]))
