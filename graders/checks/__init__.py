"""The kinds of case."""

from graders.spec.load import load_spec

__all__ = ["load_spec"]
