"""The folders around a program: where its project begins, and which files are in it.

A program that lies in `src/`, or in a package, is part of a project that begins higher up. Any
other program's project is its own folder, since the next one may hold another piece of work.
"""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from graders.intake.junk import is_environment, is_junk
from graders.intake.upload import MOST_BYTES, MOST_FILES, Upload
from graders.spec.model import Toolchain

INCLUDE_FOLDERS = ("include", "includes", "inc", "header", "headers")
_SOURCE_FOLDERS = ("src", "source", "sources", "srcs")
_BUILD_FILES = (
    *("makefile", "cmakelists.txt", "pom.xml", "build.gradle", "build.gradle.kts"),
    *("cargo.toml", "package.json", "pyproject.toml", "setup.py"),
)
# A Python import's top-level module, and the first name within it.
_IMPORT = r"(?m)^[ \t]*(?:from|import) +(\w+)(?:(?:\.| +import[ (\n]+)(\w+))?"


class Project:
    """Paths have `/`, and start at the top of what may be read. That folder's own path is ""."""

    def __init__(self, upload: Upload, chosen: str, text: str, toolchain: Toolchain) -> None:
        self._files = upload.files
        # Where the user named one file, the rest is on disk, and is read only if it is needed.
        self._disk: Path | None = None
        parts = chosen.split("/")[:-1]
        if upload.named and upload.folder:
            anchor, *parts = upload.folder.resolve().parts
            self._disk = Path(anchor)
        packages = self._package_depth(parts, text, toolchain)
        outside = parts[: len(parts) - packages]
        depth = self._root_depth(outside)
        # Whether everything under the root is this student's. A lone file may lie among anything.
        self.is_whole = not self._disk or depth < len(outside)
        top = depth if self._disk else 0
        if self._disk:
            self._disk = self._disk.joinpath(*parts[:top])
        self.root = "/".join(parts[top:depth])
        # The folder from which packages are named, and the program's own package.
        self.source_root = "/".join(outside[top:])
        self.package = ".".join(parts[len(outside) :])
        self.folder = "/".join(parts[top:])
        self.main = posixpath.join(self.folder, posixpath.basename(chosen))

    def homes(self) -> list[str]:
        """The folders from which the program may name a file, the likeliest first."""
        resources = posixpath.join(self.root, "src/main/resources")
        return list(dict.fromkeys([self.folder, self.source_root, self.root, resources]))

    def shown(self, path: str) -> str:
        """A path as the user knows it: from the upload's top, or from the file that they named."""
        return relative(path, self.folder) if self._disk else path

    def names(self, folder: str) -> list[str]:
        """The files directly in a folder."""
        return self._listing(folder)[0]

    def under(self, folder: str) -> list[str]:
        """The files in a folder and in those below it, the shallowest first."""
        found: list[str] = []
        folders = [folder]
        for each in folders:
            files, inner = self._listing(each)
            found += files
            folders += inner
            if len(found) + len(folders) > 2 * MOST_FILES:
                break
        return found

    @cached_property
    def searchable(self) -> list[str]:
        """Where to look for a file that is not named by its path, the nearest first."""
        if not self.is_whole:
            return self.names(self.folder)

        def nearness(path: str) -> int:
            return len(posixpath.commonpath([path, self.main]))

        return sorted(self.under(self.root), key=nearness, reverse=True)

    @property
    def uploaded(self) -> list[str]:
        """All that was handed in, of which this project may be only a part."""
        return [] if self._disk else list(self._files)

    def read(self, path: str) -> bytes:
        if not self._disk:
            return self._files[path]
        try:
            with (self._disk / path).open("rb") as file:
                return file.read(MOST_BYTES)
        except OSError:
            return b""

    def _listing(self, folder: str) -> tuple[list[str], list[str]]:
        """A folder's files and its folders."""
        if not self._disk:
            return self._index.get(folder, ([], []))
        path = self._disk / folder
        try:
            # A link could lead to a solution, or to any file of the instructor's.
            if path.resolve() != path or (folder and is_environment(path)):
                return [], []
            with os.scandir(path) as scan:
                entries = sorted((e for e in scan if not is_junk(e.name)), key=lambda e: e.name)
            files = [each.name for each in entries if each.is_file(follow_symlinks=False)]
            folders = [each.name for each in entries if each.is_dir(follow_symlinks=False)]
        except (OSError, ValueError):
            return [], []
        prefix = posixpath.join(folder, "")
        return [prefix + name for name in files[:MOST_FILES]], [prefix + name for name in folders]

    @cached_property
    def _index(self) -> dict[str, tuple[list[str], list[str]]]:
        index: dict[str, tuple[list[str], list[str]]] = {"": ([], [])}
        for path in self._files:
            above = ""
            for part in path.split("/")[:-1]:
                folder = posixpath.join(above, part)
                if folder not in index:
                    index[folder] = [], []
                    index[above][1].append(folder)
                above = folder
            index[above][0].append(path)
        return index

    def _holds(self, parts: Sequence[str], wanted: Callable[[str], bool]) -> bool:
        files, folders = self._listing("/".join(parts))
        return any(wanted(posixpath.basename(path).lower()) for path in (*files, *folders))

    def _package_depth(self, parts: list[str], text: str, toolchain: Toolchain) -> int:
        """How many of the folders above the program are its packages."""
        if toolchain.classes:
            package = package_of(text).split(".")
            return len(package) if parts[-len(package) :] == package else 0
        if not toolchain.hosted:
            return 0
        dots = re.findall(r"^[ \t]*from +(\.+)", text, re.MULTILINE)
        depth = max(map(len, dots), default=0)
        for name, member in re.findall(_IMPORT, text):
            own = {name.lower(), f"{name.lower()}.py"}
            if name not in parts[-3:] or self._holds(parts, own.__contains__):
                continue
            # A folder may merely be named after the library that its exercise is about.
            below = parts[::-1].index(name)
            inside = {"__init__.py", member.lower(), f"{member.lower()}.py"}
            if self._holds(parts[: len(parts) - below], inside.__contains__):
                depth = max(depth, below + 1)
        return min(depth, len(parts))

    def _root_depth(self, parts: list[str]) -> int:
        """How many of the folders above the source lead to the project's root."""
        for depth in range(len(parts) - 1, max(len(parts) - 4, -1), -1):
            if self._holds(parts[: depth + 1], _BUILD_FILES.__contains__) and (
                parts[depth].lower() not in _SOURCE_FOLDERS
            ):
                return depth + 1
            signs = [
                parts[depth].lower() in _SOURCE_FOLDERS,
                self._holds(parts[:depth], (*_BUILD_FILES, *INCLUDE_FOLDERS).__contains__),
            ]
            # On disk one sign is not enough: `~/src` may hold all that a person ever wrote.
            if all(signs) if self._disk else any(signs):
                return depth
        return len(parts)


def package_of(text: str) -> str:
    """The package that a file in a language such as Java declares, or ""."""
    declared = re.search(r"^\s*package\s+([\w.]+)", text, re.MULTILINE)
    return declared[1] if declared else ""


def relative(path: str, folder: str) -> str:
    """The way from a folder to a path, whatever the working folder is."""
    return posixpath.relpath(f"/{path}", f"/{folder}")
