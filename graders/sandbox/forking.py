"""The grader's end of the fork server."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from graders.sandbox.child.tidy import remove_tree
from graders.sandbox.clean_start import python_command, python_environment
from graders.sandbox.containment import Containment
from graders.sandbox.cores import allow_all_cores, keep_off_our_core
from graders.sandbox.launch import PROTECTIONS, Launch, Launcher, Process
from graders.sandbox.server_link import ServerLink

if TYPE_CHECKING:
    from graders.sandbox.terminal import Terminal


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
        keep_off_our_core(self._server.pid)
        self._link = ServerLink(ours)
        self._terminal: Terminal | None = None
        self._last_folder: Path | None = None

    # What follows is imported on first use, so that the server warms up while it loads.
    @cached_property
    def _containment(self) -> Containment:
        if sys.platform == "linux":
            from graders.sandbox.linux_containment import LinuxContainment

            return LinuxContainment(self.workspace, self._without)
        return Containment()

    def start(self, launch: Launch) -> Process:
        from graders.sandbox.terminal_process import TerminalProcess

        if not self._terminal:
            allow_all_cores(self._server.pid)
        terminal, use_proc = self._terminal_for(launch), "proc" not in self._without
        return TerminalProcess(launch, terminal, self._link, self._containment, use_proc)

    def _terminal_for(self, launch: Launch) -> "Terminal":
        """A pty is costly to open, so Python runs in one folder share it while it is as new."""
        from graders.sandbox.terminal import Terminal

        same_program = launch.job and launch.folder == self._last_folder
        if not (self._terminal and same_program and self._terminal.is_as_new()):
            old, self._terminal = self._terminal, Terminal()
            if old:
                old.close()
        self._last_folder = launch.folder
        return self._terminal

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
        if self._terminal:
            self._terminal.close()
            self._terminal = None
        remove_tree(str(self.workspace))
