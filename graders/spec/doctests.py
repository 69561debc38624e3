"""Finding the docstrings in a course's file. The file is parsed, and never run."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.errors import SpecError


class Docstring(NamedTuple):
    # Such as `Account.deposit`. That of a whole file is the file's stem.
    name: str
    text: str
    # The line of the file on which the text starts.
    line: int
    # The top-level function or class that it belongs to, if any.
    owner: str = ""


def docstrings_in(file: str, text: str) -> list[Docstring]:
    """Those that doctest would look at. A file that is not Python is one docstring."""
    path = PurePosixPath(file)
    if path.suffix.lower() != ".py":
        return [Docstring(path.stem, text, line=1)]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text, file)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise SpecError(
            file,
            getattr(error, "lineno", None) or 1,
            f"Python cannot read this file: {getattr(error, 'msg', 'it is not source code')}.",
            "Fix it. Where students fill in code, put `...` or `pass`.",
        ) from None
    return [*_own(tree, path.stem, ""), *_within(tree, ())]


_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def _within(scope: ast.AST, names: tuple[str, ...]) -> Iterator[Docstring]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, _Definition):
            inner = (*names, node.name)
            yield from _own(node, ".".join(inner), inner[0])
            if isinstance(node, ast.ClassDef):
                yield from _within(node, inner)
        elif isinstance(node, ast.If | ast.Try | ast.With):
            yield from _within(node, names)


def _own(node: ast.Module | _Definition, name: str, owner: str) -> Iterator[Docstring]:
    if text := ast.get_docstring(node, clean=False):
        yield Docstring(name, text, node.body[0].lineno, owner)
