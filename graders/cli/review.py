"""`grade review DIR`: walk through what waits for a grader, and record the answers."""

import getpass
from contextlib import suppress
from pathlib import Path

from graders.cli.options import Parser
from graders.cohort.summary import change_lines
from graders.report.layout import Span, paragraph, show
from graders.review import terminal
from graders.review.service import Review
from graders.text import counted, printable

_EPILOG = """\
Each answer is saved at once in DIR/decisions.yaml. When you leave, the grades,
the feedback and the gradebook are brought up to date."""


def main(arguments: list[str]) -> int:
    parser = Parser("review", "Decide proposed codes, inconclusive cases and zeros.", _EPILOG)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the results of `grade class`")
    add("--student", metavar="NAME_OR_ID", help="look at one student, whether asked about or not")
    add("--by", default="", metavar="NAME", help="who decides (default: your user name)")
    add("--spec", metavar="NAME_OR_PATH", help="where the spec is, if it has moved")
    options = parser.parse_args(arguments)
    with suppress(KeyError, OSError, ImportError):  # A container's user may have no name.
        options.by = options.by or getpass.getuser()
    review = Review(options.folder, options.by, options.spec)
    with suppress(EOFError, KeyboardInterrupt):
        if options.student:
            terminal.ask_about(review, review.find(options.student))
        else:
            terminal.ask_all(review)
    results = review.publish()
    waiting = results.overview.waiting
    left = f"Still to review: {counted(waiting, 'student')}." if waiting else "Nothing waits."
    show(change_lines(results.changes or []))
    for warning in results.overview.warnings:
        show(paragraph(warning, lead=[Span("Warning: ", "bold yellow")]))
    show([[], [Span(printable(f"{left} The results in {options.folder} are up to date."))]])
    return 0
