"""What a user stored in format 1 must always open. Never regenerate the files in format_1/."""

import shutil

import pytest
from conftest import ROOT, run_grade


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(ROOT / "tests/format_1", tmp_path / "course")


@pytest.mark.parametrize(
    "command",
    [["review", "saved"], ["class", "class", "--spec", "greeting", "--out", "saved"]],
    ids=["stored runs", "run again"],
)
def test_the_spec_results_and_decisions_give_the_same_grades(course, command):
    table, decisions = course / "saved/grades.csv", course / "saved/decisions.yaml"
    before = table.read_text("utf-8").splitlines(), decisions.read_bytes()
    table.unlink()
    done = run_grade(*command, cwd=course, input="")
    assert done.returncode == 0, done.stderr
    rows = zip(table.read_text("utf-8").splitlines(), before[0], strict=True)
    assert all(now.startswith(then) for now, then in rows)
    assert decisions.read_bytes() == before[1]
    assert "hello, Ann!" in (course / "saved/reports/bo.txt").read_text("utf-8")
