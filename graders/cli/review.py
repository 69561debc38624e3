"""`grade review DIR`: walk through what waits for a grader, and record the answers."""

import argparse
import getpass
import sys
from collections import Counter, deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from graders.cli.options import Parser
from graders.cohort.answers import ANSWERS, entries_for, offered
from graders.cohort.decisions import add_decisions
from graders.cohort.evidence import question_lines, source_lines
from graders.cohort.fingerprints import digest
from graders.cohort.marking import Marker, Topic
from graders.cohort.publish import publish
from graders.cohort.questions import Question, open_questions
from graders.cohort.rulings import known_as
from graders.cohort.store import Store
from graders.cohort.summary import change_lines
from graders.errors import UsageError, suggest
from graders.files import read_text
from graders.report.layout import WIDTH, Line, Span, clipped, paragraph, write_lines
from graders.spec.catalog import find_spec
from graders.spec.load import load_spec
from graders.text import amount, counted, printable

_EPILOG = """\
Each answer is saved at once in DIR/decisions.yaml. When you leave, the grades,
the feedback and the gradebook are brought up to date."""
_MOVES = {"e": "each one apart", "v": "view source", "s": "skip", "q": "quit"}
# Whatever a grader wants to do about one student, asked or not.
_ANYTHING = Topic("")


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
        _walk(marker, deque(questions), options.by)
    marker.reread_decisions()
    results = publish(marker, marker.store.kept_gradebook())
    waiting = results.overview.waiting
    left = f"Still to review: {counted(waiting, 'student')}." if waiting else "Nothing waits."
    _show(change_lines(results.changes or []))
    for warning in results.overview.warnings:
        _show(paragraph(warning, lead=[Span("Warning: ", "bold yellow")]))
    _show([[], [Span(printable(f"{left} The results in {options.folder} are up to date."))]])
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
    return Question(_ANYTHING, found)


def _walk(marker: Marker, questions: deque[Question], by: str) -> None:
    asked = {(topic, each.key) for topic, students in questions for each in students}
    number = 0
    while questions:
        topic, students = questions.popleft()
        if topic != _ANYTHING:  # An earlier answer, or another grader, may have settled it.
            marker.reread_decisions()
            students = [each for each in students if topic in marker.mark(each).topics]
        if not students:
            continue
        number += 1
        title = f"{number} of {number + len(questions)}: {topic.label or 'one student'}"
        _show([[], [Span(f"── {clipped(title, WIDTH - 8)} ".ljust(WIDTH, "─"), "bold cyan")]])
        _show(question_lines(topic, students, marker.mark(students[0])))
        move = _ask(marker, Question(topic, students), by)
        if move == "q":
            return
        if move == "e":
            questions.extendleft(Question(topic, [each]) for each in reversed(students))
        elif topic != _ANYTHING:  # Waiving one code can bring others to light.
            for new in open_questions(marker, students):
                if unasked := [each for each in new.students if (new.topic, each.key) not in asked]:
                    asked.update((new.topic, each.key) for each in unasked)
                    questions.append(Question(new.topic, unasked))


def _ask(marker: Marker, question: Question, by: str) -> str:
    """Take answers until the question is settled, or left by the move that is returned."""
    topic, students = question
    menu = {letter: ANSWERS[letter] for letter in offered(marker.spec, topic)} | _MOVES
    if len(students) == 1:
        del menu["e"]
    _show([[], *_menu_lines(menu)])
    while True:
        word, _, rest = printable(input("> ")).strip().partition(" ")
        spelled = {text.split()[0]: letter for letter, text in menu.items()}
        letter = spelled.get(word.lower(), word.lower())
        if letter not in menu:
            _show(_menu_lines(menu))
        elif letter == "v":
            _show(source_lines(marker.mark(students[0]).report))
        elif letter in _MOVES:
            return letter
        elif _answer(marker, question, letter, rest.strip(), by):
            return ""


def _answer(marker: Marker, question: Question, letter: str, rest: str, by: str) -> bool:
    """Record it for every student, and say whether that settles the question."""
    topic, students = question
    try:
        entries = [
            entry._replace(by=by)
            for marked in map(marker.mark, students)
            for entry in entries_for(letter, rest, topic, marked, marker.spec)
        ]
    except UsageError as error:
        _show(paragraph(str(error), style="yellow"))
        return False
    add_decisions(marker.store.decisions, entries)
    marker.reread_decisions()
    results: Counter[str] = Counter()
    settled = topic != _ANYTHING
    for marked in map(marker.mark, students):
        report = marked.report
        score = "no grade" if report.score is None else amount(report.score)
        results[f"{score} ({' '.join(report.codes) or 'no code'})"] += 1
        settled = settled and topic not in marked.topics
    now = ", ".join(text + f" for {n}" * (len(students) > 1) for text, n in results.items())
    _show(paragraph(f"Saved. The score is now {now}.", style="green"))
    return settled


def _menu_lines(menu: dict[str, str]) -> list[Line]:
    lines: list[Line] = [[]]
    for letter, text in menu.items():
        if sum(len(span.text) for span in lines[-1]) + len(text) + 2 > WIDTH:
            lines.append([])
        lines[-1] += [Span(letter, "bold cyan"), Span(f" {text}   ")]
    return lines


def _show(lines: Iterable[Line]) -> None:
    write_lines(lines, sys.stdout)
