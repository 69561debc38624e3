"""Containment: as much of it as this system offers, applied between fork and the student's code."""

import os
import resource
import sys
from collections.abc import Collection
from contextlib import suppress
from typing import Any

_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
_MOST_OPEN_FILES = 256
# Each run adds its folder and terminal to the ruleset, so it is made anew now and then.
_RUNS_A_RULESET = 64


class Sandbox:
    """Resource limits, which every POSIX system has."""

    def protections(self, readable: Collection[str]) -> dict[str, bool]:
        return {"resources": True}

    def prepare(self, request: dict[str, Any], terminal: int) -> None:
        """In the server, before the fork."""

    def enter(self, request: dict[str, Any]) -> None:
        """In the child."""
        _limit(resource.RLIMIT_CORE, 0)
        _limit(resource.RLIMIT_CPU, request["most_cpu"])
        _limit(resource.RLIMIT_FSIZE, request["file_size"])
        _limit(resource.RLIMIT_NOFILE, _MOST_OPEN_FILES)
        # RLIMIT_AS would break Java and Node, which reserve far more than they use.
        _limit(resource.RLIMIT_DATA, request["memory"])


def _limit(kind: int, most: float) -> None:
    hard = resource.getrlimit(kind)[1]
    limit = int(most) if hard == resource.RLIM_INFINITY else min(int(most), hard)
    with suppress(ValueError, OSError):  # macOS refuses some.
        resource.setrlimit(kind, (limit, limit))


if sys.platform == "linux":
    from graders.run.child import identity, landlock, linux, seccomp

    class LinuxSandbox(Sandbox):
        def __init__(self, without: Collection[str]) -> None:
            linux.adopt_orphans()
            linux.forbid_new_privileges()
            self._abi = 0 if "landlock" in without else landlock.version()
            if "landlock-signals" in without:
                self._abi = min(self._abi, landlock.WITH_SIGNALS - 1)
            self._filter = None
            if "seccomp" not in without and seccomp.available():
                self._filter = seccomp.Filter(
                    self._abi < landlock.WITH_TRUNCATE, self._abi < landlock.WITH_SIGNALS
                )
            self._spare_user = 0 if "user" in without else identity.spare_user()
            # Reading past file modes is safe only while Landlock says which files.
            self._lends = bool(self._abi and self._filter and identity.can_lend_reading())
            self._ruleset: landlock.Ruleset | None = None
            self._prepared_for: object = None
            self._runs = self._user = self._other_tasks = 0
            self._keep_reading = False

        def protections(self, readable: Collection[str]) -> dict[str, bool]:
            user, _ = self._identity_for(readable)
            filtered = self._filter is not None
            return {
                "resources": True,
                "files": bool(self._abi) and (filtered or bool(user)),
                "network": filtered,
                "signals": filtered or bool(user) or self._abi >= landlock.WITH_SIGNALS,
                "processes": True,
            }

        def _identity_for(self, readable: Collection[str]) -> tuple[int, bool]:
            if not self._spare_user or all(map(identity.open_to_all, readable)):
                return self._spare_user, False
            return (self._spare_user, True) if self._lends else (0, False)

        def prepare(self, request: dict[str, Any], terminal: int) -> None:
            self._runs += 1
            paths = request["readable"], request["hidden"]
            if paths != self._prepared_for or self._runs % _RUNS_A_RULESET == 0:
                self._prepared_for = paths
                reached = [*request["readable"], os.path.dirname(request["folder"])]
                self._user, self._keep_reading = self._identity_for(reached)
                self._other_tasks = _count_tasks(self._user or os.getuid())
                self._renew_ruleset(*paths)
            if self._ruleset:
                self._ruleset.allow_writing(request["folder"])
                self._ruleset.allow_writing(os.ttyname(terminal))
            if self._user:
                os.fchown(terminal, self._user, self._user)
                for folder, _, names in os.walk(request["folder"]):
                    for path in (folder, *(os.path.join(folder, name) for name in names)):
                        os.lchown(path, self._user, self._user)

        def _renew_ruleset(self, readable: list[str], hidden: list[str]) -> None:
            if self._ruleset:
                os.close(self._ruleset.descriptor)
            if self._abi:
                self._ruleset = landlock.Ruleset(self._abi)
                self._ruleset.allow_reading(readable, hidden)
                for device in _DEVICES:
                    self._ruleset.allow_writing(device)

        def enter(self, request: dict[str, Any]) -> None:
            identity.become(self._user, self._keep_reading)
            if self._ruleset:
                self._ruleset.enforce()
            super().enter(request)
            # This counts all of the user's tasks, so it is a backstop: the grader counts exactly.
            _limit(resource.RLIMIT_NPROC, self._other_tasks + 4 * request["processes"] + 256)
            if self._filter:
                self._filter.enforce()

    def _count_tasks(user: int) -> int:
        total = 0
        with suppress(OSError):
            for name in filter(str.isdigit, os.listdir("/proc")):
                with suppress(OSError):
                    tasks = os.stat(f"/proc/{name}/task")
                    total += (tasks.st_nlink - 2) * (tasks.st_uid == user)
        return total


def best_sandbox(without: Collection[str]) -> Sandbox:
    if sys.platform == "linux":
        return LinuxSandbox(without)
    return Sandbox()
