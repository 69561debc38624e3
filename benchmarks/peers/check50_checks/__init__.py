"""check50 at its fastest: functions are called in its own process, and only games get a pty."""

import os
import sys
from pathlib import Path

import check50
from checks import CHECKS, pattern, run_in_process, script


def add(number, check):
    def run():
        if not check["whole_program"]:
            sys.path.insert(0, os.getcwd())
            if not run_in_process(check):
                raise check50.Failure("wrong result")
            return
        Path("driver.py").write_text(script(check), "utf-8")
        program = check50.run(f"{sys.executable} driver.py")
        for output, typed in check["turns"]:
            program.stdout(pattern(output))
            if typed is not None:
                program.stdin(typed, prompt=False)
        program.stdout(pattern(f"RESULT {check['result']}")).exit(0)

    run.__name__ = run.__qualname__ = f"check_{number}"
    run.__doc__ = check["name"]
    globals()[run.__name__] = check50.check(timeout=10)(run)


for number, check in enumerate(CHECKS):
    add(number, check)
