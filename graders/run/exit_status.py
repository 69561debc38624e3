"""How a program ended, where only its exit status and its last words can tell."""

import re
import signal

from graders.errors import CannotGradeError
from graders.sandbox.recording import Ending, ExitKind

# How most run-times word a fatal error, for a toolchain that has no `uncaught` of its own.
_ERROR_REPORT = (
    r"(?i)\berror\b|\wError\b|exception|\bpanic|traceback|\bfatal\b|\bline \d+|\.\w+:\d+"
)
# A stack overflow's report can be a thousand lines long, with its cause on the first.
_LAST_WORDS = 200_000
_SIGNALS = {
    "SIGSEGV": "a segmentation fault: it used memory that is not its own",
    "SIGBUS": "a bus error: it used memory that is not its own",
    "SIGFPE": "an arithmetic error, such as a division by zero",
    "SIGABRT": "an abort",
    "SIGILL": "an illegal instruction, often a function that ends without its `return`",
    "SIGXFSZ": "a file that grew past the size limit",
}


def ending_by_status(status: int, printed: str, uncaught: str) -> Ending:
    """A crash is a signal, or an error that the run-time reports as uncaught.

    A failing status alone may be a `void main`, or an `exit(1)` that the program means.
    """
    if status < 0:
        return _by_signal(-status)
    if status:
        pattern = uncaught or _ERROR_REPORT
        lines = printed[-_LAST_WORDS:].split("\n")
        if reports := tuple(line for line in lines if re.search(pattern, line)):
            return _failed(status)._replace(error_lines=reports, error_is_guessed=not uncaught)
    return Ending(ExitKind.FINISHED, exit_status=status, exited=True)


def killed_from_outside(signal_name: str) -> CannotGradeError:
    return CannotGradeError(
        f"The program was ended by {signal_name}, which grade did not send. The machine may have "
        "run out of memory. Run this again."
    )


def ending_of_build(status: int, printed: str) -> Ending:
    if status and re.search(
        r"(?m)^[\w+-]+: fatal error: Killed signal terminated program", printed
    ):
        raise killed_from_outside("SIGKILL")
    if status < 0:
        return _by_signal(-status)
    return _failed(status) if status else Ending(ExitKind.FINISHED, exit_status=0, exited=True)


def _failed(status: int) -> Ending:
    message = f"It stopped with an error (exit status {status})."
    return Ending(ExitKind.RAISED, message, exit_status=status)


def _by_signal(number: int) -> Ending:
    name = next((each.name for each in signal.Signals if each == number), str(number))
    if name in ("SIGKILL", "SIGTERM"):  # When we end a program, its status is never looked at.
        raise killed_from_outside(name)
    if name == "SIGXCPU":
        return Ending(ExitKind.TIMED_OUT)
    message = f"It was ended by {_SIGNALS.get(name, f'signal {name}')}."
    return Ending(ExitKind.RAISED, message, exit_status=-number)
