"""The questions and answers of `grade review`, at the keyboard."""

from collections import Counter, deque

from graders.cohort.answers import ANSWERS, entries_for, offered
from graders.cohort.decisions_file import add_decisions
from graders.cohort.marking import Marker, Topic
from graders.cohort.question_text import question_lines, source_lines
from graders.cohort.questions import Question, open_questions
from graders.errors import UsageError
from graders.report.layout import WIDTH, Line, Span, clipped, paragraph, show
from graders.text import amount, printable

_MOVES = {"e": "each one apart", "v": "view source", "s": "skip", "q": "quit"}
# Whatever a grader wants to do about one student, asked or not.
ANYTHING = Topic("")


def walk(marker: Marker, questions: deque[Question], by: str) -> None:
    asked = {(topic, each.key) for topic, students in questions for each in students}
    number = 0
    while questions:
        topic, students = questions.popleft()
        if topic != ANYTHING:  # An earlier answer, or another grader, may have settled it.
            marker.reread_decisions()
            students = [each for each in students if topic in marker.mark(each).topics]
        if not students:
            continue
        number += 1
        title = f"{number} of {number + len(questions)}: {topic.label or 'one student'}"
        show([[], [Span(f"── {clipped(title, WIDTH - 8)} ".ljust(WIDTH, "─"), "bold cyan")]])
        show(question_lines(topic, students, marker.mark(students[0])))
        move = _ask(marker, Question(topic, students), by)
        if move == "q":
            return
        if move == "e":
            questions.extendleft(Question(topic, [each]) for each in reversed(students))
        elif topic != ANYTHING:  # Waiving one code can bring others to light.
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
    show([[], *_menu_lines(menu)])
    while True:
        word, _, rest = printable(input("> ")).strip().partition(" ")
        spelled = {text.split()[0]: letter for letter, text in menu.items()}
        letter = spelled.get(word.lower(), word.lower())
        if letter not in menu:
            show(_menu_lines(menu))
        elif letter == "v":
            show(source_lines(marker.mark(students[0]).report))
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
        show(paragraph(str(error), style="yellow"))
        return False
    add_decisions(marker.store.decisions, entries)
    marker.reread_decisions()
    results: Counter[str] = Counter()
    settled = topic != ANYTHING
    for marked in map(marker.mark, students):
        report = marked.report
        score = "no grade" if report.score is None else amount(report.score)
        results[f"{score} ({' '.join(report.codes) or 'no code'})"] += 1
        settled = settled and topic not in marked.topics
    now = ", ".join(text + f" for {n}" * (len(students) > 1) for text, n in results.items())
    show(paragraph(f"Saved. The score is now {now}.", style="green"))
    return settled


def _menu_lines(menu: dict[str, str]) -> list[Line]:
    lines: list[Line] = [[]]
    for letter, text in menu.items():
        if sum(len(span.text) for span in lines[-1]) + len(text) + 2 > WIDTH:
            lines.append([])
        lines[-1] += [Span(letter, "bold cyan"), Span(f" {text}   ")]
    return lines
