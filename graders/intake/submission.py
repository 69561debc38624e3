"""A `Submission`: the program and its files, as they will be laid out to run."""

import re
import sys
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from graders.intake.choose import choose_program
from graders.intake.dependencies import Dependencies, Folder
from graders.intake.names import expected_name, split_name
from graders.intake.sources import foreign_kind, read_source
from graders.intake.upload import Upload
from graders.spec.model import Spec, Toolchain
from graders.text import UNKNOWN_ENCODING, decode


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


def assemble(upload: Upload, spec: Spec) -> Submission:
    chosen, toolchain = choose_program(upload, spec)
    folder, _, own_name = chosen.rpartition("/")
    prefix = f"{folder}/" if folder else ""
    files = {
        name.removeprefix(prefix): data
        for name, data in upload.files.items()
        if name.startswith(prefix)
    }
    around = Folder(files, upload.folder if upload.named else None)
    text, notes = read_source(chosen, files[own_name])
    main = _running_name(own_name, spec, toolchain)
    dependencies = Dependencies(own_name, text, around, toolchain)
    wanted = dict(dependencies.found)
    if not upload.named:
        wanted = _rest_of_folder(files, own_name, dependencies) | wanted
    supplied = {path.name for path in toolchain.support if path.is_file()}

    sources, data, saved_as = {main: text}, {}, {main: chosen}
    for name, saved in wanted.items():
        if name == main or name in supplied:
            continue
        content = around.read(saved)
        saved_as[name] = prefix + saved
        if dependencies.is_source(name) and not foreign_kind(name, content):
            sources[name], more = read_source(prefix + saved, content)
            notes += more
        else:
            data[name] = _as_on_this_system(name, content)
    notes += _name_notes(upload, chosen, spec, toolchain)
    notes += [
        f"{name} hides Python's own module of that name, so it was left out. Rename it."
        for name in dict.fromkeys(dependencies.shadowing)
    ]
    beside = tuple(around.names())
    return Submission(
        upload.label, toolchain, main, sources, data, saved_as, beside, (*upload.notes, *notes)
    )


def _running_name(name: str, spec: Spec, toolchain: Toolchain) -> str:
    """A name that every compiler takes, and by which a driver can import the program."""
    stem, suffix = split_name(name)
    if not toolchain.suffixes:
        return name
    if suffix not in toolchain.suffixes:
        suffix = toolchain.suffixes[0]
    if toolchain.hosted:
        asked = [want for want in spec.signature.submit if want.endswith(suffix)]
        if asked or stem in sys.stdlib_module_names:
            return expected_name(name, asked) or (asked[0] if asked else f"main{suffix}")
    return (re.sub(r"[^A-Za-z0-9_]+", "_", stem).strip("_") or "main") + suffix


def _rest_of_folder(
    files: Mapping[str, bytes], main: str, dependencies: Dependencies
) -> dict[str, str]:
    """A folder is all one student's, so the program may open data files that it does not name."""
    return {
        name: name
        for name, content in files.items()
        if name != main
        and name not in dependencies.found.values()
        and not dependencies.is_source(name)
        and not foreign_kind(name, content)
    }


def _as_on_this_system(name: str, content: bytes) -> bytes:
    """A data file that reads on the student's computer must read here too."""
    if foreign_kind(name, content) or PurePosixPath(name).suffix.lower() not in (".txt", ".csv"):
        return content
    text, encoding = decode(content)
    return content if encoding == UNKNOWN_ENCODING else text.encode()


def _name_notes(upload: Upload, chosen: str, spec: Spec, toolchain: Toolchain) -> list[str]:
    name = PurePosixPath(chosen).name
    asked = [want for want in spec.signature.submit if split_name(want)[1] in toolchain.suffixes]
    if asked and name not in asked and toolchain.driver and toolchain.build:
        return [f"There is no file named {asked[0]}."]
    if asked and name not in asked:
        return [f"The file is named {chosen}. That costs nothing, but name it {asked[0]}."]
    return [f"The file graded is {chosen}."] if not upload.named and chosen != name else []
