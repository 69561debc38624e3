"""`grade PATH`: grade one submission."""

import argparse
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from graders import __version__
from graders.cli.options import Parser, add_grading_options
from graders.errors import CannotGradeError
from graders.report.formats import FORMATS
from graders.run.system import open_launcher

if TYPE_CHECKING:
    from graders.run.system.launch import Launcher
    from graders.score.report import Report

_EPILOG = """\
other commands (each has its own --help):
  grade list                  the assignments that can be graded
  grade doctor                the languages and protections on this machine

examples:
  grade submission.py         recognise the assignment and print its report
  grade submission.py -v      show every case
  grade work.zip --spec NAME --format json -o report.json

exit status: 0 nothing charged, 1 something charged, 2 misuse or a bad spec,
3 could not grade"""


def _parser() -> Parser:
    parser = Parser("", "Grade a program against its assignment, and explain the result.", _EPILOG)
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help="a file, a folder or a zip")
    add("-v", "--verbose", action="store_true", help="show every case with its dialogue")
    add("--format", choices=FORMATS, default="text", help="the report's format (default: text)")
    add("-o", "--output", type=Path, metavar="FILE", help="write the report to a file")
    add("--student", default="", metavar="NAME", help="the name that the header must give")
    add("--show-hidden", action="store_true", help="show the details of hidden cases")
    add_grading_options(parser)
    add("--version", action="version", version=f"grade {__version__}")
    return parser


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    with closing(open_launcher(options.portable)) as launcher:
        report = _grade(options, launcher)
    _write(report, options)
    return CannotGradeError.status if report.score is None else int(not report.passed)


def _grade(options: argparse.Namespace, launcher: "Launcher") -> "Report":
    # Imported only now, so that the launcher warms up meanwhile.
    from graders.api import confirming
    from graders.intake.upload import read_upload
    from graders.pipeline import Settings, adapted, assess_upload, choose_spec
    from graders.score.redact import for_student
    from graders.score.rubric import score

    upload = read_upload(options.path)
    spec = adapted(choose_spec(options.spec, upload, options.path), options.words, options.run)
    decisions = confirming(spec, options.confirm)
    settings = Settings(options.seed, options.student, options.require_sandbox)
    report = score(spec, assess_upload(spec, upload, launcher, settings), decisions)
    return report if options.show_hidden else for_student(report)


def _write(report: "Report", options: argparse.Namespace) -> None:
    from graders.files import write_atomically
    from graders.report.formats import render
    from graders.report.layout import write_lines
    from graders.report.text import report_lines

    if options.output:
        write_atomically(options.output, render(report, options.format, options.verbose))
    elif options.format == "text":
        write_lines(report_lines(report, options.verbose), sys.stdout)
    else:
        sys.stdout.write(render(report, options.format, options.verbose))
