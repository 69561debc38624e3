"""The locks that let reviews and class runs share a results folder.

There are three, so that a grader never waits for long work. A command that needs several takes
them in this order, which rules out a deadlock:

- `running` is held for a whole `grade class`. A second one waits, since each removes the runs that
  it has no use for.
- `publishing` is held from reading the class list until all that is made from it has been written,
  so an older class list never replaces a newer one.
- `state` is held for moments: to add decisions, to replace the class list, or to read both.

They are the operating system's locks, so a killed command leaves none behind.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from graders.errors import UsageError

_POLL_SECONDS = 0.005


class Locks:
    """The locks of one results folder. They exclude other threads as well as other processes."""

    def __init__(self, folder: Path, decisions: Path) -> None:
        self._folder, self._decisions = folder, decisions

    def running(self, before_waiting: Callable[[], object]) -> AbstractContextManager[None]:
        return _held(self._folder / "running.lock", before_waiting)

    def publishing(self) -> AbstractContextManager[None]:
        return _held(self._folder / "publishing.lock")

    def state(self) -> AbstractContextManager[None]:
        return _held(self._folder / "state.lock")

    @contextmanager
    def deciding(self) -> Iterator[None]:
        """`state`, and a lock beside a linked `decisions.yaml`, which other folders may share."""
        with ExitStack() as stack:
            stack.enter_context(self.state())
            if self._decisions.is_symlink():
                shared = self._decisions.resolve()
                stack.enter_context(_held(shared.with_name(f".{shared.name}.lock")))
            yield


@contextmanager
def _held(path: Path, before_waiting: Callable[[], object] = lambda: None) -> Iterator[None]:
    lock = FileLock(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            before_waiting()
            lock.acquire(poll_interval=_POLL_SECONDS)
    except OSError as error:
        raise UsageError(
            f"Cannot lock {path}: {error.strerror}. Keep the results where you can write."
        ) from None
    try:
        yield
    finally:
        lock.release()
