"""Which of the uploaded files is the program, and in which language."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from graders.errors import UsageError
from graders.intake.names import expected_name, split_name
from graders.intake.recognise import marker_count
from graders.intake.sources import foreign_kind, refuse_foreign, text_of
from graders.intake.upload import Upload
from graders.spec.model import Spec, Toolchain
from graders.text import listed


def toolchain_for(name: str, data: bytes, toolchains: Sequence[Toolchain]) -> Toolchain | None:
    suffix = split_name(name)[1]
    # `.C` is C++ and `.c` is C, so the exact suffix goes first.
    for spelling in (suffix, suffix.lower()):
        for toolchain in toolchains:
            if spelling in toolchain.suffixes or not toolchain.suffixes:
                return toolchain
    if suffix.lower() not in ("", ".txt"):
        return None
    text = text_of(data)
    for toolchain in toolchains:
        if toolchain.recognise and re.search(toolchain.recognise, text, re.MULTILINE):
            return toolchain
        interpreters = {toolchain.name, *(n for names in toolchain.tools.values() for n in names)}
        shebang = re.match(r"#!.*?(\w+?)[\d.]*(?: +-.*)?$", text, re.MULTILINE)
        if shebang and shebang[1] in interpreters:
            return toolchain
    return None


def has_entry(text: str, toolchain: Toolchain) -> bool:
    """Whether the source is a program of its own, in a language that marks where one starts."""
    return bool(toolchain.entry and re.search(toolchain.entry, text, re.MULTILINE))


def choose_program(upload: Upload, spec: Spec) -> tuple[str, Toolchain]:
    if upload.named:
        return upload.named, _toolchain_of_named(upload, spec)
    found = {
        name: toolchain
        for name, data in upload.files.items()
        if (toolchain := toolchain_for(name, data, spec.toolchains))
        and not foreign_kind(name, data)
    }
    if not found:
        return _misnamed_program(upload, spec)

    def starts_alone(name: str) -> bool:
        own_entry = has_entry(text_of(upload.files[name]), found[name])
        return own_entry != bool(found[name].driver)

    def is_no_helper(name: str) -> bool:
        stem = re.escape(split_name(name)[0])
        mention = rf"""(?:import|from|use|require|source|mod)\W[^\n]*\b{stem}\b"""
        return not any(
            re.search(mention, text_of(upload.files[other])) for other in found if other != name
        )

    candidates = list(found)
    tests: list[Callable[[str], object]] = [
        lambda name: expected_name(name, spec.signature.submit),
        starts_alone,
        is_no_helper,
        lambda name: marker_count(upload.files[name], spec.signature),
        lambda name: name.count("/") == min(each.count("/") for each in candidates),
    ]
    for test in tests:
        if len(candidates) > 1:
            candidates = list(filter(test, candidates)) or candidates
    # Under a driver, all the files of a compiled language make one program.
    together = len({found[name].name for name in candidates}) == 1 and all(
        found[name].driver and found[name].build for name in candidates
    )
    if len(candidates) > 1 and not (together and _in_one_folder(candidates)):
        shown = [*candidates[:6], "others"] if len(candidates) > 6 else candidates
        raise UsageError(
            f"{upload.label} holds more than one program: {listed(shown)}. Which one is meant? "
            "Name that file or remove the others; for a whole class, use `grade class`."
        )
    return candidates[0], found[candidates[0]]


def _in_one_folder(names: Sequence[str]) -> bool:
    return len({PurePosixPath(name).parent for name in names}) == 1


def _toolchain_of_named(upload: Upload, spec: Spec) -> Toolchain:
    data = upload.files[upload.named]
    refuse_foreign(upload.label, data)
    if toolchain := toolchain_for(upload.named, data, spec.toolchains):
        return toolchain
    if len(spec.toolchains) == 1 and split_name(upload.named)[1].lower() in ("", ".txt"):
        return spec.toolchains[0]
    suffixes = ", ".join(each.suffixes[0] for each in spec.toolchains if each.suffixes)
    other = "" if spec.functions() else ", or say how to run it with --run 'COMMAND {main}'"
    raise UsageError(
        f"{upload.label} is not in a language that {spec.name} takes. "
        f"Name a file that ends in {suffixes}{other}."
    )


def _misnamed_program(upload: Upload, spec: Spec) -> tuple[str, Toolchain]:
    """A program saved as `.txt` or with no suffix, where the spec has one language only."""
    texts = [
        name
        for name, data in upload.files.items()
        if split_name(name)[1].lower() in ("", ".txt")
        and not foreign_kind(name, data)
        and marker_count(data, spec.signature) > 1
    ]
    if len(texts) == 1 and len(spec.toolchains) == 1:
        return texts[0], spec.toolchains[0]
    for name, data in upload.files.items():
        refuse_foreign(name, data)
    wanted = listed(spec.signature.submit, "or") or "the program's source"
    raise UsageError(f"There is nothing to grade in {upload.label}. It should hold {wanted}.")
