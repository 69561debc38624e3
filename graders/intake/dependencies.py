"""The files that belong to a program: those that it mentions, and those that they mention.

Whatever else lies beside it may be another student's work, and is neither built nor readable.
"""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from graders.intake.choose import has_entry
from graders.intake.junk import is_junk
from graders.intake.names import original_stems, split_name
from graders.intake.sources import foreign_kind, text_of
from graders.intake.upload import MOST_BYTES, MOST_FILES
from graders.spec.model import Toolchain

_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,200})["'])""")


class Folder:
    """The files around a program, by their path from its folder: in memory, or else on disk."""

    def __init__(self, files: Mapping[str, bytes], folder: Path | None = None) -> None:
        self._files, self._folder = files, folder

    def names(self, subfolder: str = "") -> list[str]:
        """The files directly in a folder."""
        prefix = f"{subfolder}/" if subfolder else ""
        if self._folder is None:
            return [name for name in self._files if name.rpartition("/")[0] == subfolder]
        try:
            path = self._folder / subfolder
            if path.resolve() != self._folder.resolve() / subfolder:
                return []
            with os.scandir(path) as entries:
                names = [entry.name for entry in entries if entry.is_file(follow_symlinks=False)]
        except (OSError, ValueError):
            return []
        return [prefix + name for name in sorted(names)[:MOST_FILES] if not is_junk(name)]

    def read(self, name: str) -> bytes:
        if self._folder is None:
            return self._files[name]
        try:
            with (self._folder / name).open("rb") as file:
                return file.read(MOST_BYTES)
        except OSError:
            return b""


class Dependencies:
    """The files that `main` needs, under the names by which it asks for them."""

    def __init__(self, main: str, text: str, around: Folder, toolchain: Toolchain) -> None:
        self._around, self._toolchain = around, toolchain
        self._suffixes = toolchain.suffixes + toolchain.headers
        self._beside = [name for name in around.names() if name != main]
        self._main = main
        self.found: dict[str, str] = {}
        self.shadowing: list[str] = []
        unread = [text]
        while unread and len(self.found) < MOST_FILES:
            for wanted, name in self._mentions(unread.pop()):
                if wanted not in self.found and name != main:
                    self.found[wanted] = name
                    if self.is_source(wanted):
                        unread.append(self._text(name))

    def is_source(self, name: str) -> bool:
        return PurePosixPath(name).suffix in self._suffixes

    def _text(self, name: str) -> str:
        data = self._around.read(name)
        return "" if foreign_kind(name, data) else text_of(data)

    def _mentions(self, text: str) -> Iterator[tuple[str, str]]:
        paths = {_relative(literal) for literal in set(_QUOTED.findall(text))}
        modules: set[str] = set()
        if self._toolchain.imports:
            for line in re.findall(self._toolchain.imports, text, re.MULTILINE):
                for word in re.findall(r"[\w./-]+", line):
                    paths.add(_relative(word))
                    modules.add(word.strip("./"))
        if not self._toolchain.hosted:
            modules |= paths
        yield from self._by_path(sorted(paths - {""}))
        yield from self._by_module(sorted(modules - {""}), text)
        yield from self._by_definition(text)

    def _by_path(self, paths: list[str]) -> Iterator[tuple[str, str]]:
        for path in paths:
            folder, _, base = path.rpartition("/")
            if "." not in base:
                continue
            names = self._around.names(folder) if folder else self._beside
            if name := _saved_as(path, names):
                yield path, name
        # `os.path.join("data", "words.txt")` names a file in two pieces.
        bases = {path for path in paths if "." in path and "/" not in path}
        for folder in (path for path in paths if bases and re.fullmatch(r"[\w-]+", path)):
            for name in self._around.names(folder):
                if name.rpartition("/")[2] in bases:
                    yield name, name

    def _by_module(self, modules: list[str], text: str) -> Iterator[tuple[str, str]]:
        for module in modules:
            stem = split_name(module)[0] if self.is_source(module) else module.split(".")[0]
            folder = module.rpartition("/")[0]
            if folder:
                stem = f"{folder}/{PurePosixPath(stem).name}"
            names = self._around.names(folder) if folder else self._beside
            for suffix in self._suffixes:
                name = _saved_as(stem + suffix, names)
                if not name or has_entry(self._text(name), self._toolchain):
                    continue
                if self._only_shadows(stem, name, text):
                    self.shadowing.append(name)
                else:
                    yield stem + suffix, name
            if self._toolchain.hosted and stem not in sys.stdlib_module_names:
                parts = module.split(".")
                for depth in range(1, len(parts) + 1):
                    package = self._around.names("/".join(parts[:depth]))
                    yield from ((name, name) for name in package if self.is_source(name))

    def _only_shadows(self, module: str, name: str, text: str) -> bool:
        """Whether a file such as `random.py` merely hides the module that the program means."""
        if not self._toolchain.hosted or module not in sys.stdlib_module_names:
            return False
        used = set(re.findall(rf"\b{module}\.(?!py\b)(\w+)", text))
        for imported in re.findall(rf"from\s+{module}\s+import\s+(.*)", text):
            used.update(re.findall(r"(?:^|,)\W*(\w+)", imported))
        defined = re.findall(r"^(?:def |class )?(\w+)\s*[=(:]", self._text(name), re.MULTILINE)
        return not used or not used <= set(defined)

    def _by_definition(self, text: str) -> Iterator[tuple[str, str]]:
        """Where a language needs no import: files that define what this one uses."""
        defines = self._toolchain.defines
        if not defines:
            return
        wanted = set(re.findall(r"\w+", text)) - set(re.findall(defines, text, re.MULTILINE))
        packages = re.findall(r"^import\s+(?:static\s+)?([a-z][\w.]*)\.[A-Z*]", text, re.MULTILINE)
        nested = [name for each in packages for name in self._around.names(each.replace(".", "/"))]
        for name in self._beside + nested:
            if name in self.found.values() or split_name(name)[1] not in self._toolchain.suffixes:
                continue
            other = self._text(name)
            # A Java helper may have a main of its own; elsewhere two would not link.
            is_used_class = self._toolchain.classes and split_name(name)[0] in wanted
            if has_entry(other, self._toolchain) and not is_used_class:
                continue
            offered = wanted.intersection(re.findall(defines, other, re.MULTILINE))
            if offered and offered - self._defined_so_far():
                yield name, name

    def _defined_so_far(self) -> set[str]:
        texts = [self._text(name) for name in (self._main, *self.found.values())]
        defines = self._toolchain.defines
        return {name for text in texts for name in re.findall(defines, text, re.MULTILINE)}


def _relative(literal: str) -> str:
    """The literal as a path inside the program's folder, or ""."""
    if literal.isalnum():
        return literal
    path = PurePosixPath(re.sub(r"\\+", "/", literal))
    # One leading slash is common in `__DIR__ . "/helper.php"`.
    parts = path.parts[1:] if path.is_absolute() and len(path.parts) == 2 else path.parts
    inside = parts and parts[0] not in ("/", "//") and ".." not in parts and "\0" not in literal
    return "/".join(parts) if inside and not is_junk("/".join(parts)) else ""


def _saved_as(wanted: str, names: list[str]) -> str:
    """The file that is meant: Windows ignores case, and platforms add `-1` to a name."""
    if wanted in names:
        return wanted
    stem, suffix = split_name(wanted.lower())
    for name in names:
        if stem in name.lower():
            saved_stem, saved_suffix = split_name(name.lower())
            if saved_suffix == suffix and stem in original_stems(saved_stem):
                return name
    return ""
