"""What the benchmarks share."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "student_samples"
GRADE = [sys.executable, "-m", "graders"]
# Python's bytecode cache is part of any real installation.
ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}


def timed(
    command: Sequence[object],
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> tuple[float, "subprocess.CompletedProcess[str]"]:
    """The whole process's wall time, and its result."""
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=ENVIRONMENT | dict(env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            out, errors = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            _kill_family(process.pid)
            raise
    seconds = time.perf_counter() - start
    return seconds, subprocess.CompletedProcess(process.args, process.returncode, out, errors)


def _kill_family(root: int) -> None:
    """A peer's endless loop that was left spinning would spoil every later figure."""
    listing = subprocess.run(["ps", "-Ao", "pid=,ppid="], capture_output=True, text=True).stdout
    pairs = [tuple(map(int, line.split())) for line in listing.splitlines()]
    family = [root]
    for member in family:
        family += [pid for pid, parent in pairs if parent == member]
    for pid in family:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@contextmanager
def busy_cores() -> Iterator[None]:
    """A spinning process on each core. Each stops by itself once this one is gone."""
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(10**5))"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(os.cpu_count() or 1)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()
