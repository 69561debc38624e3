"""Telling which platform a download is from, and so who handed in what."""

from collections.abc import Callable
from typing import NamedTuple

from graders.cohort.download import Download, ZipDownload
from graders.cohort.handin import CANVAS, MOODLE, Handin
from graders.cohort.platforms import attempts, gradescope, numbered, plain

# Each reader gives the hand-ins that it finds, and every item that it accounts for.
_READERS: dict[str, Callable[[Download], tuple[list[Handin], set[str]]]] = {
    "Gradescope": gradescope.read,
    "Blackboard": attempts.read_blackboard,
    "Brightspace": attempts.read_brightspace,
    MOODLE: numbered.read_moodle,
    CANVAS: numbered.read_canvas,
}


class Intake(NamedTuple):
    # "" for plain files and folders.
    platform: str
    download: Download
    handins: list[Handin]
    warnings: tuple[str, ...] = ()


def take_in(download: Download) -> Intake:
    """Every item ends in some hand-in, so that no work goes unnoticed."""
    levels = [download]
    while list(levels[-1].items.values()) == [True]:
        levels.append(levels[-1].inside(*levels[-1].items))
    for level in levels:
        for platform, read in _READERS.items():
            handins, known = read(level)
            if handins and len(known) * 2 >= len(level.items):
                flag = f"{platform} gives no such name, so it is not known whose work this is."
                strays = plain.read(level, [item for item in level.items if item not in known])
                handins += [stray._replace(flags=(flag,)) for stray in strays]
                return Intake(platform, level, _labelled_apart(handins))
    # Zipping a folder wraps the class in it. A folder on disk is taken as it was named.
    if isinstance(download, ZipDownload) and len(levels[-1].items) > 1:
        download = levels[-1]
    handins = plain.read(download, list(download.items))
    if len(handins) != 1:
        return Intake("", download, handins)
    warning = (
        f"The class has one student, {handins[0].label}. "
        "If that holds the whole class, name it in the command instead."
    )
    return Intake("", download, handins, (warning,))


def _labelled_apart(handins: list[Handin]) -> list[Handin]:
    """A student is joined to their files by the label, so no two hand-ins may share one."""
    labelled: dict[str, Handin] = {}
    for handin in handins:
        label = handin.label
        while label in labelled:
            label += "+"
        labelled[label] = handin._replace(label=label)
    return list(labelled.values())
