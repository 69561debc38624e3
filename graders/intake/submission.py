"""A `Submission`: the program and its files, as they will be laid out to run.

The program runs in a folder that holds its files by these names. A project may be run from the main
file's folder or from its root, and we cannot tell which, so its data is laid out for both. The
name of a data file may start with `../`, as that of `data/words.txt` does for a program in `src/`.
"""

import os
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.intake.choose import choose_program
from graders.intake.dependencies import Dependencies, Dependency
from graders.intake.names import expected_name, split_name
from graders.intake.notebook import is_notebook, is_wanted_notebook, read_notebook
from graders.intake.project import Project, package_of, relative
from graders.intake.sources import foreign_kind, read_source, text_of
from graders.intake.upload import Upload
from graders.spec.model import Spec, Toolchain
from graders.text import UNKNOWN_ENCODING, decode

_ON_WINDOWS = os.name == "nt"
_NOT_ON_WINDOWS = r'(?i)[<>:"|?*\x01-\x1f]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)'
_LONGEST_NAME = 255


class Submission(NamedTuple):
    """Files go by the names under which they run; `saved_as` has the student's own paths."""

    label: str
    toolchain: Toolchain
    main: str
    sources: Mapping[str, str]
    data: Mapping[str, bytes]
    saved_as: Mapping[str, str]
    # The names of all that lies with the program, used or not.
    beside: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # Where a compiler must look for headers, besides the top folder.
    include_folders: tuple[str, ...] = ()
    # The Python package of which the main file is a part.
    package: str = ""
    # If the main file is a notebook, the line of its text on which each cell's heading stands.
    cells: tuple[int, ...] = ()
    # The files of the spec's `also submit` that were not handed in.
    absent: tuple[str, ...] = ()
    # The spec's `requires`.
    requires: tuple[str, ...] = ()


def assemble(upload: Upload, spec: Spec) -> Submission:
    """Find the program and what it needs. Raises UsageError if there is none, or several."""
    chosen, toolchain = choose_program(upload, spec)
    cells: tuple[int, ...] = ()
    if is_wanted_notebook(chosen, spec.signature):
        text, cells, notes = read_notebook(chosen, upload.files[chosen])
    else:
        text, notes = read_source(chosen, upload.files[chosen])
    project = Project(upload, chosen, text, toolchain)
    dependencies = Dependencies(project, text, toolchain, also=spec.needs.files)
    layout = _Layout(project, dependencies, toolchain)
    own_name = _running_name(posixpath.basename(chosen), spec, toolchain)
    main = layout.name_of(posixpath.join(project.folder, own_name))

    sources, data, saved_as = {main: text}, {}, {main: chosen}
    for name, saved, is_source in layout.files():
        if name in saved_as:
            continue
        content, shown = project.read(saved), project.shown(saved)
        if fault := _why_unfit(name, saved_as):
            notes.append(f"{shown} was left out: {fault}.")
            continue
        saved_as[name] = shown
        if is_source and not foreign_kind(name, content):
            sources[name], more = read_source(shown, content)
            notes += more
        else:
            data[name] = _as_on_this_system(name, content)
    notes += _name_notes(upload, chosen, spec, toolchain)
    notes += [
        f"{name} hides Python's own module of that name, so it was left out. Rename it."
        for name in dependencies.shadowing
    ]
    beside = [path for home in project.homes() for path in project.names(home)]
    return Submission(
        label=upload.label,
        toolchain=toolchain,
        main=main,
        sources=sources,
        data=data,
        saved_as=saved_as,
        beside=tuple(map(posixpath.basename, beside)),
        notes=tuple(dict.fromkeys((*upload.notes, *notes))),
        include_folders=tuple(map(layout.name_of, dependencies.include_folders)),
        package=project.package if toolchain.hosted else "",
        cells=cells,
        absent=tuple(dependencies.absent),
        requires=spec.needs.packages,
    )


