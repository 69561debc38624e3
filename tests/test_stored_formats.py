"""What a user stored in format 1 must always open. Never regenerate the files in format_1/."""

import json
import shutil
from typing import NamedTuple

import pytest
from conftest import ROOT, WORDLE, edited, run_grade

from graders.cohort.records import from_json, to_json
from graders.results import Place
from graders.workers.worker import JobResult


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


def run_of_bo(course):
    return course / "saved/state/runs/e84ebd35a9c565684f0978f53a1e584a.json"


def test_the_keys_that_findings_no_longer_have_are_dropped_on_reading(course):
    stored = json.loads(run_of_bo(course).read_text("utf-8"))
    (finding,) = stored["assessment"]["findings"]
    finding.update(cause="a cause", tentative=True)
    result = from_json(JobResult, stored)
    assert result.assessment.findings[0].summary == finding["summary"]
    del finding["cause"], finding["tentative"]
    assert json.loads(to_json(result)) == stored


@pytest.mark.parametrize(
    ("old", "new"),
    [('"findings"', '"findigns"'), ('"failed"', '"faild"'), ('"bo.py"', "null"), ('"kind"', '"k"')],
)
def test_a_run_of_another_shape_is_refused(course, old, new):
    with pytest.raises(ValueError, match=r"."):
        from_json(JobResult, json.loads(edited(run_of_bo(course), (old, new))))


def test_each_member_of_a_union_is_read_as_itself():
    class Either(NamedTuple):
        value: int | str | None
        place: None | Place = None  # noqa: RUF036

    for record in (Either(1), Either("1"), Either(None, Place("a.py", 1))):
        again = from_json(Either, json.loads(to_json(record)))
        assert repr(again) == repr(record)


def test_grading_one_file_does_not_import_cattrs():
    done = run_grade(WORDLE, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert ("graders.pipeline" in done.stderr, "cattrs" in done.stderr) == (True, False)
