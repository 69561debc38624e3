"""The command line: python -m kitchen [--check] FILE."""

import io
import os
import sys

from .errors import KitchenError
from .parser import parse
from .tokens import decode

# Room for a game that loops by calling itself, and well inside Python 3.10's C stack.
RECURSION_LIMIT = 5000


def main(arguments: list[str]) -> int:
    paths = [argument for argument in arguments if argument != "--check"]
    if len(paths) != 1 or paths[0] in ("-h", "--help"):
        print("usage: python -m kitchen [--check] FILE", file=sys.stderr)
        return 2
    sys.setrecursionlimit(RECURSION_LIMIT)
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    try:
        program = parse(_read_source(paths[0]))
        if "--check" not in arguments:
            program.run({})
    except KitchenError as error:
        print(f"{paths[0]}:{error.line}: {error.message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError:
        # Nobody is reading any more. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0


def _read_source(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return decode(file.read())
    except OSError as error:
        raise KitchenError(f"this file cannot be read ({error.strerror})", 1) from None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
