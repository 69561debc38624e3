"""`grade new`."""

import pytest
from conftest import ROOT, SAMPLES, run_grade, write

from graders.author.scaffold import lay_out
from graders.errors import UsageError


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.mark.parametrize("name", ["lab-3", "calendar", "No", "101"])
def test_the_new_assignment_works_under_any_name(tmp_path, graded, name):
    spec, reference, sample = lay_out(tmp_path, name)
    assert graded(reference, spec).score == 10
    assert graded(sample, spec).score == 4


def test_it_joins_the_course_that_the_working_folder_is_in(tmp_path):
    lay_out(tmp_path, "first")
    assert run_grade("new", "second", cwd=tmp_path / "reference/first").returncode == 0
    assert (tmp_path / "specs/second/spec.yaml").is_file()


@pytest.mark.parametrize("taken", ["specs/lab/notes", "reference/lab/lab.py", "student_samples"])
def test_nothing_is_overwritten_or_left_half_done(tmp_path, taken):
    write(tmp_path / taken, "mine")
    with pytest.raises(UsageError, match=r"already there|Cannot write"):
        lay_out(tmp_path, "lab")
    assert files_in(tmp_path) == {taken: b"mine"}


@pytest.mark.parametrize("name", ["", "../up", "a b", ".hidden", "a/b", "x" * 300])
def test_a_bad_name_is_refused(tmp_path, name):
    with pytest.raises(UsageError, match="cannot name an assignment"):
        lay_out(tmp_path, name)
    assert not any(tmp_path.iterdir())


def test_a_course_changes_a_ruling_in_its_copy(tmp_path):
    assert run_grade("new", "wordle", "--from", "wordle", cwd=tmp_path).returncode == 0
    assert files_in(tmp_path / "specs/wordle") == files_in(ROOT / "specs/wordle")
    spec = tmp_path / "specs/wordle/spec.yaml"
    spec.write_text(spec.read_text("utf-8").replace("cost: 10\n", "cost: 3\n"), "utf-8")
    assert "97 / 100" in run_grade(SAMPLES / "wordle/J/misspelt_win", cwd=tmp_path).stdout


def test_an_unknown_source_gets_a_suggestion(tmp_path):
    result = run_grade("new", "mine", "--from", "wordel", cwd=tmp_path)
    assert result.returncode == 2
    assert "Did you mean 'wordle'?" in result.stderr
    assert not any(tmp_path.iterdir())
