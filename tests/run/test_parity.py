"""A program does under `grade` what it does when run plainly, without any second opinion.

Each program of parity.txt is run by pexpect alone, and its dialogue becomes the spec's transcript.
"""

import json
import os
import re
import subprocess
import sys

import pexpect
import pytest
from conftest import ROOT, need_tool

from graders.sandbox.child import landlock

_, *PIECES = re.split(
    r"(?m)^== ([\w.]+)(?:: (.*))?\n", (ROOT / "tests/run/parity.txt").read_text("utf-8")
)
PROGRAMS = {
    name: (typed.split(" | ") if typed else [], source)
    for name, typed, source in zip(PIECES[::3], PIECES[1::3], PIECES[2::3], strict=True)
}
RUN_WITH = {
    "py": sys.executable,
    "sh": "bash",
    "pl": "perl",
    "rb": "ruby",
    "js": "node",
    "java": "java",
}
SLOW = {"plot.py", "Pool.java"}


def plain_command(path):
    if path.suffix == ".c":
        need_tool("gcc")
        subprocess.run(["gcc", "-w", "-pthread", path.name], cwd=path.parent, check=True)
        return [str(path.with_name("a.out"))]
    need_tool(tool := RUN_WITH[path.suffix[1:]])
    return [tool, path.name]


def plain_transcript(path, typed):
    command, *arguments = plain_command(path)
    environment = {"PATH": os.environ["PATH"], "HOME": str(path.parent), "TERM": "xterm"}
    child = pexpect.spawn(
        command,
        arguments,
        cwd=path.parent,
        env=environment | {"LANG": "C.UTF-8", "MPLBACKEND": "Agg"},
        dimensions=(50, 500),
        encoding="utf-8",
        timeout=60,
    )
    child.delaybeforesend = child.ptyproc.delayafterclose = 0
    transcript = ""
    with child:
        for line in typed:
            child.expect_exact("? ")
            transcript += f"{child.before}? <<{line}>>\n"
            if line == "^D":
                child.sendeof()
            else:
                child.sendline(line)
            child.expect_exact("\n")
        transcript += child.read()
    assert "Traceback" not in transcript
    assert child.signalstatus is None
    return re.sub(r"\x1b(\[[\d;?]*[A-Za-z]|\(B)|\r", "", transcript)


def test_there_are_enough_programs():
    assert len(PROGRAMS) == len(PIECES) // 3 >= 60


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[pytest.mark.slow] * (n in SLOW)) for n in PROGRAMS]
)
def test_same_dialogue(custom, tmp_path, monkeypatch, name):
    if name == "process_manager.py" and landlock.version() < landlock.WITH_UNIX_SOCKETS:
        pytest.skip("this kernel cannot keep a Unix socket private, so there would be no grade")
    typed, source = PROGRAMS[name]
    (path := tmp_path / "plain" / name).parent.mkdir()
    path.write_text(source, encoding="utf-8")
    transcript = plain_transcript(path, typed)
    assert transcript.strip()

    monkeypatch.setenv("GRADE_WITHOUT", "second-opinion")
    case = json.dumps({"transcript": transcript}, ensure_ascii=False)
    report = custom(f"cases:\n  same: {case}\n", source, name)
    told = [(each.summary, each.expected, each.actual) for each in report.findings]
    assert (report.reason, told) == ("", [])
    assert report.passed
