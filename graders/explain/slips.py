"""Things that a run did which are hardly ever meant. Each is told as a fact, on its own line."""

import ast
from collections.abc import Iterator, Mapping

from graders.explain.scene import Scene
from graders.explain.source import (
    IN_PLACE,
    Function,
    Loop,
    Source,
    assignments,
    called,
    own_nodes,
    parameters,
    quoted,
    receiver,
    values_in,
    variable,
    within,
)
from graders.explain.trace import Event
from graders.results import Place

_GIVE_A_NEW_VALUE = frozenset(
    {"sorted", "reversed", "abs", "round", "lower", "upper", "strip", "lstrip", "rstrip", "title"}
    | {"capitalize", "split", "list", "tuple", "str"}
)
_SHORTEN = ("remove", "pop")


def slips(scene: Scene, event: Event | None = None) -> Iterator[Place | None]:
    """Those in the call that `event` ended, then those on any line that ran."""
    if event and event.visits:
        source = scene.sources[event.at.file]
        for loop in source.statements_at(sorted(event.visits)):
            if isinstance(loop, Loop):
                yield _idle(source, loop, event) or _undermined(source, loop, event.visits)
    for file, lines in scene.ran.items():
        source = scene.sources[file]
        for statement in source.statements_at(lines):
            for node in own_nodes(statement):
                if note := _without_effect(source, node) or _misread(source, node):
                    yield source.place(statement, note)


def _idle(source: Source, loop: Loop, event: Event) -> Place | None:
    body = range(loop.body[0].lineno, (loop.body[-1].end_lineno or 0) + 1)
    has_failed = event.value is None and event.at.line == loop.lineno
    if has_failed or loop.lineno in body or any(line in event.visits for line in body):
        return None
    # Only arguments that are still as they were can be said to be what the loop saw.
    kept = {name: v for name, v in event.arguments.items() if event.variables.get(name) == v}
    values = values_in(own_nodes(loop), kept)
    return source.place(loop, f"The body of this loop never ran{values and f', with {values}'}.")


def _undermined(source: Source, loop: Loop, visits: Mapping[int, int]) -> Place | None:
    """A line that shortened the list that a `for` loop then went on through."""
    if not isinstance(loop, ast.For):
        return None
    order = list(visits)
    for statement in source.statements_at(
        order[: order.index(loop.lineno)] if loop.lineno in visits else ()
    ):
        name = _shortened_by(statement)
        if not name or loop not in source.loops_around(statement):
            continue
        if any(each.id == name for each in assignments(loop)):
            continue
        lead = f"This takes an item out of `{name}` while the loop on {source.position(loop)}"
        heading = ast.unparse(loop.iter)
        if heading in (name, f"enumerate({name})"):
            return source.place(statement, f"{lead} goes through it, so the loop skips items.")
        if heading.startswith("range(") and f"len({name})" in heading and ", -1)" not in heading:
            return source.place(statement, f"{lead} still counts up to its old length.")
    return None


def _shortened_by(statement: ast.stmt) -> str:
    for node in own_nodes(statement):
        if called(node) in _SHORTEN:
            return receiver(node)
        if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Del):
            return variable(node.value)
    return ""


def _without_effect(source: Source, node: ast.AST) -> str:
    if not isinstance(node, ast.Expr) or source.defines(name := called(node.value)):
        return ""
    value = node.value
    if name in _GIVE_A_NEW_VALUE or (name == "replace" and receiver(value) not in ("", "os")):
        is_a_test = any(isinstance(each, ast.Try) for each in source.around(node))
        return "" if is_a_test else f"{quoted(value)} makes a new value, which is not kept."
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        return "This line has no effect: `==` compares, and `=` assigns."
    if isinstance(value, ast.Attribute) and value.attr in IN_PLACE:
        return f"{quoted(value)} is not called: that takes `()`."
    if isinstance(value, ast.BinOp) and not within(value, ast.Call):
        return f"{quoted(value)} is worked out, but not kept."
    return ""


def _misread(source: Source, node: ast.AST) -> str:
    """A condition that does not mean what it seems to say."""
    if isinstance(node, ast.BoolOp) and isinstance(first := node.values[0], ast.Compare):
        last = node.values[-1]
        is_text_or_number = isinstance(last, ast.Constant) and not isinstance(last.value, bool)
        is_a_condition = isinstance(source.parents[node], ast.If | ast.While)
        is_equality = isinstance(first.ops[0], ast.Eq | ast.NotEq)
        if is_a_condition and is_equality and (is_text_or_number or _is_display(last)):
            word = "or" if isinstance(node.op, ast.Or) else "and"
            return (
                f"This does not compare {quoted(first.left)} with {quoted(last)}. "
                f"Each side of `{word}` needs a whole comparison."
            )
    if isinstance(node, ast.Compare) and (name := _function_named(source, node.left)):
        return f"`{name}` is the function itself here, not its result: it is not called."
    return ""


def _is_display(node: ast.AST) -> bool:
    return isinstance(node, ast.List | ast.Tuple)


def _function_named(source: Source, node: ast.expr) -> str:
    name, scope = variable(node), source.scope_of(node)
    if not any(isinstance(each, Function) and each.name == name for each in source.tree.body):
        return ""
    own = [*parameters(scope), *(e.id for s in (scope, source.tree) for e in assignments(s))]
    return "" if name in own else name


def none_giver(source: Source, node: ast.AST | None) -> str:
    """Why the expression is None, if it is a call that gives nothing else."""
    name = called(node)
    if node is None or source.defines(name):
        return ""
    if name == "print":
        return "`print(...)` shows its text, and gives None."
    if name in IN_PLACE and (owner := receiver(node)):
        return f"`{owner}.{name}(...)` changes `{owner}` itself, and gives None."
    return ""


def origin_of_none(source: Source, name: str, event: Event) -> Place | None:
    """The latest assignment to a variable that now holds None, if it took a call's result."""
    for statement in source.statements_at(reversed(list(event.visits))):
        if isinstance(statement, ast.Assign) and name in map(variable, statement.targets):
            why = none_giver(source, statement.value)
            if not why and source.defines(helper := called(statement.value)):
                why = f"{helper}() returned None."
            return source.place(statement, f"`{name}` became None here: {why}") if why else None
    return None
