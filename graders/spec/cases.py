"""The `cases:` of a spec."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from graders.errors import suggest
from graders.spec.limits import read_limits
from graders.spec.model import Case
from graders.spec.nodes import Node
from graders.spec.transcript import read_block, read_transcript


def _values(node: Node) -> dict[str, object]:
    return {name: entry.value() for name, entry in node.entries().items()}


def _files(node: Node) -> dict[str, str]:
    for name, entry in node.entries().items():
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts or not path.name or re.search(r"[\\:\0]", name):
            raise entry.error(
                f"'{name}' is outside the case's folder.", "Use a name such as data/input.txt."
            )
        if clash := next((str(each) for each in path.parents if str(each) in node.entries()), ""):
            raise entry.error(f"'{clash}' is both a file and a folder.", "Rename one of them.")
    return {name: read_block(entry) for name, entry in node.entries().items()}


def _exception(node: Node) -> str:
    """The class's own name, by which a run reports it: no module, and OSError for IOError."""
    if not all(part.isidentifier() for part in node.text().split(".")):
        raise node.error("'raises' takes the name of an exception.", "Write `raises: ValueError`.")
    name = node.text().rpartition(".")[2]
    return str(getattr(getattr(builtins, name, None), "__name__", name))


def _alternatives(node: Node) -> tuple[object, ...]:
    if not node.items():
        raise node.error(f"'{node.name}' lists no value.", "List one or more, or remove the key.")
    return tuple(item.value() for item in node.items())


# Each key, with the field of `Case` that it fills and the way to read it.
_READERS: Mapping[str, tuple[str, Callable[[Node], object]]] = {
    "call": ("call", Node.text),
    "part": ("part", Node.text),
    "given": ("given", _values),
    "given once": ("given_once", Node.flag),
    "repeat": ("repeat", Node.whole_number),
    "whole program": ("whole_program", Node.flag),
    "args": ("args", Node.texts),
    "files": ("files", _files),
    "transcript": ("transcript", read_transcript),
    "referee": ("referee", Node.text),
    "with": ("options", _values),
    "returns": ("returns", lambda node: (node.value(),)),
    "returns one of": ("returns", _alternatives),
    "mistakes": ("mistakes", _values),
    "raises": ("raises", _exception),
    "tolerance": ("tolerance", Node.number),
    "unchanged": ("unchanged", Node.flag),
    "writes": ("writes", _files),
    "needs": ("needs", Node.texts),
    "extra": ("extra", Node.text),
    "points": ("points", Node.number),
    "hidden": ("hidden", Node.flag),
    "hint": ("hint", Node.text),
    "limits": ("limits", read_limits),
}
CASE_KEYS = (*_READERS, "table")
_ABOUT_A_CALL = (
    "given",
    "given once",
    "repeat",
    "returns",
    "returns one of",
    "mistakes",
    "raises",
    "tolerance",
    "unchanged",
)
_EXPECTED_VALUE = ("table", "returns", "returns one of")
_EXCLUSIVE = (
    ("transcript", "referee"),
    ("call", "table"),
    (*_EXPECTED_VALUE, "raises"),
    # Arguments and files are looked at only after one call that returns.
    ("raises", "unchanged"),
    ("raises", "writes"),
    ("repeat", "unchanged"),
)


def read_cases(node: Node, folder: Path) -> list[tuple[Case, Node]]:
    """Each case, with the node that later checks can point at."""
    cases: dict[str, tuple[Case, Node]] = {}
    # The cases that each name stands for. A table's name stands for all of its rows.
    named: dict[str, list[str]] = {}
    for entry in node.entries().values():
        for case in _read_entry(entry, folder):
            if case.name in cases:
                raise entry.error(f"Two cases are named '{case.name}'.", "Rename one of them.")
            for need in case.needs:
                if need not in named or need == entry.name:
                    raise entry.entries()["needs"].error(
                        f"No case above this one is named '{need}'.", suggest(need, named)
                    )
            needs = tuple(name for need in case.needs for name in named[need])
            cases[case.name] = case._replace(needs=needs), entry
            for name in {case.name, entry.name}:
                named.setdefault(name, []).append(case.name)
    if not cases:
        raise node.error("There are no cases.", "Add one, with a `transcript:` or a `call:`.")
    return list(cases.values())


