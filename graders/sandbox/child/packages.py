"""Importing installed packages at our expense, and not the program's."""

import builtins
import os
import sys
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, suppress
from typing import Any

from graders.sandbox.child.tidy import remove_tree


def preload(modules: Iterable[str], workspace: str) -> None:
    """Import trusted modules ahead of any run. One that fails will fail again, in the program."""
    home = os.path.join(workspace, f"home-{os.getpid()}")
    os.mkdir(home, 0o700)
    usual = dict(os.environ)
    # Threads would not survive a fork, and a font list must name only fonts that a run can read.
    os.environ.update(HOME=home, USERPROFILE=home, OMP_NUM_THREADS="1")
    for name in modules:
        with suppress(Exception):
            __import__(name)
    os.environ.clear()
    os.environ.update(usual)
    remove_tree(home)
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None


def excuse_imports(
    packages: Collection[str], untimed: Callable[[], AbstractContextManager[None]]
) -> None:
    """From now on, whatever is still to be imported of these packages is `untimed`."""
    usual = builtins.__import__

    def excused(name: str, *arguments: Any, **options: Any) -> Any:
        if name.partition(".")[0] not in packages:
            return usual(name, *arguments, **options)
        builtins.__import__ = usual
        try:
            with untimed():
                return usual(name, *arguments, **options)
        finally:
            builtins.__import__ = excused

    builtins.__import__ = excused
