"""Rulings that need more variety than one sample can give."""

import pytest
from conftest import SAMPLES

HEADER = "# Ann Example\n# Project #4\n# 10/14/2026\n"
WIN = "you've won! it took {turn} turns"
LOSS = "Out of turns, the word was: {correct_word}"


@pytest.mark.parametrize(
    "header",
    [
        "#ann example\n",
        "# Name: Bo\n",
        "# 李明\n",
        "# Иванова Анна, Project 4\n",
        "# May Sample - Project #4 - May 3, 2026\n",
        "# Project 4 by Bo Sample for the intro class\n",
        "'''\nWordle\n\nAuthor: O'Sample\n'''\n",
        "#!/usr/bin/env python3\n# -*- coding: utf-8 -*-\n\n\n# Example, Ann\n",
        "# This program plays wordle\n# and was written by bo sample\n",
        "# Instructor: Dr. Example, student: Bo Sample\n",
        "import random\n# Ann Example\n",
        "import random  # ann example\n",
        "__author__ = 'Ann Example'\n",
    ],
)
def test_anything_that_could_be_a_name_is_one(wordle, header):
    assert wordle((HEADER, header)).codes == []


@pytest.mark.parametrize(
    "header",
    [
        "# Project #4\n# October 14th, 2026\n",
        "# Name:\n# Date:\n",
        "# Word Guessing Game\n# Example University\n# Instructor: Dr. Example\n",
        "'''\nCreated on Tue Oct 13 10:22:01 2026\n\n@author: user\n'''\n",
        "# <YOUR NAME HERE>, Project4.py, MM/DD/YYYY\n",
        "#!/usr/bin/env python3\n# -*- coding: utf-8 -*-\n",
        "import random\n# TODO 1: get_word\n",
        "import random\n# picks a random word from the list\n",
        "# This program lets the user guess a secret word in six tries\n",
    ],
)
def test_a_header_with_no_name(wordle, header):
    assert wordle((HEADER, header)).codes == ["A"]


@pytest.mark.parametrize(
    ("written", "student", "codes", "notes"),
    [
        ("Example, Ann", "Ann Example", [], 0),
        ("RENEE EXAMPLE", "Renée Example", [], 0),
        ("Ann Example", "Ann Maria Example", [], 0),
        ("李明", "李 明", [], 0),
        ("Annie Example", "Ann Example", [], 1),
        ("李明", "Ming Li", [], 1),
        ("Bo Sample", "Ann Example", ["A"], 0),
    ],
)
def test_a_known_student_is_looked_for(wordle, written, student, codes, notes):
    report = wordle(("Ann Example", written), student=student)
    assert (report.codes, len(report.notes)) == (codes, notes)


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        (WIN, "YOU'VE WON! IT TOOK {turn} TURNS", ["J"]),
        (WIN, "Congratulations!", ["J"]),
        (WIN, "you've won! it took {turn - 1} turns", ["E"]),
        (WIN, "Out of turns, the word was: {correct_word}", ["E"]),
        (LOSS, "Out of turns, the word was:", ["J"]),
        (LOSS, "Out of turns, the word was: {correct_word.upper()}", ["J"]),
        (LOSS, "Sorry, you lose", ["J"]),
        ("TURN {turn}:", "TURN {turn}/6:", ["J"]),
        ("TURN {turn}:", "TURN {turn - 1}:", ["H"]),
        ("TURN {turn}:", "TURN 1:", ["E"]),
        ('print("  ".join(value))', "print(*value, sep='\\n')", ["J"]),
        ('print("  ".join(value))', 'print("  ".join(value[:4]))', ["E"]),
        ('input("Your Guess: ")', 'input(print("Your Guess: ") or "")', ["J"]),
        ('input("Your Guess: ")', "input()", ["J"]),
        ("    turn = 1\n", "    print('\\nWelcome to Wordle!\\n')\n    turn = 1\n", ["H"]),
        ("🔴", "⬛", ["J"]),
        ("🔴", "🟥", []),
        ("🟢", "\\033[32m🟢\\033[0m", []),
        ("for mark in diff:", "for mark in diff[:4]:", ["E"]),
        ("return guess == answer", "return int(guess == answer)", ["E"]),
        ("    my_word =", "    random.seed(1)\n    my_word =", ["E"]),
        ("    my_word =", "    random.seed()\n    my_word =", []),
    ],
)
def test_meaning_decides_between_a_slip_and_a_fault(wordle, old, new, codes):
    assert wordle((old, new)).codes == codes


@pytest.mark.parametrize(
    "sample",
    ["J/lower_case_turn", "H/debug_print", "E/arguments_swapped", "E/win_not_noticed"],
)
def test_one_cause_is_told_once(graded, sample):
    (finding,) = graded(SAMPLES / "wordle" / sample, "wordle").findings
    assert len(finding.cases) > 2
    assert finding.place


def test_a_word_drawn_from_the_clock_is_varied(wordle):
    seeding = "    import time\n    random.seed(int(time.time()))\n    my_word ="
    assert wordle(("    my_word =", seeding)).codes == []


@pytest.mark.parametrize("seed", range(6))
def test_a_bad_word_never_becomes_a_chance_crash(wordle, seed):
    inline = "random.choice(['abc', 'horse', 'above', 'blame'])"
    changes = ("'email'", "'abc'"), ("correct_word = get_word()", f"correct_word = {inline}")
    assert wordle(*changes, seed=seed).codes == ["E", "H"]
