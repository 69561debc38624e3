"""The options that several commands share."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from graders.errors import UsageError


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str = "") -> None:
        super().__init__(
            prog=f"grade {command}".strip(),
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            # An abbreviation that works today would break when a flag is added.
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}.\n  See `{self.prog} --help`.")


def add_seed(parser: Parser) -> None:
    text = "seed for all random choices (default: 0)"
    parser.add_argument("--seed", type=int, default=0, metavar="N", help=text)


def add_jobs(parser: Parser) -> None:
    text = "how many to grade at once (default: 1.5 a core)"
    parser.add_argument("--jobs", type=_job_count, metavar="N", help=text)


def _job_count(text: str) -> int:
    with suppress(ValueError):
        if int(text) >= 1:
            return int(text)
    raise UsageError(f"--jobs must be 1 or more, not '{text}'.")


def add_grading_options(parser: Parser) -> None:
    add = parser.add_argument
    add("--spec", metavar="NAME_OR_PATH", help="the assignment (default: recognised from the file)")
    add_seed(parser)
    add("--confirm", action="append", default=[], metavar="CODE", help="charge a proposed code")
    add("--words", type=Path, metavar="FILE", help="use this word list in place of the spec's")
    add("--run", metavar="COMMAND", help="how to run any other language, as in 'racket {main}'")
    add("--require-sandbox", action="store_true", help="refuse to run without every protection")
    add("--portable", action="store_true", help="run Python as on Windows, with no sandbox")
