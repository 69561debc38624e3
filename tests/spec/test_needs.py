"""What an assignment needs: `requires`, `python`, `also submit`, `starter`, and `bans`."""

import sys
import zipfile

import pytest
from conftest import need_tool, run_grade, write

import graders
from graders.checks import load_spec
from graders.errors import SpecError
from graders.run.versions import modules_of

SPEC = "format: 1\nsubmit: a.py\ncases: {one: {call: one(), returns: 1}}\n"
ONE = "def one():\n    return 1\n"


@pytest.fixture
def spec(tmp_path):
    return lambda more, start=SPEC: write(tmp_path / "specs/task/spec.yaml", start + more)


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("requires: pandas>=2", "without versions"),
        ("requires: [--pre]", "not the name of a Python package"),
        ("requires: [sklearn]", "scikit-learn"),
        ("requires: [random]", "comes with Python"),
        ("python: '>=3.12'", "not a version"),
        ("python: 2.7", "not a version of Python 3"),
        ("also submit: ../b.py", "not the name of one file"),
        ("also submit: '*.py'", "not the name of one file"),
        ("also submit: a.py", "also under `submit`"),
        ("starter: .", "not a folder inside"),
        ("starter: absent", "There is no folder"),
        ("rules: {r: {bans: []}}", "names nothing"),
        ("rules: {r: {bans: [sorted sort]}}", "commas between names"),
        ("rules: {r: {bans: lambda}}", "`avoid`"),
        ("toolchains: {ruby: {oldest: 3}}", "how to find the version"),
    ],
)
def test_a_wrong_use_is_located(spec, line, told):
    with pytest.raises(SpecError, match=told) as raised:
        load_spec(spec(line))
    assert raised.value.line == 4


def test_an_older_python_gives_no_grade(tmp_path, spec):
    path, minor = write(tmp_path / "a.py", ONE), sys.version_info.minor
    assert graders.grade(path, spec("python: 3.10")).passed
    done = run_grade(path, "--spec", spec(f"python: '3.{minor + 1}'"))
    assert done.returncode == 3
    assert f"3.{minor + 1}" in done.stdout and f"3.{minor}" in done.stdout


def test_an_absent_package_gives_no_grade_with_the_command(tmp_path, spec):
    path = write(tmp_path / "a.py", "import yaml\n" + ONE)
    assert graders.grade(path, spec("requires: pyyaml")).passed
    report = graders.grade(path, spec("requires: [PyYAML, course-helpers]"))
    assert report.score is None
    assert report.reason.endswith(" -m pip install course-helpers")


def test_a_package_is_imported_under_its_own_names():
    assert modules_of("PyYAML") == ("yaml",) and modules_of("pytest") == ("pytest",)
    assert modules_of("charset-normalizer") == ("charset_normalizer",)


@pytest.mark.parametrize(
    ("name", "tool", "right", "wrong"),
    [("a.js", "node", None, "console.log(1)"), ("a.c", "gcc", 'int main() { puts("1"); }', "{")],
)
def test_a_tool_that_is_too_old_charges_nothing(tmp_path, spec, name, tool, right, wrong):
    need_tool(tool)
    start = "format: 1\ncases: {a: {transcript: '1'}}\n"
    table = (
        "toolchains: {javascript: {oldest: 999}, c: {oldest: 999, version: '{cc} -dumpversion'}}"
    )
    report = graders.grade(write(tmp_path / name, wrong), spec(table, start))
    assert report.score is None and "too old. Install version 999" in report.reason
    if right:
        assert graders.grade(write(tmp_path / name, right), spec(table, start)).passed


def test_each_file_of_also_submit_must_be_there(tmp_path, spec):
    path = spec(
        "also submit: [test_a.py, notes.txt]\n"
        "rubric: {codes: {M: {cost: 1, for: missing, means: Hand in every file.}}}"
    )
    main = write(tmp_path / "work/a.py", ONE)
    write(tmp_path / "work/Notes-1.txt", "")
    for given in (main, main.parent):
        report = graders.grade(given, path)
        assert report.codes == ["M"]
        assert [each.summary for each in report.findings] == ["The file test_a.py is missing."]
    write(tmp_path / "work/test_a.py", "import a")
    assert graders.grade(main, path).passed and graders.grade(main.parent, path).passed
    main.unlink()
    with pytest.raises(graders.GradeError, match=r"It should hold a\.py"):
        graders.grade(main.parent, path)


