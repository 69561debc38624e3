"""Data flows one way, and the engine knows no assignment and no code letter."""

import ast
import re
import sys
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

# A part may import only those on earlier lines.
LAYERS = [
    {"errors", "labels"},
    {"text"},
    {"files", "results"},
    {"spec", "manual"},
    {"intake", "sandbox"},
    {"run"},
    {"compare"},
    {"checks", "rules"},
    {"explain"},
    {"engine"},
    {"score"},
    {"report", "pipeline"},
    {"api", "workers", "packaging"},
    {"cohort", "author"},
    {"review"},
    {"cli", "pytest_plugin"},
    {"__init__", "__main__"},
]
RANK = {part: rank for rank, parts in enumerate(LAYERS) for part in parts}
ENGINE = ROOT / "graders"
MODULES = sorted(ENGINE.rglob("*.py"))


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_no_import_points_back():
    backward = []
    for path in MODULES:
        part = path.relative_to(ENGINE).parts[0].removesuffix(".py")
        for name in imports_of(path):
            top, _, rest = name.partition(".")
            other = rest.partition(".")[0]
            if top == "graders" and other not in (part, "__version__", ""):
                backward += [f"{path.name} imports {name}"] * (RANK[other] >= RANK[part])
    assert backward == []


def test_no_modules_import_each_other():
    names = {".".join(p.relative_to(ROOT).with_suffix("").parts): p for p in MODULES}
    graph = {
        name: {each for full in imports_of(path) for each in (full, full.rpartition(".")[0])}
        for name, path in names.items()
    }
    # Raises CycleError, which names the modules.
    assert set(TopologicalSorter(graph).static_order()) >= set(names)


def test_the_students_side_imports_nothing_of_the_graders():
    names = {name for path in (ENGINE / "sandbox/child").glob("*.py") for name in imports_of(path)}
    foreign = {name for name in names if name.partition(".")[0] not in sys.stdlib_module_names}
    assert foreign
    others = {name for name in foreign if not name.startswith("graders.sandbox.child.")}
    # The one module that runs a course's pytest files is loaded only for those.
    runner = ENGINE / "sandbox/child/pytest_runner.py"
    users = {p for p in runner.parent.glob("*.py") if others.intersection(imports_of(p))}
    assert {name.partition(".")[0] for name in others} <= {"pytest"}
    assert users <= {runner}


def test_referees_use_only_the_public_api():
    names = {name for path in (ROOT / "specs").rglob("*.py") for name in imports_of(path)}
    assert {name for name in names if name.startswith("graders")} == {"graders.Game"}


@pytest.mark.parametrize("word", ["wordle", "numguess", "jotto", "seaman", "project4", "kitchen"])
def test_the_engine_names_no_assignment(word):
    files = [p for p in ENGINE.rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    assert [p.name for p in files if word in p.read_text("utf-8").lower()] == []


def test_the_engine_names_no_code_letter():
    named = [
        (path.name, node.value)
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and re.search(r"^[A-HJ-L]$|\b[Cc]odes? [A-L]\b", node.value)
    ]
    assert named == []