class _Layout:
    """The name under which each of a project's files runs."""

    def __init__(self, project: Project, dependencies: Dependencies, toolchain: Toolchain) -> None:
        self._project, self._dependencies, self._toolchain = project, dependencies, toolchain
        # The spec's own file takes the place of the student's copy of it.
        self._supplied = {path.name for path in toolchain.support if path.is_file()}
        found = dependencies.found.values()
        self._sources = [each for each in found if dependencies.is_source(each.name)]
        self._data = [each for each in found if not dependencies.is_source(each.name)]
        # Source files keep their places, from the folder that holds them all. Python's go by
        # the names under which they are imported, with the main file at the top.
        folders = [posixpath.dirname(each.path) for each in self._sources]
        folders += dependencies.include_folders
        self._top = project.folder
        if not toolchain.hosted:
            self._top = posixpath.commonpath([project.folder, *folders])

    def name_of(self, path: str) -> str:
        return relative(path, self._top)

    def files(self) -> Iterator[tuple[str, str, bool]]:
        """Each file's name, its path in the project, and whether it is part of the source."""
        for each in self._sources:
            name = each.name if self._toolchain.hosted else self._source_name(each)
            if posixpath.basename(name) not in self._supplied and not name.startswith("../"):
                yield name, each.saved, True
        for name, saved in (*self._named_data(), *self._other_data()):
            if name not in self._supplied:
                yield name, saved, False

    def _source_name(self, source: Dependency) -> str:
        """Where a platform has flattened the folders, each class goes back into its package's."""
        name = self.name_of(source.path)
        if self._toolchain.classes and "/" not in name and not self._project.package:
            package = package_of(text_of(self._project.read(source.saved)))
            return posixpath.join(*package.split("."), name)
        return name

    def _named_data(self) -> Iterator[tuple[str, str]]:
        for each in self._data:
            names = (each.name, self.name_of(each.path), *self._names_for(each.path))
            yield from ((name, each.saved) for name in names)

    def _other_data(self) -> Iterator[tuple[str, str]]:
        """A project is all one student's, so the program may open files that it does not name."""
        project, toolchain = self._project, self._toolchain
        if project.package and toolchain.hosted:  # Its own package may import it.
            yield relative(project.main, project.source_root), project.main
        # An interpreter loads what it needs by itself, and a stray file does it no harm.
        takes_source = not (toolchain.hosted or toolchain.defines)
        renamed = {each.saved for each in self._data if each.saved != each.path}
        for path in project.searchable if project.is_whole else ():
            if path == project.main or path in renamed or foreign_kind(path, project.read(path)):
                continue
            if takes_source or not self._dependencies.is_source(path):
                yield from ((name, path) for name in self._names_for(path))

    def _names_for(self, path: str) -> list[str]:
        """A data file's name from each folder that the program may be run from."""
        homes = dict.fromkeys([*self._project.homes(), self._top])
        return [name for home in homes if not (name := relative(path, home)).startswith("../")]


def _running_name(name: str, spec: Spec, toolchain: Toolchain) -> str:
    """A name that every compiler takes, and by which a driver can import the program."""
    stem, suffix = split_name(name)
    if not toolchain.suffixes:
        return name
    if suffix not in toolchain.suffixes:
        suffix = toolchain.suffixes[0]
    if toolchain.hosted:
        wanted = [re.sub(r"\.ipynb$", suffix, want) for want in spec.signature.submit]
        asked = [want for want in wanted if want.endswith(suffix)]
        if asked or stem in sys.stdlib_module_names:
            return expected_name(stem + suffix, asked) or (asked[0] if asked else f"main{suffix}")
    return (re.sub(r"[^A-Za-z0-9_]+", "_", stem).strip("_") or "main") + suffix


def _why_unfit(name: str, taken: Mapping[str, str]) -> str:
    """Why a file cannot be written under this name, or "". An archive may hold any name at all."""
    parts = [part for part in name.split("/") if part != ".."]
    if _ON_WINDOWS and any(re.search(_NOT_ON_WINDOWS, part) for part in parts):
        return "Windows does not allow that name"
    if any(len(part.encode(errors="replace")) > _LONGEST_NAME for part in parts):
        return "its name is too long"
    above = map(str, PurePosixPath(name).parents)
    if any(each in taken for each in above) or any(each.startswith(f"{name}/") for each in taken):
        return "a file and a folder have the same name"
    return ""


def _as_on_this_system(name: str, content: bytes) -> bytes:
    """A data file that reads on the student's computer must read here too."""
    if foreign_kind(name, content) or PurePosixPath(name).suffix.lower() not in (".txt", ".csv"):
        return content
    text, encoding = decode(content)
    return content if encoding == UNKNOWN_ENCODING else text.encode()


def _name_notes(upload: Upload, chosen: str, spec: Spec, toolchain: Toolchain) -> list[str]:
    """Which file was graded, where that is not plain."""
    name = PurePosixPath(chosen).name
    asked = [want for want in spec.signature.submit if split_name(want)[1] in toolchain.suffixes]
    if is_notebook(name):
        asked = list(filter(is_notebook, spec.signature.submit))
    if asked and name not in asked and toolchain.driver and toolchain.build:
        return [f"There is no file named {asked[0]}."]
    if asked and name not in asked:
        return [f"The file is named {chosen}. That costs nothing, but name it {asked[0]}."]
    return [f"The file graded is {chosen}."] if not upload.named and chosen != name else []
