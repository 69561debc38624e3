"""What a program starts with: none of the grader's environment, and none of its import path."""

import os
import sys
from pathlib import Path

ENVIRONMENT = {
    "PATH": os.defpath,
    "LANG": "C.UTF-8",
    "TERM": "xterm",
    "USER": "student",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONWARNINGS": "ignore",
    # Which plugins this machine has must change no result, and ours cannot be read from here.
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
}


def python_command(module: str, call: str) -> list[str]:
    """Start one of `child`'s modules, with nothing of ours left on the student's import path."""
    home = str(Path(__file__).resolve().parents[2])
    program = (
        f"import sys; sys.path[0] = {home!r}; from graders.sandbox.child import {module}; "
        f"del sys.path[0]; sys.dont_write_bytecode = True; {module}.{call}"
    )
    return [sys.executable, "-s", "-c", program]


def python_environment() -> dict[str, str]:
    """The clean environment, with what this Python needs in order to start."""
    needed = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
    return ENVIRONMENT | {name: os.environ[name] for name in needed if name in os.environ}
