"""The Kitchen English interpreter, run through its command line."""

import subprocess
import sys

import pytest
from conftest import ROOT

SPEC = ROOT / "specs" / "seaman"
REFERENCE = ROOT / "reference" / "seaman"
SAMPLES = ROOT / "student_samples" / "seaman"
KITCHEN = ["-m", "kitchen"]


def python(*arguments, typed=""):
    return subprocess.run(
        [sys.executable, "-S", *map(str, arguments)],
        cwd=SPEC,
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=20,
    )


def save(folder, source, encoding="utf-8"):
    """Programs in this file are written with ; for a line break."""
    path = folder / "game.eng"
    path.write_bytes(source.replace(";", "\n").encode(encoding))
    return path


def a_line_each(letters):
    return "".join(letter + "\n" for letter in letters)


PROGRAMS = {
    "case": ("LET Boat = 2;print bOAT", "2"),
    "precedence": ('Print "n" # 2+3*4 # (1-3)*-2', "n144"),
    "division": ("Print 7/2, 6/2, 0*-1", "3.5 3 0"),
    "no escapes": ('Print "\\n {x} \\"', "\\n {x} \\"),
    "curly quotes": ("Print \u201cahoy\u201d # 'x'", "ahoyx"),
    "print items": ('Print "a" 1+1;Print', "a2;"),
    "unset variable": ('Add 2 to n;Subtract 1 from m;If z=0 Print n # m # z # "."', "2-1."),
    "plus joins text": ('x = "a" + "b";Print x', "ab"),
    "digits are numbers": ('If "10" > "9" Print "4"+1', "5"),
    "words are not numbers": ('If "nan" = "nan" if "inf" <> "INF" Print 1', "1"),
    "logic": ("If 1>=2 or not 1!=1 and 2<=2 Print 1;If 0 and 1/0 Print 2", "1"),
    "command words as names": ("Let done = 1;next = 2;If done=1 Print next", "2"),
    "comments": ("{a;{b};c};Print 1 {unclosed;...;Print 2 {d}", "1;2"),
    "empty if": ("If 0>1 then {later};Print 1", "1"),
    "otherwise": ("If 1=2 then Print 1;Print 2;Otherwise Print 3", "2;3"),
    "otherwise on one line": ("If 1=2 Print 1 otherwise Print 2", "2"),
    "otherwise if": ("If 1=2 Print 1;Otherwise if 1=1 Print 2;Otherwise Print 3", "2"),
    "otherwise if, first holds": ("If 1=1 Print 1;Otherwise if 1=2 Print 2;Otherwise Print 3", "1"),
    "otherwise after a chain": ("If 1=1 if 1=2 Print 1;Otherwise Print 2", "2"),
    "otherwise after a block": ("If 1=1 repeat 1;If 1=2 Print 1;next;Otherwise Print 2", ""),
    "skipped block": ("if 1=1 if 1=2 repeat 1;Repeat 2;Print 1;Next;next;Print 2", "2"),
    "count is read once": ("Let n = 2;Repeat n times;Add 1 to n;Next;Print n", "4"),
    "no rounds": ("Repeat 0;Print 1;Next;Repeat -1;Print 2;Next", ""),
    "exit leaves one repeat": ("Repeat 2;Repeat;Exit;Next;Print 1;Next", "1;1"),
    "conditional next": ("Repeat 3;Add 1 to n;If n=2 Next;Print n;Next", "1;3"),
    "character": ('Character a = "sea",1;Character b = "sea",3;Print a # b', "e"),
    "negative offset": ('Character a = "sea",-1;Print a # "."', "."),
    "substring": ('Substring a = "seaman",2,3;Substring b = "seaman",3,99;Print a, b', "ama man"),
    "subroutine first": ('"Up";Add 1 to n;Done;Up;up;Print n', "2"),
    "subroutine last": ('Draw Boat;Print 2;"Draw Boat";Print 1;Done', "1;2"),
    "unused subroutine": ('"Spare";Print 1;Done;Print 2', "2"),
    "early done": ('Go;Print 2;"Go";Repeat;If 1=1 Done;Next;Print 1;Done', "2"),
    "done ends the program": ("Print 1;Done;Print 2", "1"),
    "title": ('"Help";Print 1;Done;"My Game!";Help;Print 2;Done;Done', "1;2"),
    "title without done": ('Let n = 1;"Game";Go;"Go";Print n;Done;Print 2', "1;2"),
    "name like a command": ('Let n = 1;Print N;"Print N";Print n;Print 2;Done', "1;2"),
    "recursion": ('Go;Print n;"Go";Add 1 to n;If n<500 Go;Otherwise Print 0;Done', "0;500"),
}


