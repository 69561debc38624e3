"""The review service: what waits for a grader, and the recording of what they decide."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from graders.checks import load_spec
from graders.cohort.decisions import Decision, Entry, add_decisions
from graders.cohort.fingerprints import digest
from graders.cohort.importing.students import Student
from graders.cohort.publish import Results, publish
from graders.cohort.rulings import TopicKind
from graders.cohort.scoring import ClassScorer, ScoredStudent
from graders.cohort.store import Store
from graders.errors import UsageError, suggest
from graders.files import read_text
from graders.review.questions import Question, open_questions
from graders.spec.catalog import find_spec
from graders.text import counted


class Review:
    """One grader's review of a results folder. Misuse raises UsageError, and saves nothing."""

    def __init__(self, folder: Path, by: str, spec: str | None = None) -> None:
        """`by` signs the decisions. `spec` says where the spec is, if it has moved."""
        self.by = by
        self._store = Store(folder)
        if (saved := self._store.saved()) is None:
            raise UsageError(
                f"{folder} holds no finished results. "
                f"First run `grade class SOURCE --out {folder}`."
            )
        course = saved.course
        here = course.spec if Path(course.spec).is_file() else course.assignment
        self.spec = load_spec(find_spec(spec or here))
        if course.spec_text != digest(read_text(self.spec.path)):
            raise UsageError(
                f"{self.spec.path} has changed since these results were made. "
                "Run the same `grade class` command again first: decisions are kept."
            )
        self._scorer = ClassScorer(self.spec, course, self._store)

    def find(self, wanted: str) -> Student:
        """The one student with this key, name, id, email or user name."""
        students = self._scorer.handed_in
        found = [each for each in students if each.key == wanted]
        found = found or [each for each in students if wanted.casefold() in each.known_as]
        if len(found) != 1:
            hint = suggest(wanted, [each.key for each in found or students])
            hint = hint if len(hint) < 200 else "Use the key in grades.csv."
            raise UsageError(f"'{wanted}' fits {counted(len(found), 'submission')}. {hint}")
        return found[0]

    def scored(self, students: Iterable[Student]) -> list[ScoredStudent]:
        """Their reports, with every decision that has been saved so far."""
        self._scorer.reread_decisions()
        return list(map(self._scorer.score, students))

    def questions(self, students: Iterable[Student] | None = None) -> list[Question]:
        """What waits for a grader, about these students or else the whole class."""
        self._scorer.reread_decisions()
        among = self._scorer.handed_in if students is None else students
        return open_questions(map(self._scorer.score, among))

    def decide(self, students: Sequence[Student], decision: Decision) -> list[ScoredStudent]:
        """Save one decision for each of the students, and give their new reports."""
        rubric = self.spec.rubric
        _check_names(decision.add, rubric.codes)
        _check_names(decision.award, rubric.extras)
        for scored in self.scored(students):
            _check_names(decision.confirm, scored.report.proposed)
            _check_names(decision.waive, scored.report.proposed + scored.report.codes)
        return self._save(students, [(each, decision) for each in students])

    def reapply(self, students: Sequence[Student]) -> list[ScoredStudent]:
        """Let the decisions about their earlier files count for the new ones."""
        decisions = []
        for scored in self.scored(students):
            for old in scored.ruling.outdated:
                decisions.append((scored.student, old.decision._replace(checked=())))
            decisions.append((scored.student, Decision(checked=(TopicKind.RESUBMISSION.value,))))
        return self._save(students, decisions)

    def publish(self) -> Results:
        """Bring the grades, the feedback and the gradebook up to date."""
        self._scorer.reread_decisions()
        return publish(self._scorer, self._store.kept_gradebook())

    def _save(
        self, students: Sequence[Student], decisions: Sequence[tuple[Student, Decision]]
    ) -> list[ScoredStudent]:
        entries = [
            Entry(student=student.key, content=student.content, decision=decision, by=self.by)
            for student, decision in decisions
        ]
        add_decisions(self._store.decisions, entries)
        return self.scored(students)


def _check_names(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise UsageError(f"'{name}' does not apply here. {suggest(name, known)}")
