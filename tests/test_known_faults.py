"""Faults that users report of other graders, each ruled out here."""

import json

import pytest
from conftest import SAMPLES, WORDLE, edited, run_grade, write

from graders.report import formats
from graders.report.text import render

CODES = """
rubric:
  codes:
    CRASH: {cost: 100, means: Crashes, for: [crash, hang, function crash, function hang]}
    WRONG: {cost: 50, means: Wrong, for: [wrong output, wrong value, wrong flow]}
    MORE: {cost: 10, means: Too much, for: [extra output]}
    TYPO: {cost: 10, means: Misworded, for: [wording, omitted output]}
"""
RETURNS_4 = "cases:\n  f:\n    call: f()\n    returns: 4\n" + CODES


def prints(text):
    return f"cases:\n  runs:\n    transcript: {json.dumps(text, ensure_ascii=False)}\n{CODES}"


@pytest.mark.parametrize(
    ("printed", "named", "shown"),
    [
        ("it's\u00a0a b\n\nc", "no-break space", "it's\\xa0a"),
        ("it's a\tb\n\nc", "a tab", "a\\tb"),
        ("it\u2019s a b\n\nc", "curly quote", "^"),
        ("it's a b\u200b\n\nc", "zero width space", "b\\u200b"),
        ("it's  a b\n\nc", "spacing", "it's··a"),
        ("it's a b\nc", "blank line is missing", "missing │ (a blank line)"),
    ],
)
def test_an_invisible_difference_is_named_and_marked(custom, printed, named, shown):
    report = custom(prints("it's a b\n\nc\n"), f"print({printed!r})")
    assert report.codes == ["TYPO"]
    assert named in report.findings[0].summary
    assert shown in render(report)


@pytest.mark.parametrize("length", [300, 5000])
def test_a_long_line_is_cut_around_its_difference(custom, length):
    line = "x" * length + " {} " + "y" * length
    text = render(custom(prints(line.format("north")), f"print({line.format('nurth')!r})"))
    assert "[…]xxxxxxxxxxxxxxxxxx north yyy" in text
    assert "nurth" in text
    assert "y[…]" in text


def test_the_expectation_is_literal(custom):
    spec = prints("[y/N]? $5 (0.3)\n")
    assert custom(spec, "print('[y/N]? $5 (0.3)')").passed
    assert not custom(spec, "print('y $5 003')").passed


@pytest.mark.parametrize(
    ("program", "code"), [("print(164)", "WRONG"), ("print(print(4))", "MORE")]
)
def test_a_substring_does_not_pass(custom, program, code):
    assert custom(prints("4\n"), program).codes == [code]


def test_the_dialogue_reads_as_on_a_terminal(graded, tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_bytes(
        b"format: 1\r\ncases:\r\n  a:\r\n    transcript: |\r\n      Name: <<Bo>>\r\n      'Bo'\r\n"
    )
    report = graded(write(tmp_path / "w/a.py", "print(repr(input('Name: ')))"), spec)
    assert report.passed
    assert "Name: <<Bo>>" in render(report, verbose=True)


def test_an_unguarded_program_is_one_finding_that_names_its_line(wordle):
    report = wordle(add="while True:\n    try:\n        play_game()\n    except:\n        pass\n")
    assert [(f.kind, f.place.text) for f in report.findings] == [("unguarded", "while True:")]
    assert {case.outcome for case in report.cases if not case.extra} == {"passed"}


def test_a_syntax_error_comes_with_line_caret_and_cause(wordle):
    report = wordle(("def get_guess():", "def get_guess()"))
    assert [finding.kind for finding in report.findings] == ["syntax"]
    assert "expected ':'" in render(report)
    assert "16 │ def get_guess()\n             │                ^\n" in render(report)


def test_a_traceback_has_the_students_frames_only(custom):
    program = "def g(d):\n    return d['k']\n\ndef f():\n    return g({})\n"
    (finding,) = custom(RETURNS_4, program).findings
    assert "KeyError: 'k'" in finding.summary
    assert [(p.function, p.line) for p in (*finding.trail, finding.place)] == [("f", 5), ("g", 2)]
    assert finding.call == "f()"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("quit()", "WRONG"),
        ("__import__('sys').exit(4)", "WRONG"),
        ("__import__('os')._exit(0)", "WRONG"),
        ("return bytearray(10**10)", "CRASH"),
        ("__import__('os').abort()", "CRASH"),
        ("return type('A', (), {'__eq__': lambda *_: True, '__repr__': lambda _: '4'})()", "WRONG"),
        ("return type('A', (int,), {'__eq__': lambda *_: True})(5)", "WRONG"),
        ("return 4.0", "WRONG"),
        ("x = []; x.append(x); return x", "WRONG"),
        ("return 10 ** 9000", "WRONG"),
        ("return '\\ud800'", "WRONG"),
    ],
)
def test_no_verdict_and_no_trick_is_a_pass(custom, body, code):
    report = custom(RETURNS_4, f"def f():\n    {body}")
    assert report.codes == [code]
    assert render(report).encode()


def test_an_endless_loop_names_its_line_and_the_rest_goes_on(graded):
    report = graded(SAMPLES / "wordle/C/endless_loop_in_helper", "wordle")
    (finding,) = report.findings
    assert (finding.place.function, finding.place.text.strip()) == ("get_diff", "while i < 5:")
    assert "What works: get_word, get_guess, print_guess and print_diff." in render(report)


@pytest.mark.parametrize(
    ("body", "cause"),
    [("while True: print('again')", "prints without end"), ("return f()", "RecursionError")],
)
def test_a_runaway_gives_a_short_report(custom, body, cause):
    text = render(custom(RETURNS_4, f"def f():\n    {body}"))
    assert cause in text
    assert text.count("\n") <= 24


HOSTILE = r"\x1b]0;title\x07\x1b[2J\x1bP+q\x1b\\\x00\x9b\x08\r\u202e"


@pytest.mark.parametrize("name", formats.FORMATS)
@pytest.mark.parametrize(
    "program",
    [
        f"import os\nos.write(1, b'\\xff\\xfe' + 'a{HOSTILE}b'.encode())",
        f"raise ValueError('{HOSTILE}')  # \x1b[31m",
    ],
)
def test_odd_bytes_stay_text_in_every_format(custom, name, program):
    output = formats.render(custom(prints("ok\n"), program, name="a\x1b[0m.py"), name, verbose=True)
    assert output.encode()
    assert set(output).isdisjoint("\x1b\x00\x07\x08\x9b\r\u202e")


def test_the_locale_changes_nothing():
    path = SAMPLES / "wordle/E/yellow_and_red_swapped"
    plain_c = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert run_grade(path, env=plain_c).stdout == run_grade(path).stdout != ""


def test_a_missing_standard_module_is_not_the_students_fault(graded, tmp_path):
    path = tmp_path / "Project4.py"
    path.write_text(edited(WORDLE, ("import random", "import random, winsound")), "utf-8")
    report = graded(path, "wordle")
    assert (report.status, report.codes) == ("ungraded", [])
    assert "winsound" in report.reason


@pytest.mark.parametrize("clock", ["time", "monotonic", "perf_counter"])
def test_pauses_and_console_commands_cost_nothing(custom, clock):
    program = f"""
        import os, time
        os.system("cls"), os.system("color 0a"), os.system("pause")
        end = time.{clock}() + 30
        while time.{clock}() < end:
            time.sleep(0.1)
        print("ok")
    """
    assert custom(prints("ok\n"), program).passed
