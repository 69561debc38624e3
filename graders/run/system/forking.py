"""The grader's end of the fork server."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from graders.run.child.tidy import remove_tree
from graders.run.system.clean_start import python_command, python_environment
from graders.run.system.containment import Containment
from graders.run.system.launch import PROTECTIONS, Launch, Launcher, Process
from graders.run.system.server_link import ServerLink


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
    def _containment(self) -> Containment:
        if sys.platform == "linux":
            from graders.run.system.linux_containment import LinuxContainment

            return LinuxContainment(self.workspace, self._without)
        return Containment()

    def start(self, launch: Launch) -> Process:
        from graders.run.system.terminal import TerminalProcess

        return TerminalProcess(launch, self._link, self._containment, "proc" not in self._without)

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        return dict.fromkeys(PROTECTIONS, False) | self._containment.protections(readable)

    def exposure(self, readable: Sequence[str]) -> str:
        return self._containment.exposure(readable)

    def close(self) -> None:
        self._link.close()
        if self.spare:
            self.spare.close()
        self._server.wait()
        self._containment.close()
        remove_tree(str(self.workspace))
