"""Which assignment an upload is for: by a file's name, else by the markers in its text."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from graders.errors import SpecError, UsageError
from graders.intake.names import expected_name
from graders.intake.notebook import is_wanted_notebook
from graders.intake.sources import foreign_kind, refuse_foreign, text_of
from graders.intake.upload import Upload
from graders.spec.load import load_signature
from graders.spec.model import Signature
from graders.text import listed

OR_PATH = ", or the path of a spec."


def marker_count(data: bytes, signature: Signature) -> int:
    """How many of a spec's markers are in a file."""
    text = text_of(data).casefold()
    return sum(marker.casefold() in text for marker in signature.markers)


def _is_enough(count: int, spec: str, signature: Signature, files: Iterable[bytes]) -> bool:
    """One marker of several may be a prompt that any game has, unless it is the spec's name."""
    own_name = Signature((), (spec,))
    return count >= min(2, len(signature.markers)) or any(
        marker_count(data, own_name) for data in files
    )


def recognise(upload: Upload, specs: Mapping[str, Path]) -> Path:
    """The path of the one spec that fits. Raises UsageError, which asks, if none or several do."""
    signatures: dict[str, Signature] = {}
    faults = []
    for name, path in specs.items():
        try:
            signatures[name] = load_signature(path)
        except SpecError as fault:  # One broken spec must not stop the others' students.
            faults.append(fault)
    texts = {
        name: data
        for name, data in upload.files.items()
        if not foreign_kind(name, data)
        or any(is_wanted_notebook(name, each) for each in signatures.values())
    }
    if not texts:
        for name, data in upload.files.items():
            refuse_foreign(upload.label if upload.named else name, data)
        raise UsageError(f"There is nothing to grade in {upload.label}. Name the program's file.")

    named = [
        spec
        for spec, signature in signatures.items()
        if any(expected_name(name, signature.submit) for name in texts)
    ]
    counts = {
        spec: max(marker_count(data, signatures[spec]) for data in texts.values())
        for spec in (named if named else signatures)
    }
    if not named:
        counts = {
            spec: count
            for spec, count in counts.items()
            if _is_enough(count, spec, signatures[spec], texts.values())
        }
    # A stray word does not rival a spec that has twice as many of its markers in the text.
    best = max(counts.values(), default=0)
    matches = [spec for spec, count in counts.items() if count * 2 > best] or named
    if len(matches) == 1:
        return specs[matches[0]]
    if faults and not matches:
        raise faults[0]
    problem = (
        f"{upload.label} could be {listed(matches, 'or')}"
        if matches
        else f"Cannot tell which assignment {upload.label} is for"
    )
    raise UsageError(f"{problem}. Add --spec with one of: {', '.join(matches or specs)}{OR_PATH}")
