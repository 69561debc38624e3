"""Containment on Linux: another user, Landlock and seccomp, as far as each is to be had."""

import os
import resource
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from graders.sandbox.child import identity, landlock, linux, seccomp
from graders.sandbox.containment import Containment, resource_limits
from graders.sandbox.launch import Launch, top_of

assert sys.platform == "linux"

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
# Folders and terminals are added to the ruleset, and a run pays for every rule, so it is renewed.
_GRANTS_A_RULESET = 32


class LinuxContainment(Containment):
    def __init__(self, workspace: Path, without: Collection[str]) -> None:
        self._workspace = str(workspace)
        self._abi = 0 if "landlock" in without else landlock.version()
        if "landlock-signals" in without:
            self._abi = min(self._abi, landlock.WITH_SIGNALS - 1)
        self._filtered = "seccomp" not in without and seccomp.available()
        self._spare_user = 0 if "user" in without else identity.spare_user()
        # Reading past file modes is safe only while Landlock says which files.
        self._lends = bool(self._abi and self._filtered and identity.can_lend_reading())
        self._ruleset: landlock.Ruleset | None = None
        self._paths: object = None
        self._folder: Path | None = None
        self._grants = self._rulesets_made = self._user = self._other_tasks = 0
        self._keep_reading = False

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        user, _ = self._identity_for(readable)
        return {
            "resources": True,
            "files": bool(self._abi) and (self._filtered or bool(user)),
            "network": self._filtered,
            "signals": self._filtered or bool(user) or self._abi >= landlock.WITH_SIGNALS,
            "processes": linux.can_adopt_orphans(),
        }

    def exposure(self, readable: Sequence[str]) -> str:
        if self.protections(readable)["files"] or self._identity_for(readable)[0]:
            return ""
        lack = "this kernel lacks Landlock or seccomp"
        if not self._spare_user:
            return f"{lack}, and only root can change its user. Run it as root"
        closed = self._closed(readable)[0]
        return f"{lack}, and only root can reach {closed}. Install that where every user can"

    def _closed(self, readable: Sequence[str]) -> list[str]:
        """What a run needs that other users cannot reach. A build's folder is its user's own."""
        shared = [path for path in readable if not path.startswith(self._workspace)]
        return [path for path in (*shared, self._workspace) if not identity.open_to_all(path)]

    def _identity_for(self, readable: Sequence[str]) -> tuple[int, bool]:
        """The user to become (0 for none), and whether it must be let past file modes."""
        if not self._spare_user or not self._closed(readable):
            return self._spare_user, False
        return (self._spare_user, True) if self._lends else (0, False)

    def prepare(
        self, launch: Launch, streams: Sequence[int]
    ) -> tuple[dict[str, object], list[int]]:
        if (launch.readable, launch.hidden) != self._paths or self._grants > _GRANTS_A_RULESET:
            self._start_anew(launch)
        if (top := top_of(launch.folder)) != self._folder:
            self._grant_folder(top)
        for stream in set(streams):
            self._grant_stream(stream)
        # This counts all of the user's tasks, so it is a backstop: the watchdog counts exactly.
        tasks = self._other_tasks + 4 * launch.limits.processes + 256
        since = (landlock.WITH_TRUNCATE, landlock.WITH_SIGNALS, landlock.WITH_UNIX_SOCKETS)
        guards = [self._abi < version for version in since]
        settings: dict[str, object] = {
            "limits": resource_limits(launch, (resource.RLIMIT_NPROC, tasks)),
            "linux": (self._user, self._keep_reading, guards if self._filtered else None),
            "ruleset": self._rulesets_made,
        }
        return settings, [self._ruleset.descriptor] if self._ruleset else []

    def _start_anew(self, launch: Launch) -> None:
        self.close()
        self._paths, self._grants = (launch.readable, launch.hidden), 0
        self._folder = None
        self._user, self._keep_reading = self._identity_for(launch.readable)
        self._other_tasks = _count_tasks(self._user or os.getuid())
        if self._abi:
            self._ruleset = landlock.Ruleset(self._abi)
            self._rulesets_made += 1
            self._ruleset.allow_reading(launch.readable, launch.hidden)
            for device in _DEVICES:
                self._ruleset.allow_writing(device)

    def _grant_stream(self, stream: int) -> None:
        """A program may open its own streams again, as /dev/tty or /dev/stdin."""
        if self._ruleset and os.isatty(stream):  # Landlock does not govern pipes.
            self._grants += 1
            self._ruleset.allow_writing(os.ttyname(stream))
        if self._user:
            os.fchown(stream, self._user, self._user)

    def _grant_folder(self, folder: Path) -> None:
        self._folder, self._grants = folder, self._grants + 1
        if self._ruleset:
            self._ruleset.allow_writing(str(folder))
        if self._user:
            _hand_over(str(folder), self._user)

    def close(self) -> None:
        if self._ruleset:
            os.close(self._ruleset.descriptor)
            self._ruleset = None


def _hand_over(root: str, user: int) -> None:
    os.lchown(root, user, user)
    for folder, folders, names in os.walk(root):
        for name in (*folders, *names):
            os.lchown(os.path.join(folder, name), user, user)


def _count_tasks(user: int) -> int:
    total = 0
    with suppress(OSError):
        for name in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError):
                tasks = os.stat(f"/proc/{name}/task")
                if tasks.st_uid == user:
                    total += tasks.st_nlink - 2
    return total
