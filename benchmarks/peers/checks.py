"""The checks that every peer runs, read from the JSON file that compare.py names in $CHECKS."""

import contextlib
import io
import json
import os
import re
from pathlib import Path
from unittest import mock

CHECKS = json.loads(Path(os.environ["CHECKS"]).read_text("utf-8"))


def script(check):
    """A program that sets the check up and prints its result after the dialogue."""
    return f"{check['setup']}\nresult = {check['call']}\nprint('RESULT', repr(result))\n"


def run_in_process(check):
    """With input and output mocked, as unit tests do. Returns whether the check passes."""
    typed = iter(turn[1] for turn in check["turns"])
    printed, names = io.StringIO(), {}

    def answer(prompt=""):
        print(prompt, end="")
        return next(typed)

    with contextlib.redirect_stdout(printed), mock.patch("builtins.input", answer):
        exec(script(check), names)
    expected = "".join(turn[0] for turn in check["turns"]) + f"RESULT {check['result']}\n"
    return re.sub(" +\n", "\n", printed.getvalue()) == re.sub(" +\n", "\n", expected)


def pattern(text):
    """For output read from a terminal, whose lines may end in spaces."""
    return r" *\r?\n".join(map(re.escape, text.split("\n")))
