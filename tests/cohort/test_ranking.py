"""Ranking by a measure, in a spec that the engine has never seen."""

import re

import pytest
from class_kit import Course
from conftest import write

from graders.cohort.importing.handin import Identity
from graders.cohort.importing.students import Student
from graders.cohort.ranking import standings
from graders.score.report import Report
from graders.spec.model import Ranking

SPEC = """
format: 1
languages: python
words: words.txt
cases:
  plays: {referee: count}
rubric:
  points: 12
  codes:
    C: {cost: 100%, means: It crashes., for: [crash]}
ranking:
  measure: total_strokes
  best: lowest
  awards: [8, 4, 2]
  show: [mean_strokes]
  uncertainty: standard_error
  unranked: [C]
"""
REFEREE = """
def count(game):
    if strokes := game.read().partition("\\n")[0]:
        game.measure("total_strokes", int(strokes) * len(game.words))
        game.measure("mean_strokes", int(strokes))
        game.measure("standard_error", 0.25)
"""


@pytest.fixture
def course(tmp_path):
    strokes = {"ann": 3, "bo": 5, "cy": 5, "di": 6}
    work = {f"{who}.py": f"print({n})" for who, n in strokes.items()}
    course = Course(tmp_path, work | {"ed.py": "print(1)\n1 / 0", "flo.py": "print()"}, SPEC)
    write(course.spec.with_name("referee.py"), REFEREE)
    write(course.spec.with_name("words.txt"), "one\ntwo\n")
    return course


def test_ties_share_the_better_award_and_the_next_place_is_skipped(course):
    said = course.grade().said
    assert "1 ann 6 3 ±0.25 +8 2 bo 10 5 ±0.25 +4 2 cy 10 5 ±0.25 +4 4 di 12 6 ±0.25 -" in said
    assert "unranked: code C - flo unranked: not measured" in said
    assert list(course.column("bonus").values()) == ["8", "4", "4", "0", "0", "0"]
    assert list(course.column("score").values()) == ["20", "16", "16", "12", "0", "12"]
    table = course.text("index.html").partition('id="standings"')[2]
    assert "1 ann +8 6 3 ±0.25" in " ".join(re.sub("<.*?>", " ", table).split())
    assert "Place 2 of 4, by total strokes." in course.text("reports/bo.txt")

    course.review("a C\n", "--student", "ann")
    assert list(course.column("bonus").values()) == ["0", "8", "8", "2", "0", "0"]


def test_another_word_list_plays_the_tournament_again(course):
    course.grade()
    words = write(course.root / "ours.txt", "# Ours\nSIX\nTEN\nONE\n")
    assert "1 ann 9 3" in course.grade("--words", words).said


def test_the_highest_can_win_and_a_group_takes_one_place():
    def scored(name, submission, height):
        report = Report("", "", "", 1, 1, measures={"height": height})
        return Student(name, Identity(name), submission), report

    entrants = [scored("cy", "solo", 0.2), scored("ann", "pair", 0.3), scored("bo", "pair", 0.3)]
    rows = standings(Ranking("height", False, (8, 4, 2)), entrants).rows
    assert [(row.name, row.place, row.bonus) for row in rows] == [
        ("ann", 1, 8),
        ("bo", 1, 8),
        ("cy", 2, 4),
    ]
