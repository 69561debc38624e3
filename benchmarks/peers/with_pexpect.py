"""Plain pytest with pexpect: a fresh interpreter on a pty for each check."""

import sys

import pexpect
import pytest
from checks import CHECKS, pattern, script


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check["name"])
def test_check(check):
    with pexpect.spawn(sys.executable, ["-c", script(check)], encoding="utf-8", timeout=3) as child:
        for output, typed in check["turns"]:
            child.expect(pattern(output))
            if typed is not None:
                child.sendline(typed)
        assert child.expect([pattern(f"RESULT {check['result']}"), pexpect.EOF]) == 0
