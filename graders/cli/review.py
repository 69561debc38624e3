"""`grade review DIR`: walk through what waits for a grader, and record the answers."""

import argparse
import getpass
from collections import deque
from contextlib import suppress
from pathlib import Path

from graders.checks import load_spec
from graders.cli.options import Parser
from graders.cli.review_dialogue import ANYTHING, walk
from graders.cohort.fingerprints import digest
from graders.cohort.marking import Marker
from graders.cohort.publish import publish
from graders.cohort.questions import Question, open_questions
from graders.cohort.rulings import known_as
from graders.cohort.store import Store
from graders.cohort.summary import change_lines
from graders.errors import UsageError, suggest
from graders.files import read_text
from graders.report.layout import Span, paragraph, show
from graders.spec.catalog import find_spec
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
    marker = _marker(options)
    if options.student:
        questions = [_about_one(marker, options.student)]
    else:
        questions = open_questions(marker, marker.handed_in)
    with suppress(EOFError, KeyboardInterrupt):
        walk(marker, deque(questions), options.by)
    marker.reread_decisions()
    results = publish(marker, marker.store.kept_gradebook())
    waiting = results.overview.waiting
    left = f"Still to review: {counted(waiting, 'student')}." if waiting else "Nothing waits."
    show(change_lines(results.changes or []))
    for warning in results.overview.warnings:
        show(paragraph(warning, lead=[Span("Warning: ", "bold yellow")]))
    show([[], [Span(printable(f"{left} The results in {options.folder} are up to date."))]])
    return 0


def _marker(options: argparse.Namespace) -> Marker:
    store = Store(options.folder)
    if (saved := store.saved()) is None:
        raise UsageError(
            f"{options.folder} holds no finished results. "
            f"First run `grade class SOURCE --out {options.folder}`."
        )
    course = saved.course
    here = course.spec if Path(course.spec).is_file() else course.assignment
    spec = load_spec(find_spec(options.spec or here))
    if course.spec_text != digest(read_text(spec.path)):
        raise UsageError(
            f"{spec.path} has changed since these results were made. "
            "Run the same `grade class` command again first: decisions are kept."
        )
    return Marker(spec, course, store)


def _about_one(marker: Marker, wanted: str) -> Question:
    found = [each for each in marker.handed_in if each.key == wanted]
    found = found or [each for each in marker.handed_in if wanted.casefold() in known_as(each)]
    if len(found) != 1:
        hint = suggest(wanted, [each.key for each in found or marker.handed_in])
        hint = hint if len(hint) < 200 else "Use the key in grades.csv."
        raise UsageError(f"'{wanted}' fits {counted(len(found), 'submission')}. {hint}")
    return Question(ANYTHING, found)
