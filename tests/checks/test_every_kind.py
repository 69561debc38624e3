"""What the shared keys and commands promise holds for each kind of case."""

import json
import zipfile

import pytest
from class_kit import command, lay_out
from conftest import run_grade, write

from graders.report.formats import FORMATS, render
from graders.score.redact import for_student

RIGHT = """
def double(n):
    return 2 * n

if __name__ == "__main__":
    print("Twice:", double(int(input())))
"""
WRONG = RIGHT.replace("2 * n", "3 * n")
SECRET = 4711
# Each kind's keys, for the input N and its answer M, and the files that those name.
KINDS = {
    "transcript": ('transcript: "<<{N}>>\\nTwice: {M}"', {}),
    "free dialogue": ("type: [{N}], shows: {M}", {}),
    "piped": ("input: '{N}', output: 'Twice: {M}'", {}),
    "pairs": ("pairs: {NAME}", {"{NAME}/a.in": "{N}", "{NAME}/a.out": "Twice: {M}"}),
    "call": ("call: double({N}), returns: {M}", {}),
    "session": ('session: ">>> double({N})\\n{M}"', {}),
    "doctests": ("doctests: {NAME}.txt", {"{NAME}.txt": ">>> double({N})\n{M}"}),
    "tests": (
        "tests: test_{NAME}.py",
        {"test_{NAME}.py": "from main import double\ndef test_{N}(): assert double({N}) == {M}"},
    ),
    "generated": ("call: double(X), for any: {{X: 'just({N})'}}, count: 1", {}),
    "referee": (
        "referee: {NAME}.plays",
        {"{NAME}.py": "def plays(game):\n    if '{M}' not in game.type('{N}'): game.fail('{M}')"},
    ),
}
CASES = {
    "shown": (4, "points: 3, hint: Try two."),
    "bonus": (5, "extra: 1"),
    "later": (6, "needs: shown, limits: {cpu: 2 s}"),
    "unseen": (SECRET, "hidden: true"),
}


@pytest.fixture(scope="module", params=KINDS)
def course(request, tmp_path_factory):
    root, (keys, files) = tmp_path_factory.mktemp("course"), KINDS[request.param]
    lines = ["format: 1", "submit: main.py", "cases:"]
    for name, (number, more) in CASES.items():
        values = {"NAME": name, "N": number, "M": 2 * number}
        lines.append(f"  {name}:\n    {{{keys.format(**values)}, {more}}}")
        for path, text in files.items():
            write(root / "specs/task" / path.format(**values), text.format(**values))
    lines.append("rubric: {extras: {1: {points: 2, means: It doubles five.}}}")
    write(root / "specs/task/spec.yaml", "\n".join(lines))
    write(root / "reference/task/main.py", RIGHT)
    write(root / "student_samples/task/failing/triples/main.py", WRONG)
    if request.param == "generated":
        assert run_grade("generate", "task", cwd=root).returncode == 0
    return root


def is_secret(text):
    return any(str(each * SECRET) in text for each in (1, 2, 3))


def test_points_extra_needs_hint_and_hidden(course, graded):
    spec = course / "specs/task"
    assert graded(course / "reference/task", spec).score == 5 + 2
    report = graded(course / "student_samples/task/failing/triples", spec)
    assert report.score == 0
    assert [each.outcome for each in report.cases if "later" in each.name] == ["skipped"]
    assert "Try two." in " ".join(render(for_student(report), "text").split())
    assert is_secret(render(report, "json"))
    assert [name for name in FORMATS if is_secret(render(for_student(report), name))] == []


@pytest.mark.slow
def test_verify_catches_every_mutant_of_the_function(course):
    done = run_grade("verify", "--mutants", cwd=course)
    assert (done.returncode, "Caught 4 of 4" in done.stdout) == (0, True), done.stdout


def test_the_students_package_holds_no_secret_and_grades_without_a_fork(course, tmp_path):
    archive = tmp_path / "student.zip"
    assert command("package", "student", course / "specs/task", "-o", archive).status == 0
    with zipfile.ZipFile(archive) as zipped:
        assert not any(is_secret(zipped.read(name).decode()) for name in zipped.namelist())
        zipped.extractall(tmp_path)
    write(tmp_path / "main.py", RIGHT)
    report = json.loads(run_grade("main.py", "--portable", "--format", "json", cwd=tmp_path).stdout)
    assert (report["score"], report["withheld"]) == (4 + 2, 1)


def test_a_class_is_stored_and_not_run_again(course, tmp_path):
    work = lay_out(tmp_path / "class", {"ann.py": RIGHT, "bo.py": WRONG})
    arguments = ["class", work, "--spec", course / "specs/task", "--out", tmp_path / "out"]
    assert "median 3.5" in command(*arguments).said
    assert "Running 0 submissions" in command(*arguments).said
    assert not any(is_secret(p.read_text("utf-8")) for p in tmp_path.glob("out/reports/*"))