@pytest.mark.parametrize(("source", "printed"), PROGRAMS.values(), ids=PROGRAMS)
def test_program(tmp_path, source, printed):
    result = python(*KITCHEN, save(tmp_path, source))
    assert (result.returncode, result.stderr) == (0, "")
    assert ";".join(result.stdout.splitlines()) == printed


def test_input_takes_a_line_and_keeps_as_much_as_asked(tmp_path):
    path = save(tmp_path, 'Input a 1;Input b;Input c 1;If c < "A" Print a # b')
    assert python(*KITCHEN, path, typed="xyz\nsea man\r\n\n").stdout == "xsea man\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_by_windows_editors(tmp_path, encoding):
    path = save(tmp_path, 'Print "\u00e9"\r\n\u00a0Print 2', encoding)
    assert python(*KITCHEN, path).stdout == "\u00e9\n2\n"


SYNTAX_ERRORS = [
    ('Print "sea', "closing quotation mark"),
    ("Prnit 1", '"Prnit" is not a command'),
    ("Repeat 2;Print 1", "no Next"),
    ("Next", "no Repeat"),
    ("Otherwise Print 1", "no If"),
    ("Let x 1", '"="'),
    ("Let = 1", "name of a variable"),
    ("Let x = 1 2", "end of the line"),
    ("Add 1 x", '"to"'),
    ("Print (1", '")"'),
    ("Print 1 $", "inside quotation marks"),
    ("Print " + "(" * 5000, "too complicated"),
]
RUN_TIME_ERRORS = [
    ("Print 1/0", 1, "divided by zero"),
    ('Print "sea" * 2', 1, '"sea" is text'),
    ("Input x", 1, "input has ended"),
    ('Repeat;Let x = x # x # "a";Next', 2, "text has grown"),
    ("Repeat;Let x = x*x+2;Next", 2, "too large"),
    ('Go;"Go";Go;Done', 3, "call itself"),
]


def assert_reported(result, path, line, words):
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert message.startswith(f"{path}:{line}: ")
    assert words in message


@pytest.mark.parametrize(("source", "words"), SYNTAX_ERRORS, ids=lambda text: text[:20])
def test_syntax_error_names_its_line(tmp_path, source, words):
    path = save(tmp_path, "{two;lines};" + source)
    assert_reported(python(*KITCHEN, "--check", path), path, 3, words)


@pytest.mark.parametrize(("source", "line", "words"), RUN_TIME_ERRORS)
def test_run_time_error_passes_the_check_and_names_its_line(tmp_path, source, line, words):
    path = save(tmp_path, source)
    checked = python(*KITCHEN, "--check", path)
    assert (checked.returncode, checked.stdout, checked.stderr) == (0, "", "")
    assert_reported(python(*KITCHEN, path), path, line, words)


def test_missing_file(tmp_path):
    path = tmp_path / "absent.eng"
    assert_reported(python(*KITCHEN, path), path, 1, "cannot be read")


def test_slow_modules_stay_unimported():
    loaded = python("-c", "import kitchen.__main__, sys; print(*sys.modules)").stdout.split()
    assert "kitchen.parser" in loaded
    assert not {"argparse", "dataclasses", "enum", "re", "typing"} & set(loaded)


@pytest.mark.parametrize(("guesses", "winner"), [("LXHLEO", 2), ("LABCDFG", 1)])
def test_both_references_show_the_same_game(guesses, winner):
    def boards(result):
        assert (result.returncode, result.stderr) == (0, "")
        lines = (line.rstrip() for line in result.stdout.splitlines())
        return [line for line in lines if line and not line.startswith("Player")]

    typed = a_line_each(guesses)
    english = python(*KITCHEN, REFERENCE / "seaman.eng", typed=a_line_each("HELLO") + "\n" + typed)
    assert boards(english) == boards(python(REFERENCE / "seaman.py", typed="HELLO\n" + typed))
    assert "Word: _ _ L L _" in english.stdout
    assert f"Player {winner} wins" in english.stdout


@pytest.mark.parametrize(
    ("sample", "word", "ending"),
    [
        ("kitchen_counts_hits/seaman.eng", a_line_each("HELLO"), "second player wins"),
        ("kitchen_saved_as_txt/seaman.txt", "HELLO", "You got it"),
    ],
)
def test_clean_samples_can_be_won(sample, word, ending):
    typed = word + "\n" + a_line_each("LXHEO")
    assert ending in python(*KITCHEN, SAMPLES / "clean" / sample, typed=typed).stdout