def test_the_starter_is_packaged_and_must_not_earn_full_marks(tmp_path, spec):
    spec("starter: start")
    write(tmp_path / "reference/task/a.py", ONE)
    write(tmp_path / "specs/task/start/a.py", ONE)
    done = run_grade("verify", cwd=tmp_path)
    assert done.returncode == 1 and "starter code earns full marks" in done.stdout
    assert "same as a solution" in run_grade("package", "student", "task", cwd=tmp_path).stderr

    write(tmp_path / "specs/task/start/a.py", "def one():\n    pass\n")
    done = run_grade("verify", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (
        0,
        "ok task: 1 case, 1 reference, 0 samples, the starter\n",
    )
    assert run_grade("package", "student", "task", cwd=tmp_path).returncode == 0
    assert "specs/task/start/a.py" in zipfile.ZipFile(tmp_path / "task-student.zip").namelist()


BANS = """
rules: {library: {bans: [sorted, sort, sum, math.sqrt, str.title]}}
rubric: {codes: {S: {cost: 1, for: library, means: Write it yourself.}}}
"""


@pytest.mark.parametrize(
    ("above", "inside", "banned"),
    [
        ("", "sorted([])", "sorted"),
        ("", "[].sort()", "sort"),
        ("", "list.sort([])", "sort"),
        ("", "max([[1]], key=sum)", "sum"),
        ("", "'a'.title()", "str.title"),
        ("from builtins import sorted as tidy", "tidy([])", "sorted"),
        ("tidy = sorted", "tidy([])", "sorted"),
        ("import math as m", "m.sqrt(1)", "math.sqrt"),
        ("from math import *", "sqrt(1)", "math.sqrt"),
        ("", "from math import sqrt as root; root(1)", "math.sqrt"),
        ("def helper(): return sorted([])", "helper()", "sorted"),
        ("from helpers import *", "tidy([])", "sorted"),
        ("def sort(xs): xs.sort()", "sort([])", "sort"),
        ("def other(sum): pass", "sum([])", "sum"),
        ("sum = sum([0])", "print(end='' * sum)", "sum"),
        ("class A:\n  def sort(self): xs = []; xs.sort()", "A().sort()", "sort"),
        ("def sorted(xs): return xs", "sorted([])", ""),
        ("class A:\n  def sort(self): pass", "A().sort()", ""),
        ("class A:\n  def __init__(self): self.sum = 0", "A().sum", ""),
        ("import helpers", "helpers.sort([])", ""),
        ("from helpers import sort", "sort([])", ""),
        ("import cmath", "cmath.sqrt(1)", ""),
        ("", "sum = 0; sum += 1; [sorted for sorted in [sum]]", ""),
        ("", "'sorted([])'  # sum()", ""),
        ("def check(): assert one() == sum([1])", "pass", ""),
    ],
)
def test_bans(tmp_path, spec, above, inside, banned):
    write(tmp_path / "helpers.py", "def sort(xs): pass\ndef tidy(xs): return sorted(xs)")
    path = write(tmp_path / "a.py", f"{above}\ndef one():\n    {inside}\n    return 1\n")
    report = graders.grade(path, spec(BANS))
    told = [f"one() uses {banned}(), which this assignment bans."] if banned else []
    assert [each.summary for each in report.findings] == told
    assert report.codes == (["S"] if banned else [])


def test_bans_cover_all_of_a_whole_program(tmp_path, spec):
    path = write(tmp_path / "a.py", "if __name__ == '__main__':\n    print(sum([1]))")
    report = graders.grade(path, spec(BANS, "format: 1\ncases: {a: {transcript: '1'}}"))
    assert (report.codes, report.findings[0].place.line) == (["S"], 2)
