"""Running a program contained. All that differs between systems lies behind `Launcher`.

`child/` is the code on the student's side: the fork server, the containment, and Python's host.
"""

import os
import sys

from graders.sandbox.launch import Launcher


def disabled_features() -> list[str]:
    """What GRADE_WITHOUT says to do without, to try how grading goes on a lesser system."""
    return os.environ.get("GRADE_WITHOUT", "").replace(",", " ").split()


def open_launcher(portable: bool = False) -> Launcher:
    """The best launcher that this system has, or else the one that needs nothing of it."""
    if portable or "fork" in disabled_features() or sys.platform == "win32":
        from graders.sandbox.portable import PortableLauncher

        return PortableLauncher()
    from graders.sandbox.forking import ForkingLauncher

    return ForkingLauncher(disabled_features())
