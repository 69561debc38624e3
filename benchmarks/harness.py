"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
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
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=ENVIRONMENT | dict(env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
    return time.perf_counter() - start, done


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
