"""The grader's end of the fork server."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Collection, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from graders.sandbox.child.tidy import remove_tree
from graders.sandbox.clean_start import python_command, python_environment
from graders.sandbox.containment import Containment
from graders.sandbox.cores import allow_all_cores, keep_off_our_core
from graders.sandbox.launch import PROTECTIONS, Launch, Pause, Process
from graders.sandbox.server_link import ServerLink

if TYPE_CHECKING:
    from graders.sandbox.forked import ForkedProgram


class ForkingLauncher:
    """Forks each run from a warm server, which costs a tenth of starting Python anew."""

    runs_commands = True

    def __init__(self, without: Collection[str]) -> None:
        self._without = without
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
        self._is_warming_up = True

    # What follows is imported on first use, so that the server warms up while it loads.
    @cached_property
    def _containment(self) -> Containment:
        if sys.platform == "linux":
            from graders.sandbox.linux_containment import LinuxContainment

            return LinuxContainment(self.workspace, self._without)
        return Containment()

    def start(self, launch: Launch) -> Process:
        from graders.sandbox.terminal_process import TerminalProcess

        return TerminalProcess(partial(self._fork, launch), launch.errors_apart)

    def pipe(self, launch: Launch, data: bytes) -> Pause:
        from graders.sandbox.pipes import run_on_pipes

        return run_on_pipes(partial(self._fork, launch), data)

    def _fork(self, launch: Launch, streams: Sequence[int]) -> "ForkedProgram":
        from graders.sandbox.forked import ForkedProgram

        if self._is_warming_up:
            self._is_warming_up = False
            allow_all_cores(self._server.pid)
        use_proc = "proc" not in self._without
        return ForkedProgram(launch, streams, self._link, self._containment, use_proc)

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        return dict.fromkeys(PROTECTIONS, False) | self._containment.protections(readable)

    def exposure(self, readable: Sequence[str]) -> str:
        return self._containment.exposure(readable)

    def close(self) -> None:
        self._link.close()
        self._server.wait()
        self._containment.close()
        remove_tree(str(self.workspace))
