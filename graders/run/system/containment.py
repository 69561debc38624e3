"""Deciding how a run is contained, with as much as this system offers. The child then enters it.

This is done here and not in the server, which pays for each page that it touches between forks.
"""

import os
import resource
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from graders.run.system.launch import Launch
from graders.spec.model import Limits

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
_MOST_OPEN_FILES = 256
# Each run adds its terminal to the ruleset, and pays for every rule, so it is made anew often.
_RUNS_A_RULESET = 64


class Containment:
    """Resource limits, which every POSIX system has."""

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        return {"resources": True}

    def prepare(self, launch: Launch, terminal: int) -> tuple[dict[str, object], list[int]]:
        """What `child.sandbox` needs: its settings, and the descriptors to send with them."""
        return {"limits": _resource_limits(launch.limits)}, []

    def close(self) -> None:
        """Release what the runs shared."""


@lru_cache(maxsize=16)
def _resource_limits(limits: Limits, *more: tuple[int, float]) -> list[tuple[int, int]]:
    wanted = [
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, 4 * limits.budget + limits.cpu + 1),
        (resource.RLIMIT_FSIZE, limits.file_size),
        (resource.RLIMIT_NOFILE, _MOST_OPEN_FILES),
        # RLIMIT_AS would break Java and Node, which reserve far more than they use.
        (resource.RLIMIT_DATA, limits.memory),
        *more,
    ]
    ceilings = (resource.getrlimit(kind)[1] for kind, _ in wanted)
    return [
        (kind, int(most if hard == resource.RLIM_INFINITY else min(most, hard)))
        for (kind, most), hard in zip(wanted, ceilings, strict=True)
    ]


if sys.platform == "linux":
    from graders.run.child import identity, landlock, seccomp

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
            self._runs = self._rulesets_made = self._user = self._other_tasks = 0
            self._keep_reading = False

        def protections(self, readable: Sequence[str]) -> dict[str, bool]:
            user, _ = self._identity_for(readable)
            return {
                "resources": True,
                "files": bool(self._abi) and (self._filtered or bool(user)),
                "network": self._filtered,
                "signals": self._filtered or bool(user) or self._abi >= landlock.WITH_SIGNALS,
                "processes": True,
            }

        def _identity_for(self, readable: Sequence[str]) -> tuple[int, bool]:
            """The user to become (0 for none), and whether it must be let past file modes."""
            # A build's folder is closed to others, but it is the user's own.
            shared = [path for path in readable if not path.startswith(self._workspace)]
            if not self._spare_user or all(map(identity.open_to_all, (*shared, self._workspace))):
                return self._spare_user, False
            return (self._spare_user, True) if self._lends else (0, False)

        def prepare(self, launch: Launch, terminal: int) -> tuple[dict[str, object], list[int]]:
            self._runs += 1
            if (launch.readable, launch.hidden) != self._paths or self._runs % _RUNS_A_RULESET == 0:
                self._start_anew(launch)
            if launch.folder != self._folder:
                self._grant(launch.folder)
            if self._ruleset:
                self._ruleset.allow_writing(os.ttyname(terminal))
            if self._user:
                os.fchown(terminal, self._user, self._user)
            # This counts all of the user's tasks, so it is a backstop: the watchdog counts exactly.
            tasks = self._other_tasks + 4 * launch.limits.processes + 256
            guards = (self._abi < landlock.WITH_TRUNCATE, self._abi < landlock.WITH_SIGNALS)
            settings: dict[str, object] = {
                "limits": _resource_limits(launch.limits, (resource.RLIMIT_NPROC, tasks)),
                "linux": (self._user, self._keep_reading, guards if self._filtered else None),
                "ruleset": self._rulesets_made,
            }
            return settings, [self._ruleset.descriptor] if self._ruleset else []

        def _start_anew(self, launch: Launch) -> None:
            self.close()
            self._paths, self._folder = (launch.readable, launch.hidden), None
            self._user, self._keep_reading = self._identity_for(launch.readable)
            self._other_tasks = _count_tasks(self._user or os.getuid())
            if self._abi:
                self._ruleset = landlock.Ruleset(self._abi)
                self._rulesets_made += 1
                self._ruleset.allow_reading(launch.readable, launch.hidden)
                for device in _DEVICES:
                    self._ruleset.allow_writing(device)

        def _grant(self, folder: Path) -> None:
            self._folder = folder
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
                    total += (tasks.st_nlink - 2) * (tasks.st_uid == user)
        return total


def best_containment(workspace: Path, without: Collection[str]) -> Containment:
    if sys.platform == "linux":
        return LinuxContainment(workspace, without)
    return Containment()
