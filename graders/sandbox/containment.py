"""Deciding how a run is contained, with as much as this system offers. The child then enters it.

This is done here and not in the server, which pays for each page that it touches between forks.
"""

import resource
from collections.abc import Sequence
from functools import lru_cache

from graders.sandbox.launch import Launch
from graders.spec.model import Limits

_MOST_OPEN_FILES = 256


class Containment:
    """Resource limits, which every POSIX system has."""

    def protections(self, readable: Sequence[str]) -> dict[str, bool]:
        return {"resources": True}

    def exposure(self, readable: Sequence[str]) -> str:
        return "this is not Linux"

    def prepare(
        self, launch: Launch, streams: Sequence[int]
    ) -> tuple[dict[str, object], list[int]]:
        """What `child.sandbox` needs: its settings, and the descriptors to send with them."""
        return {"limits": resource_limits(launch)}, []

    def close(self) -> None:
        """Release what the runs shared."""


def resource_limits(launch: Launch, *more: tuple[int, float]) -> list[tuple[int, int]]:
    if not launch.reserves_memory:
        # RLIMIT_AS would break Java and Node, which reserve far more than they use.
        more += ((resource.RLIMIT_DATA, launch.limits.memory + launch.spare_memory),)
    return _within_our_own(launch.limits, *more)


@lru_cache(maxsize=16)
def _within_our_own(limits: Limits, *more: tuple[int, float]) -> list[tuple[int, int]]:
    wanted = [
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, 4 * limits.budget + limits.cpu + 1),
        (resource.RLIMIT_FSIZE, limits.file_size),
        (resource.RLIMIT_NOFILE, _MOST_OPEN_FILES),
        *more,
    ]
    ceilings = (resource.getrlimit(kind)[1] for kind, _ in wanted)
    return [
        (kind, int(most if hard == resource.RLIM_INFINITY else min(most, hard)))
        for (kind, most), hard in zip(wanted, ceilings, strict=True)
    ]