def _read_entry(node: Node, folder: Path) -> Iterator[Case]:
    fields = node.fields(CASE_KEYS)
    _check_combination(node, fields)
    settings: dict[str, Any] = {
        _READERS[key][0]: _READERS[key][1](field) for key, field in fields.items() if key != "table"
    }
    settings.setdefault("whole_program", "call" not in fields and "table" not in fields)
    settings.setdefault("points", 0.0 if "extra" in fields else 1.0)
    case = Case(node.name, **settings)
    if "referee" in fields:
        _check_referee(fields["referee"], folder)
    if "call" in fields:
        yield _with_call(case, case.call, fields["call"])
    elif "table" in fields:
        for call, row in fields["table"].entries().items():
            yield _with_call(case, call, row)._replace(
                name=f"{case.name}: {call}", returns=(row.value(),)
            )
    else:
        yield case


def _check_combination(node: Node, fields: Mapping[str, Node]) -> None:
    for keys in _EXCLUSIVE:
        if len(both := [key for key in keys if key in fields]) > 1:
            raise fields[both[1]].error(
                f"A case cannot have both '{both[0]}' and '{both[1]}'.", "Keep one of them."
            )
    if "with" in fields and "referee" not in fields:
        raise fields["with"].error("'with' is for a referee.", "Add a `referee:`, or remove it.")
    if "table" in fields and not fields["table"].entries():
        raise fields["table"].error("The table has no rows.", "Add one, such as `double(2): 4`.")
    if "call" in fields and "tolerance" in fields and fields.keys().isdisjoint(_EXPECTED_VALUE):
        raise fields["tolerance"].error("'tolerance' needs a value.", "Add `returns:` to the case.")
    if "call" in fields or "table" in fields:
        return
    for key in _ABOUT_A_CALL:
        if key in fields:
            raise fields[key].error(f"'{key}' needs a call.", "Add a `call:` to this case.")
    writes = "writes" in fields and fields["writes"].entries()
    if not (writes or {"transcript", "referee"} & fields.keys()):
        raise node.error(
            f"The case '{node.name}' checks nothing.",
            "Give it a `transcript:`, a `referee:`, a `call:` or `writes:`.",
        )


def _with_call(case: Case, call: str, node: Node) -> Case:
    """The case with its call, and with the function that it tests as its part."""
    try:
        tree = ast.parse(call.strip(), mode="eval")
        compile(tree, "call", "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise node.error(
            f"'{call}' is not a Python expression.", "Write a call such as total([1, 2])."
        ) from None
    called = [
        each.func.id
        for each in ast.walk(tree)
        if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
    ]
    own = [name for name in called if not hasattr(builtins, name)] or called
    return case._replace(call=call.strip(), part=case.part or (own[0] if own else ""))


def _check_referee(node: Node, folder: Path) -> None:
    """Read, not run: listing or recognising a spec must not execute its code."""
    module, _, function = node.text().rpartition(".")
    path = folder / f"{module or 'referee'}.py"
    if not re.fullmatch(r"(\w+\.)?\w+", node.text()) or not path.is_file():
        raise node.error(
            f"The referee '{node.text()}' has no file beside the spec.",
            "Write `function` for one in referee.py, or `file.function` for one in file.py.",
        )
    defined = re.findall(r"^def (\w+)", path.read_text("utf-8-sig", "replace"), re.MULTILINE)
    if function not in defined:
        raise node.error(f"{path.name} has no function '{function}'.", suggest(function, defined))
