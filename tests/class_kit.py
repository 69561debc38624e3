"""What the class tests share: a tiny course, and downloads made to order."""

import csv
import io
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from conftest import write

from graders.cli.main import main

SPEC = """
format: 1
title: Greeting
submit: greet.py
languages: python
limits: {cpu: 0.3}
cases:
  greets:
    transcript: |
      Name: <<Ann>>
      Hello, Ann!
rubric:
  points: 100
  codes:
    C: {cost: 100, means: It does not run., for: [syntax, crash, hang, nothing works], absorbs: yes}
    E: {cost: 50, means: It is wrong., for: [wrong output, wrong flow]}
    F: {cost: 30, means: It says too much., review: [extra output]}
    J: {cost: 10, means: It is misworded., for: [wording, omitted output]}
  extras:
    1: {points: 5, means: It is charming.}
"""
GOOD = 'name = input("Name: ")\nprint(f"Hello, {name}!")\n'
TYPO = GOOD.replace("Hello", "hello")
CHATTY = GOOD + "print('Psst.')\n"
CRASH = GOOD + "1 / 0\n"


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def said(self):
        """All of it, however it was wrapped."""
        return " ".join((self.out + self.err).split())


def command(*arguments, typed=""):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", io.StringIO(typed)):
        status = main([str(each) for each in arguments])
    return Run(status, out.getvalue(), err.getvalue())


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def lay_out(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


class Course:
    def __init__(self, root, files, spec=SPEC):
        self.root, self.out = root, root / "results"
        self.source = lay_out(root / "class", files)
        self.spec = write(root / "greeting/spec.yaml", spec)

    def arguments(self, *more):
        return ["class", self.source, "--spec", self.spec, "--out", self.out, *more]

    def grade(self, *more):
        run = command(*self.arguments(*more))
        assert run.status == 0, run.said
        return run

    def review(self, typed, *more):
        run = command("review", self.out, "--by", "Tia", *more, typed=typed)
        assert run.status == 0, run.said
        return run

    def column(self, name):
        with (self.out / "grades.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row[name] for row in csv.DictReader(file)}

    def files(self):
        paths = (path for path in self.out.rglob("*") if path.is_file())
        return {path.relative_to(self.out).as_posix(): path.read_bytes() for path in paths}

    def text(self, name):
        return (self.out / name).read_text(encoding="utf-8")

    def change_spec(self, old, new):
        text = self.spec.read_text(encoding="utf-8")
        assert old in text
        write(self.spec, text.replace(old, new))
