"""Which of the uploaded files is the program, and in which language."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath

from graders.errors import UsageError
from graders.intake.names import expected_name, is_test, split_name
from graders.intake.notebook import is_wanted_notebook
from graders.intake.recognise import marker_count
from graders.intake.sources import code_of, foreign_kind, refuse_foreign, text_of
from graders.intake.upload import Upload
from graders.spec.model import Spec, Toolchain
from graders.text import listed

_TESTING = r"(?i)assert|unittest|pytest|junit|[cg]test|doctest"
_SWITCHED_OFF = (
    r"(?ims)^[ \t]*#\s*(?:if\s+0\b|ifdef\s+\w*(?:test|debug|main)).*?^[ \t]*#\s*(?:el|endif)"
)
_NOT_PROGRAMS = ("__init__.py", "setup.py", "conftest.py", "gradlew", "mvnw", "configure")


def toolchain_for(name: str, data: bytes, toolchains: Sequence[Toolchain]) -> Toolchain | None:
    """A file's language, by its suffix, or by its text if the suffix says nothing."""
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


def program_language(name: str, data: bytes, spec: Spec) -> Toolchain | None:
    """The language of a file that could be this spec's program."""
    if is_wanted_notebook(name, spec.signature):
        return next((each for each in spec.toolchains if each.hosted), None)
    return None if foreign_kind(name, data) else toolchain_for(name, data, spec.toolchains)


def has_entry(text: str, toolchain: Toolchain) -> bool:
    """Whether the source is a program of its own, in a language that marks where one starts."""
    if not (toolchain.entry and re.search(toolchain.entry, text, re.MULTILINE)):
        return False
    # A helper often keeps the main that tested it, switched off.
    return bool(re.search(toolchain.entry, re.sub(_SWITCHED_OFF, "", code_of(text)), re.MULTILINE))


def choose_program(upload: Upload, spec: Spec) -> tuple[str, Toolchain]:
    """The main file and its language. Where two are equally likely, the user is asked."""
    found = {
        name: toolchain
        for name, data in upload.files.items()
        if (toolchain := program_language(name, data, spec))
    }
    if upload.named:
        return upload.named, found.get(upload.named) or _toolchain_of_named(upload, spec)
    if spec.signature.submit:  # Where the main file is absent, no other is taken for it.
        others = [PurePosixPath(name).name for name in spec.needs.files]
        found = {name: each for name, each in found.items() if not expected_name(name, others)}
    if not found:
        return _misnamed_program(upload, spec)
    candidates = _likeliest(found, upload.files, spec)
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


def _likeliest(found: Mapping[str, Toolchain], files: Mapping[str, bytes], spec: Spec) -> list[str]:
    """The files that are left when each sign of a main file, in turn, has narrowed them down."""
    # The name is not enough: `test_scores.py` may be a program about exams.
    tests = {name for name in found if is_test(name) and re.search(_TESTING, text_of(files[name]))}

    def starts_alone(name: str) -> bool:
        return has_entry(text_of(files[name]), found[name]) != bool(found[name].driver)

    def is_no_helper(name: str) -> bool:
        stem = re.escape(split_name(name)[0])
        mention = rf"""(?:import|from|use|require|source|mod)\W[^\n]*\b{stem}\b"""
        others = (other for other in found if other != name and other not in tests)
        return not any(re.search(mention, text_of(files[other])) for other in others)

    def bears_the_name(name: str) -> bool:
        """In `main.c` and `game.c`, the one that has the assignment's name may be a helper."""
        is_part = found[name].entry and not starts_alone(name)
        rivals = (other for other in found if found[other] == found[name] and other not in tests)
        return bool(expected_name(name, spec.signature.submit)) and not (
            is_part and not found[name].driver and any(map(starts_alone, rivals))
        )

    candidates = list(found)
    signs: list[Callable[[str], object]] = [
        bears_the_name,
        lambda name: not expected_name(name, spec.needs.files),
        starts_alone,
        lambda name: name not in tests and PurePosixPath(name).name not in _NOT_PROGRAMS,
        is_no_helper,
        lambda name: marker_count(files[name], spec.signature),
        lambda name: not is_test(name),
        lambda name: name.count("/") == min(each.count("/") for each in candidates),
        lambda name: split_name(name)[0].strip("_").lower() == "main",
    ]
    for sign in signs:
        if len(candidates) > 1:
            candidates = list(filter(sign, candidates)) or candidates
    return candidates


def _in_one_folder(names: Sequence[str]) -> bool:
    return len({PurePosixPath(name).parent for name in names}) == 1


def _toolchain_of_named(upload: Upload, spec: Spec) -> Toolchain:
    data = upload.files[upload.named]
    refuse_foreign(upload.label, data)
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
