"""Entering the containment that the grader chose, between the fork and the student's code."""

import resource
import sys
from collections.abc import Callable, Sequence
from typing import Any

if sys.platform == "linux":
    from graders.run.child import identity, landlock, linux, seccomp


def secure_server() -> None:
    if sys.platform == "linux":
        linux.adopt_orphans()
        linux.forbid_new_privileges()


def entrance(settings: dict[str, Any]) -> Callable[[Sequence[int]], None]:
    """Made in the server, once for each setting. A child calls it with its Landlock ruleset."""
    user, keep_reading, guards = settings["linux"] or (0, False, None)
    if sys.platform == "linux":
        call_filter = seccomp.Filter(*guards) if guards else None

    def enter(rulesets: Sequence[int]) -> None:
        for kind, limit in settings["limits"]:
            try:
                resource.setrlimit(kind, (limit, limit))
            except (ValueError, OSError):
                if sys.platform == "linux":  # macOS refuses some.
                    raise
        if sys.platform == "linux":
            identity.become(user, keep_reading)
            for ruleset in rulesets:
                landlock.enforce(ruleset)
            if call_filter:
                call_filter.enforce()

    return enter
