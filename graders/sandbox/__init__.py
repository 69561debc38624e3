"""The seam: all that differs between systems lies behind `Launcher` and `Process`."""

import os
import sys

from graders.sandbox.cores import usable_cores
from graders.sandbox.launch import Launcher


def disabled_features() -> list[str]:
    """What GRADE_WITHOUT says to do without, to try how grading goes on a lesser system."""
    return os.environ.get("GRADE_WITHOUT", "").replace(",", " ").split()


def open_launcher(portable: bool = False, side_by_side: bool = False) -> Launcher:
    """`side_by_side` is for one submission alone. A class keeps the cores busy as it is."""
    spare = open_launcher(portable) if side_by_side and len(usable_cores()) > 1 else None
    if portable or "fork" in disabled_features() or sys.platform == "win32":
        from graders.sandbox.portable import PortableLauncher

        return PortableLauncher(spare)
    from graders.sandbox.forking import ForkingLauncher

    return ForkingLauncher(disabled_features(), spare)
