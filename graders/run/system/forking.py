"""The grader's end of the fork server."""

import os
import socket
import subprocess
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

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


class ForkingLauncher:
    runs_commands = True

    def __init__(self, without: Collection[str], spare: Launcher | None = None) -> None:
        self._without, self.spare = without, spare
        # Others may pass through it to a folder whose name they know, but cannot list it.
        self.workspace = Path(tempfile.mkdtemp(prefix="grade-")).resolve()
        self.workspace.chmod(0o711)
        ours, theirs = socket.socketpair()
        call = f"serve({theirs.fileno()}, {str(self.workspace)!r}, {list(without)!r})"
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

    def start(self, launch: Launch) -> Process:
        # Imported here so that the server warms up while pexpect loads.
        from graders.run.system.terminal import TerminalProcess

        return TerminalProcess(launch, self._link, use_proc="proc" not in self._without)

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        return dict.fromkeys(PROTECTIONS, False) | self._link.protections(readable)

    def close(self) -> None:
        self._link.close()
        if self.spare:
            self.spare.close()
        self._server.wait()
        remove_tree(str(self.workspace))
