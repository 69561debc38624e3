"""The review at a terminal: it shows each question, and turns typed answers into decisions."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence

from graders.cohort.decisions import Decision
from graders.cohort.importing.students import Student
from graders.cohort.rulings import Topic, TopicKind
from graders.cohort.scoring import ScoredStudent
from graders.errors import UsageError, suggest
from graders.labels import Label
from graders.report.layout import WIDTH, Line, Span, clipped, paragraph, show
from graders.report.text import case_lines, charge_lines, report_lines
from graders.review.questions import Question
from graders.review.service import Review
from graders.score.report import Report
from graders.spec.model import Spec
from graders.text import amount, counted, first_few, printable

_MOST_NAMED = 30
_POINTS = r"[0-9]{1,6}(\.[0-9]{1,2})?"


class Key(Label):
    """What a grader types first on a line."""

    CONFIRM = "c"
    WAIVE = "w"
    KEEP = "k"
    REAPPLY = "r"
    LATE = "l"
    ADD = "a"
    EXTRA = "x"
    DEDUCT = "d"
    COMMENT = "m"
    EACH = "e"
    VIEW = "v"
    SKIP = "s"
    QUIT = "q"


# The first word may be typed in place of the key.
_MENU = {
    Key.CONFIRM: "confirm [CODE]",
    Key.WAIVE: "waive [CODE]",
    Key.KEEP: "keep as it is",
    Key.REAPPLY: "reapply the earlier decisions",
    Key.LATE: "late DAYS",
    Key.ADD: "add CODE",
    Key.EXTRA: "extra NAME",
    Key.DEDUCT: "deduct POINTS",
    Key.COMMENT: "comment TEXT",
    Key.EACH: "each one apart",
    Key.VIEW: "view source",
    Key.SKIP: "skip",
    Key.QUIT: "quit",
}


def ask_about(review: Review, student: Student) -> None:
    """Take any decisions about one student, whether or not anything waits."""
    _show_title("1 of 1: one student")
    _Prompt(review, None, review.scored([student])).ask()


def ask_all(review: Review) -> None:
    """Ask each open question in turn, until none is left or the grader quits."""
    questions = deque(review.questions())
    asked = {(topic, each.key) for topic, students in questions for each in students}
    number = 0
    while questions:
        topic, students = questions.popleft()
        # An earlier answer, or another grader, may have settled it.
        group = [each for each in review.scored(students) if topic in each.topics]
        if not group:
            continue
        number += 1
        _show_title(f"{number} of {number + len(questions)}: {topic.label}")
        move = _Prompt(review, topic, group).ask()
        if move == Key.QUIT:
            return
        if move == Key.EACH:
            questions.extendleft(Question(topic, [each.student]) for each in reversed(group))
            continue
        # Waiving one code can bring others to light.
        for new in review.questions(students):
            if unasked := [each for each in new.students if (new.topic, each.key) not in asked]:
                asked.update((new.topic, each.key) for each in unasked)
                questions.append(Question(new.topic, unasked))


def _show_title(title: str) -> None:
    show([[], [Span(f"── {clipped(title, WIDTH - 8)} ".ljust(WIDTH, "─"), "bold cyan")]])


class _Prompt:
    """One question on the screen. Without a topic, it stays open until the grader leaves."""

    def __init__(self, review: Review, topic: Topic | None, group: Sequence[ScoredStudent]) -> None:
        self._review, self._topic, self._group = review, topic, group
        self._students = [each.student for each in group]

    def ask(self) -> Key | None:
        """Take answers until the question is settled, or is left by the key that is returned."""
        menu = _menu(self._review.spec, self._topic, len(self._group))
        keys = {word: key for key, text in menu.items() for word in (key.value, text.split()[0])}
        show([*_question_lines(self._topic, self._group), [], *_menu_lines(menu)])
        while not self._is_settled():
            word, _, rest = printable(input("> ")).strip().partition(" ")
            key = keys.get(word.lower())
            if key is None:
                show(_menu_lines(menu))
            elif key == Key.VIEW:
                show(_source_lines(self._group[0].report))
            elif key in (Key.EACH, Key.SKIP, Key.QUIT):
                return key
            else:
                self._answer(key, rest.strip())
        return None

    def _is_settled(self) -> bool:
        return self._topic is not None and all(self._topic not in e.topics for e in self._group)

    def _answer(self, key: Key, rest: str) -> None:
        try:
            if key == Key.REAPPLY:
                self._group = self._review.reapply(self._students)
            else:
                self._group = self._review.decide(self._students, self._decision(key, rest))
        except UsageError as error:
            show(paragraph(str(error), style="yellow"))
        else:
            show(paragraph(f"Saved. The score is now {_scores(self._group)}.", style="green"))

    def _decision(self, key: Key, rest: str) -> Decision:
        """Raises UsageError, which says what to type instead."""
        rubric = self._review.spec.rubric
        match key:
            case Key.KEEP if self._topic:
                return Decision(checked=(self._topic.label,))
            case Key.CONFIRM:
                return Decision(confirm=_names(rest or self._code_in_question(), rubric.codes))
            case Key.WAIVE:
                return Decision(waive=_names(rest or self._code_in_question(), rubric.codes))
            case Key.ADD:
                return Decision(add=_names(rest, rubric.codes))
            case Key.EXTRA:
                return Decision(award=_names(rest, rubric.extras, "extra credit"))
            case Key.LATE:
                return Decision(days_late=int(_matching("[0-9]{1,3}", rest, "l 2")))
            case Key.DEDUCT:
                return Decision(deduct=float(_matching(_POINTS, rest, "d 2.5")))
            case _:
                return Decision(comment=_matching(".+", rest, "m Well done."))

    def _code_in_question(self) -> str:
        if self._topic and self._topic.kind == TopicKind.PROPOSAL:
            return self._topic.about
        if self._topic and self._topic.kind == TopicKind.ZERO:
            return " ".join(each.code for each in self._group[0].report.charges if each.absorbs)
        return ""


def _names(text: str, known: Collection[str], what: str = "code") -> tuple[str, ...]:
    names = [each if each in known else each.upper() for each in text.replace(",", " ").split()]
    if not names:
        raise UsageError(f"Name the {what} after the letter. {suggest('', known)}")
    return tuple(names)


def _matching(pattern: str, text: str, example: str) -> str:
    if not re.fullmatch(pattern, text):
        raise UsageError(f"Type it like `{example}`.")
    return text


def _scores(group: Sequence[ScoredStudent]) -> str:
    counts: Counter[str] = Counter()
    for scored in group:
        report = scored.report
        score = "no grade" if report.score is None else amount(report.score)
        counts[f"{score} ({' '.join(report.codes) or 'no code'})"] += 1
    if len(group) == 1:
        return next(iter(counts))
    return ", ".join(f"{text} for {count}" for text, count in counts.items())


def _menu(spec: Spec, topic: Topic | None, students: int) -> dict[Key, str]:
    kind = topic.kind if topic else None
    has_codes = bool(spec.rubric.codes)
    fits = {
        Key.CONFIRM: has_codes and kind in (TopicKind.PROPOSAL, None),
        Key.WAIVE: has_codes,
        Key.ADD: has_codes,
        Key.KEEP: kind not in (TopicKind.PROPOSAL, None),
        Key.REAPPLY: kind == TopicKind.RESUBMISSION,
        Key.LATE: bool(spec.late),
        Key.EXTRA: bool(spec.rubric.extras),
        Key.EACH: students > 1,
    }
    return {key: text for key, text in _MENU.items() if fits.get(key, True)}


def _menu_lines(menu: dict[Key, str]) -> list[Line]:
    lines: list[Line] = [[]]
    for key, text in menu.items():
        if sum(len(span.text) for span in lines[-1]) + len(text) + 2 > WIDTH:
            lines.append([])
        lines[-1] += [Span(key.value, "bold cyan"), Span(f" {text}   ")]
    return lines


def _question_lines(topic: Topic | None, group: Sequence[ScoredStudent]) -> Iterator[Line]:
    first = group[0]
    names = first_few([each.student.name for each in group], _MOST_NAMED)
    if len(group) > 1:
        count = counted(len(group), "student")
        yield from paragraph(f"{count}, with identical findings: {names}", style="bold")
        yield from paragraph(f"Shown for {first.student.name}.", style="dim")
    else:
        yield from paragraph(names, style="bold")
    for flag in first.flags:
        yield from paragraph(flag, lead=[Span("Check: ", "bold yellow")])
    yield from _evidence_lines(topic, first.report)


def _evidence_lines(topic: Topic | None, report: Report) -> Iterator[Line]:
    match topic:
        case Topic(TopicKind.PROPOSAL, code):
            yield from charge_lines(next(p for p in report.proposals if p.code == code), True)
        case Topic(TopicKind.INCONCLUSIVE, name):
            yield from case_lines(next(c for c in report.inconclusive if c.name == name))
        case Topic(TopicKind.LATENESS):
            yield from paragraph(
                "The download marks this as late, but gives no time. Look it up on the platform, "
                "and enter the days past this student's own deadline. Until then it costs nothing."
            )
        case _:
            yield []
            yield from report_lines(report)
    if topic and topic.kind == TopicKind.RESUBMISSION:
        yield []
        yield from paragraph("Above is the new work, scored without the earlier decisions.")


def _source_lines(report: Report) -> Iterator[Line]:
    for name, text in report.sources.items():
        yield from paragraph(name, style="bold")
        for number, line in enumerate(text.removesuffix("\n").split("\n"), 1):
            yield [Span(f"{number:>5} │ ", "dim"), Span(printable(line).expandtabs(4))]
