"""A faulty spec gets its file, line, cause and fix; a sound one loads however it was saved."""

import codecs

import pytest
from conftest import WORDLE, run_grade, write

from graders.checks import load_spec
from graders.errors import SpecError, UsageError
from graders.spec.words import read_words

START = "format: 1\ncases:\n  a:\n"
SOUND = START + "    transcript: |\n      é <<x>>\n"
CODE = SOUND + "rubric:\n  codes:\n    X:\n      means: m\n"


@pytest.mark.parametrize(
    ("text", "line", "cause", "fix"),
    [
        ("", 1, "format", "format: 1"),
        ("format: 2\nnew key: 1", 1, "reads format 1", "Upgrade"),
        ("format: 1\n", 1, "no 'cases'", "Add"),
        (START + "    transcipt: x", 4, "not a key", "Did you mean 'transcript'"),
        (SOUND + "  a:\n    call: f()", 6, "twice (first on line 3)", "Rename"),
        (START + "    transcript: >\n      a\n      b", 4, "joins the lines", "transcript: |"),
        (START + "    transcript:\n      a\n      b", 4, "joins the lines", "transcript: |"),
        (SOUND + "title: Project #4", 6, "cuts 'title' off", "quotes"),
        (START + "\ttranscript: x", 4, "not valid YAML", "tab"),
        (f"```yaml\n{SOUND}```", 1, "not valid YAML", "Remove the ```"),
        (SOUND.replace(": 1", ":\u00a01"), 2, "not valid YAML", "no-break space"),
        (START + "    call: f(", 4, "not a Python expression", "such as"),
        (START + "    call: f({'a': 1})", 4, "not valid YAML", "quotes"),
        (START + "    returns: 1", 4, "needs a call", "call:"),
        (START + "    hint: h", 3, "checks nothing", "transcript:"),
        (START + "    referee: play", 4, "no file", "referee.py"),
        (SOUND + "    needs: b", 6, "No case above", "none"),
        (SOUND + "    extra: 1", 6, "no extra credit", "extras:"),
        (SOUND + "    files: {../x: y}", 6, "outside", "Use a name"),
        (SOUND + "placeholders:\n  N: {match: '('}", 7, "regular expression", "backslash"),
        (SOUND + "limits: {memory: 100}", 6, "must be a number", "10 MB"),
        (SOUND + "languages: [pyton]", 6, "cannot be 'pyton'", "'python'"),
        (SOUND + "late: {due: 2027-01-01, cost a day: 1}", 6, "zone", "-05:00"),
        (SOUND + "messages: &m {a: *m}", 6, "contains itself", "Keep"),
        (CODE + "      cost: -10", 10, "zero or more", "Write it like"),
        (CODE + "      cost: 1\n      for: [crahs]", 11, "cannot be 'crahs'", "'crash'"),
        (CODE + "      cost: 1\n      for: crash\n      review: crash", 8, "twice", "one place"),
    ],
)
def test_a_fault_is_located_and_explained(tmp_path, text, line, cause, fix):
    path = tmp_path / "spec.yaml"
    path.write_text(text, "utf-8")
    with pytest.raises(SpecError) as caught:
        load_spec(path)
    assert (caught.value.file, caught.value.line) == (str(path), line)
    assert cause in caught.value.cause
    assert fix in caught.value.fix


def test_the_command_reports_it_with_status_2(tmp_path):
    path = write(tmp_path / "spec.yaml", START + "    transcipt: x")
    done = run_grade(WORDLE, "--spec", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith(f"grade: {path}:4: ")


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + SOUND.encode(),
        SOUND.replace("\n", "\r\n").encode("utf-16"),
        SOUND.replace("\n", "\r").encode("cp1252"),
        SOUND.replace("\n", "  \n").replace("|  ", "|").encode(),
        f"---\n{SOUND}...\n".encode(),
    ],
)
def test_however_it_was_saved(tmp_path, data):
    (tmp_path / "spec.yaml").write_bytes(data)
    assert load_spec(tmp_path / "spec.yaml").cases[0].check.turns == (("é ", "x"), ("", None))


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("no", "no"),
        ("010", "010"),
        ("'1'", "1"),
        ("1", 1),
        ("None", None),
        ("true", True),
        ("[r, 'y', 1]", ["r", "y", 1]),
        ("{1: one, '2': two}", {1: "one", "2": "two"}),
        ("[(1, 2)]", [(1, 2)]),
        ("\n      - 5", [5]),
    ],
)
def test_values_escape_yamls_traps(tmp_path, written, value):
    path = write(
        tmp_path / "spec.yaml", f"{START}    hint: 🟢é\n    call: f()\n    returns: {written}\n"
    )
    assert repr(load_spec(path).cases[0].check.invocation.returns) == repr((value,))


def test_a_word_list_is_taken_as_it_comes(tmp_path):
    path = tmp_path / "words.txt"
    path.write_bytes(
        codecs.BOM_UTF8 + b"# ours\r\n* note\r\nZEBRA \r\n\r\napple\r\nApple # twice\r\n"
    )
    assert read_words(path, like=("abcde",)) == ("apple", "zebra")
    path.write_text("apple\nfig\n")
    with pytest.raises(UsageError, match=r"words\.txt:2: 'fig' is not a word of 5 letters"):
        read_words(path, like=("abcde",))
