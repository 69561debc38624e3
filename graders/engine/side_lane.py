"""Running cases side by side: a thread takes those that the caller has not yet claimed."""

from collections.abc import Callable, Iterable
from queue import SimpleQueue
from threading import Lock, Thread
from types import TracebackType

from graders.engine.verdict import Verdict
from graders.spec.model import Case


class SideLane:
    """It works from the last case back. From the first, the caller would only trail behind it."""

    def __init__(self, cases: Iterable[Case], run: Callable[[Case], Verdict]) -> None:
        self._waiting = {case.name: case for case in cases}
        self._taken: dict[str, SimpleQueue[Verdict | Exception]] = {}
        self._run, self._lock = run, Lock()
        self._thread = Thread(target=self._work, daemon=True)

    def __enter__(self) -> "SideLane":
        if self._waiting:
            self._thread.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trail: TracebackType | None
    ) -> None:
        with self._lock:
            self._waiting.clear()
        # After Ctrl-C, closing the launcher ends the run sooner than waiting for it would.
        if self._thread.is_alive() and kind is not KeyboardInterrupt:
            self._thread.join()

    def claim(self, case: Case) -> Verdict | None:
        """The case's verdict if this lane has begun it. Otherwise it is now the caller's."""
        with self._lock:
            self._waiting.pop(case.name, None)
            if case.name not in self._taken:
                return None
        if isinstance(result := self._taken[case.name].get(), Exception):
            raise result
        return result

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    return
                name, case = self._waiting.popitem()
                self._taken[name] = SimpleQueue()
            try:
                self._taken[name].put(self._run(case))
            except Exception as error:
                self._taken[name].put(error)
                return
