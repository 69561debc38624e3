"""Chance and time under our control, so that a program runs the same way twice."""

import _thread
import os
import random
import sys
import time

_NEW_YEAR_2027 = 1_798_761_600.0


def fix_chance(seed: int) -> None:
    """Seed every ordinary source of randomness. Nothing is forced: that would hide range bugs."""
    entropy = random.Random(seed)
    seed_with = random.Random.seed

    def seed_from_entropy(self: random.Random, a: object = None, version: int = 2) -> None:
        seed_with(self, entropy.getrandbits(64) if a is None else a, version)  # type: ignore[arg-type]

    random.Random.seed = seed_from_entropy  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    random.seed()
    os.urandom = vars(random)["_urandom"] = entropy.randbytes


class Clock:
    """Dramatic pauses take no time, and a seed taken from the clock moves on between inputs."""

    def __init__(self, seed: int) -> None:
        self._skipped = 0.0
        self._start = _NEW_YEAR_2027 + seed % 1_000_003
        self._main_thread = _thread.get_ident()
        self._sleep = time.sleep

    def advance(self, seconds: float = 1.0) -> None:
        self._skipped += seconds

    def install(self) -> None:
        def sleep(seconds: float) -> None:
            # Another thread may be counting on the pause, and a bad argument must still fail.
            if _thread.get_ident() != self._main_thread or not (
                isinstance(seconds, int | float) and seconds >= 0
            ):
                self._sleep(seconds)
            elif _other_threads_run():
                self._sleep(min(seconds, 0.05))
            self.advance(seconds)

        def now() -> float:
            self.advance(0.001)
            return self._start + self._skipped

        def now_ns() -> int:
            return int(now() * 1e9)

        vars(time).update(sleep=sleep, time=now, time_ns=now_ns)


def _other_threads_run() -> bool:
    threading = sys.modules.get("threading")
    return bool(threading and any(not each.daemon for each in threading.enumerate()[1:]))
