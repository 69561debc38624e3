"""How a program ended, where only its exit status and its last words can tell."""

import re
import signal

from graders.sandbox.recording import Ending, ExitKind

# How run-times word a fatal error. A failing status alone may be a `void main` or an `exit(1)`.
_ERROR_REPORT = (
    r"(?i)\berror\b|\wError\b|exception|\bpanic|traceback|\bfatal\b|\bline \d+|\.\w+:\d+"
)
_SIGNALS = {
    "SIGSEGV": "a segmentation fault: it used memory that is not its own",
    "SIGBUS": "a bus error: it used memory that is not its own",
    "SIGFPE": "an arithmetic error, such as a division by zero",
    "SIGABRT": "an abort",
    "SIGILL": "an illegal instruction, often a function that ends without its `return`",
    "SIGXFSZ": "a file that grew past the size limit",
}


def ending_by_status(status: int, output: str, is_build: bool) -> Ending:
    if status < 0:
        name = next((each.name for each in signal.Signals if each == -status), str(-status))
        if name == "SIGXCPU":
            return Ending(ExitKind.TIMED_OUT)
        return Ending(ExitKind.RAISED, f"It was ended by {_SIGNALS.get(name, f'signal {name}')}.")
    if status and (is_build or re.search(_ERROR_REPORT, output[-4000:])):
        return Ending(ExitKind.RAISED, f"It stopped with an error (exit status {status}).")
    return Ending(ExitKind.FINISHED, exited=True)
