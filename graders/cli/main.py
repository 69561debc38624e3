"""Picks the subcommand, and turns every failure into one message and an exit status."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from graders.cli.commands import choose_command, overview
from graders.errors import CannotGradeError, GradeError, UsageError
from graders.text import printable

_START = """\
grade runs a student's program against its assignment, and explains the result.
To start, give it the program: grade FILE

{overview}

Add --help to any of these for its options."""
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if arguments is None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        # Start-up makes many objects and frees few, so searching them is time lost, at exit too.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    if not words:
        print(_START.format(overview=overview()), file=sys.stderr)
        return UsageError.status
    try:
        module, words = choose_command(words)
        status: int = import_module(f"graders.cli.{module}").main(words)
        sys.stdout.flush()
    except GradeError as error:
        print(f"grade: {printable(str(error))}", file=sys.stderr)
        return error.status
    except KeyboardInterrupt:
        print("\ngrade: Stopped.", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # As in `grade ... | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if os.environ.get("GRADE_DEBUG"):
            raise
        print(
            f"grade: No grade was given, through a fault in grade itself: "
            f"{type(error).__name__}: {printable(str(error))}\n"
            "  Please report it, with what GRADE_DEBUG=1 prints for the same command.",
            file=sys.stderr,
        )
        return CannotGradeError.status
    return status
