"""The grader's end of the fork server."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graders.run.child.tidy import remove_tree
from graders.run.system.launch import (
    PROTECTIONS,
    Launch,
    Launcher,
    Process,
    python_command,
    python_environment,
)
from graders.run.system.server_link import ServerLink

if TYPE_CHECKING:
    from graders.run.system.containment import Containment


class ForkingLauncher:
    runs_commands = True

    def __init__(self, without: Collection[str], spare: Launcher | None = None) -> None:
        self._without, self.spare = without, spare
        # Others may pass through it to a folder whose name they know, but cannot list it.
        self.workspace = Path(tempfile.mkdtemp(prefix="grade-")).resolve()
        self.workspace.chmod(0o711)
        ours, theirs = socket.socketpair()
        call = f"serve({theirs.fileno()}, {str(self.workspace)!r})"
        with theirs:
            self._server = subprocess.Popen(
                python_command("server", call),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                cwd=os.sep,
                env=python_environment(),
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self._link = ServerLink(ours)

    # What follows is imported on first use, so that the server warms up while it loads.
    @cached_property
    def _containment(self) -> "Containment":
        from graders.run.system.containment import best_containment

        return best_containment(self.workspace, self._without)

    def start(self, launch: Launch) -> Process:
        from graders.run.system.terminal import TerminalProcess

        return TerminalProcess(launch, self._link, self._containment, "proc" not in self._without)

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        return dict.fromkeys(PROTECTIONS, False) | self._containment.protections(readable)

    def close(self) -> None:
        self._link.close()
        if self.spare:
            self.spare.close()
        self._server.wait()
        self._containment.close()
        remove_tree(str(self.workspace))
