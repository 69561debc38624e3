"""An instructor's own assignment, with both functions and a main program."""

import pytest
from conftest import run_grade, write

from graders.report import html_format, markdown, text

CASES = """
cases:
  doubles: {call: double(2), returns: 4}
  talks:
    transcript: |
      Number: <<2>>
      Twice: 4
"""
RULE = "rules:\n  signed: {header: name}\n"
ONE_CODE = "rubric:\n  codes:\n    A: {cost: 1, for: signed, means: No name.}\n"
DOUBLE = "def double(n):\n    return n * 2\n"
MAIN = "print('Twice:', double(int(input('Number: '))))\n"
GUARDED = f"if __name__ == '__main__':\n    {MAIN}"


@pytest.mark.parametrize(
    ("expected", "actual", "kind"),
    [
        ("Coins 25 10 5", "Coins 25 10", "wrong output"),
        ("Coins 25, 10", "Coins 25, 10, 10", "wrong output"),
        ("Change $0.41", "Change None", "wrong output"),
        ("Change $0.41", "Change $NaN", "wrong output"),
        ("Dice 3 4", "Dice 3 and 4", "wording"),
        ("Dice 3 4", "Dice 3 4 (of 6)", "wording"),
        ("TURN 1", "TURN 1/6", "wording"),
        ("It took 3 turns", "It took turns", "wording"),
    ],
)
def test_a_lost_value_is_no_slip_of_wording(custom, expected, actual, kind):
    report = custom(f"cases:\n  it:\n    transcript: |\n      {expected}\n", f"print({actual!r})")
    assert [finding.kind for finding in report.findings] == [kind]


@pytest.mark.parametrize("render", [text.render, markdown.render, html_format.render])
def test_what_is_free_says_so_and_nothing_else_does(custom, render):
    wrong = DOUBLE.replace("* 2", "* 3") + GUARDED
    assert render(custom(RULE + CASES, DOUBLE + GUARDED)).count("costs nothing") == 1
    assert "costs nothing" not in render(custom(CASES, wrong))
    assert "costs nothing" not in render(custom(CASES, "def double(:"))
    assert "costs nothing" in render(custom(RULE + CASES + ONE_CODE, wrong))


def test_a_main_program_that_is_graded_is_not_called_spare(custom):
    assert custom(RULE + CASES + ONE_CODE, "# Ada Byron\n" + DOUBLE + GUARDED).notes == ()
    (finding,) = custom(CASES, DOUBLE + MAIN).findings
    assert finding.hint.startswith("Indent it, and the rest of the main program")


def test_one_endless_loop_is_told_once(custom):
    program = "def double(n):\n    while n:\n        n = n\n" + GUARDED
    (finding,) = custom("limits: {cpu: 0.2 s}\n" + CASES, program).findings
    assert sorted(finding.cases) == ["doubles", "talks"]


@pytest.mark.parametrize(("rubric", "named"), [("", "'signed'"), (ONE_CODE, "'wrong value'")])
def test_verify_names_what_no_code_lists(tmp_path, rubric, named):
    write(tmp_path / "specs/task/spec.yaml", f"format: 1\n{RULE}{CASES}{rubric}")
    done = run_grade("verify", cwd=tmp_path)
    assert done.returncode == 0
    assert named in " ".join(done.stdout.split()).partition("No code lists")[2]
