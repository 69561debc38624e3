"""The finding about a program that does not build, under the name that `author/` imports."""

from graders.compare.building import build_failure

__all__ = ["build_failure"]
