"""The code of a Python reference that the assignment requires, as opposed to extra credit."""

import ast
from collections.abc import Iterable, Iterator

from graders.run.outline import Outline, is_main_guard
from graders.spec.model import Spec


def required_statements(spec: Spec, outline: Outline) -> Iterator[tuple[str, ast.stmt]]:
    """Each top-level statement that a required case can reach, with its file."""
    cases = [case for case in spec.cases if not case.extra]
    extras = spec.functions(extra=True)

    def reached(names: Iterable[str], stop_at: Iterable[str] = ()) -> set[str]:
        return {each for name in names for each in outline.reach(name, stop_at=set(stop_at))}

    def statements(names: set[str]) -> set[ast.stmt]:
        return {each.node for name in names for each in outline.definitions.get(name, ())}

    roots = {name for case in cases for name in _names_in(ast.parse(case.check.code))}
    top = [(file, statement) for file, tree in outline.trees.items() for statement in tree.body]
    if any(not case.check.code for case in cases):
        # A whole program runs it all, or a driver may: only what serves extra credit is left out.
        optional = statements(reached(extras))
        own = [statement for _, statement in top if statement not in optional]
        roots |= {name for statement in own for name in _names_in(statement)}
        kept = {*own, *statements(reached(roots - {*extras}, extras))}
    else:
        kept = statements(reached(roots, extras))
    return ((file, each) for file, each in top if each in kept and not is_main_guard(each))


def _names_in(tree: ast.AST) -> set[str]:
    return {
        node.id if isinstance(node, ast.Name) else node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Name | ast.Attribute)
    }
