"""A first spec from what a course already has: files of tests, or inputs with their answers."""

import ast
import json
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from graders.errors import UsageError
from graders.files import read_bytes, read_text
from graders.intake.junk import files_under
from graders.text import listed

_PAIR_SUFFIXES = (".in", ".out", ".ans", ".expected")
_HIDDEN_FOLDERS = {"hidden", "secret", "private"}
_USUAL_POINTS = 10
# Tests import these whether or not this machine has them.
_KNOWN_PACKAGES = {
    "gradescope_utils": "gradescope-utils",
    **{name: name for name in ("numpy", "pandas", "matplotlib", "scipy", "hypothesis")},
}


@dataclass
class Draft:
    """A spec in the making."""

    submit: str = ""
    also_submit: list[str] = field(default_factory=list)
    requires: list[str] = field(default_factory=list)
    # The lines under `cases:`.
    cases: list[str] = field(default_factory=list)
    # What goes beside the spec, and what into the reference's folder.
    files: dict[str, bytes] = field(default_factory=dict)
    reference: dict[str, bytes] = field(default_factory=dict)

    def body(self) -> str:
        """The spec's text, from `submit` on."""
        lists = {"also submit": self.also_submit, "requires": self.requires}
        lines = [
            f"submit: {_scalar(self.submit)}",
            *(f"{k}: [{', '.join(map(_scalar, dict.fromkeys(v)))}]" for k, v in lists.items() if v),
            "",
            "cases:",
            *(f"  {line}" for line in self.cases),
        ]
        return "\n".join(lines) + "\n"

    def copy(self, name: str, path: Path) -> None:
        if self.files.setdefault(name, data := read_bytes(path)) != data:
            raise UsageError(f"Two different files are named {name}. Rename one of them.")

    def add_pairs(self, folder: Path) -> None:
        """A case for each folder that holds inputs."""
        if not folder.is_dir():
            raise UsageError(f"There is no folder {folder}. Name the one that holds the .in files.")
        paths = [path for path in files_under(folder) if path.suffix in _PAIR_SUFFIXES]
        homes = sorted({path.parent.relative_to(folder) for path in paths if path.suffix == ".in"})
        if not homes:
            raise UsageError(
                f"{folder} holds no input files. Name them like 1.in, with the answer in 1.out."
            )
        for path in paths:
            self.copy(f"tests/{path.relative_to(folder).as_posix()}", path)
        for home in homes:
            self.cases += [
                f"{_scalar(home.as_posix() if home.parts else 'tests')}:",
                f"  pairs: {_scalar(('tests' / home).as_posix())}",
                "  points: 1  # For each pair.",
                *(["  hidden: true"] if _HIDDEN_FOLDERS.intersection(home.parts) else []),
            ]

    def add_tests(self, path: Path) -> None:
        if not path.is_file() or path.suffix not in (".py", ".java"):
            raise UsageError(
                f"{path} is not a Python or Java file. Name a pytest or unittest file, or a JUnit "
                "class, and give --tests once for each."
            )
        text = read_text(path)
        self.copy(path.name, path)
        theirs, ours = self._python(path, text) if path.suffix == ".py" else _java(path, text)
        self._expect(path, theirs)
        ours += [name for name in _files_named(path, text) if not name.endswith(path.suffix)]
        weights = sum(map(float, re.findall(r"@(?:weight|partial_credit)\((\d+\.?\d*)\)", text)))
        self.cases += [
            f"{_scalar(path.stem)}:",
            f"  tests: {_scalar(path.name)}",
            f"  points: {weights or _USUAL_POINTS:g}  # For the whole file.",
            # Tests that were written for plain pytest or JUnit have had no limit so far.
            "  limits: {cpu: 5 s}  # For each test.",
            *(["  files:"] if ours else []),
            *(f"    {_scalar(name)}: {{from: {_scalar(name)}}}" for name in ours),
        ]
        for name in ours:
            self.copy(name, path.parent / name)

    def _python(self, path: Path, text: str) -> tuple[list[str], list[str]]:
        """The modules that students write, and the course's own. It notes the packages."""
        modules = _imported(path)
        if (conftest := path.with_name("conftest.py")).is_file():
            self.copy(conftest.name, conftest)
            modules += _imported(conftest)
        theirs, ours = [], []
        for module in dict.fromkeys(modules):
            file = f"{module}.py"
            if path.with_name(file).is_file() and "test" in module and file != self.submit:
                ours.append(file)
            elif _lying_near(path, file) or not (package := _package_of(module)):
                theirs.append(file)
            else:
                self.requires.append(package)
        # Some tests start the program by its name.
        named = re.findall(r"""["'](\w+\.py)["']""", text)
        return theirs or [name for name in named if name != path.name], ours

    def _expect(self, path: Path, names: Sequence[str]) -> None:
        """The file that the tests are named for is the main one."""
        subject = re.sub(r"(?i)^tests?_?|_?tests?$", "", path.stem) + path.suffix
        self.submit = self.submit or (subject if subject in names else next(iter(names), ""))
        if not self.submit:
            raise UsageError(
                f"{path} does not say which file students hand in. Name it with --submit FILE."
            )
        self.also_submit += [name for name in names if name != self.submit]
        for name in (self.submit, *names):
            if found := _lying_near(path, name):
                self.reference[name] = read_bytes(found)

    def guesses(self) -> Iterator[str]:
        """What the author should confirm."""
        if self.also_submit:
            yield (
                f"Students must also hand in {listed(list(dict.fromkeys(self.also_submit)))}. "
                "Move a file of your own to the case's `files`, and a package to `requires`."
            )


def _java(path: Path, text: str) -> tuple[list[str], list[str]]:
    words = dict.fromkeys(re.findall(r"\b[A-Z]\w*", text))
    subject = re.sub(r"^Tests?|Tests?$", "", path.stem)
    used = (word for word in words if word == subject or _lying_near(path, f"{word}.java"))
    return [f"{word}.java" for word in used if word != path.stem], []


def _lying_near(path: Path, name: str) -> Path | None:
    """A file beside the tests, or above a folder of tests."""
    folder = path.resolve().parent
    folders = [folder, folder.parent] if folder.name in ("test", "tests") else [folder]
    return next((each / name for each in folders if (each / name).is_file()), None)


def _files_named(path: Path, text: str) -> list[str]:
    """The files beside the tests that they name in quotes."""
    names = dict.fromkeys(
        re.findall(r"""["']((?:[\w-]{1,80}/){0,4}[\w-]{1,80}\.\w{1,9})["']""", text)
    )
    return [name for name in names if (path.parent / name).is_file()]


def _imported(path: Path) -> list[str]:
    """Beyond Python's own modules and pytest."""
    try:
        tree = ast.parse(read_text(path))
    except (SyntaxError, ValueError) as error:
        raise UsageError(f"Python cannot read {path}: {error}. Fix that first.") from None
    names: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    tops = dict.fromkeys(name.partition(".")[0] for name in names)
    return [name for name in tops if name not in {*sys.stdlib_module_names, "pytest", "conftest"}]


def _package_of(module: str) -> str:
    return _KNOWN_PACKAGES.get(module) or metadata.packages_distributions().get(module, [""])[0]


def _scalar(text: str) -> str:
    return text if re.fullmatch(r"\w[\w./*-]*", text) else json.dumps(text, ensure_ascii=False)
