"""Telling which platform a download is from, and so who handed in what."""

from collections.abc import Callable
from typing import NamedTuple

from graders.cohort.importing.download import Download, ZipDownload
from graders.cohort.importing.handin import Handin, Platform
from graders.cohort.importing.platforms import attempts, gradescope, numbered, plain

# Each reader gives the hand-ins that it finds, and every item that it accounts for.
_READERS: dict[Platform, Callable[[Download], tuple[list[Handin], set[str]]]] = {
    Platform.GRADESCOPE: gradescope.read,
    Platform.BLACKBOARD: attempts.read_blackboard,
    Platform.BRIGHTSPACE: attempts.read_brightspace,
    Platform.MOODLE: numbered.read_moodle,
    Platform.CANVAS: numbered.read_canvas,
}


class ClassDownload(NamedTuple):
    """A download, with its platform and the submissions that were found in it."""

    platform: Platform
    download: Download
    handins: list[Handin]
    warnings: tuple[str, ...] = ()


def read_download(download: Download) -> ClassDownload:
    """Find the submissions. Every item ends in one of them, so that no work goes unnoticed."""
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
                return ClassDownload(platform, level, _labelled_apart(handins))
    # Zipping a folder wraps the class in it. A folder on disk is taken as it was named.
    if isinstance(download, ZipDownload) and len(levels[-1].items) > 1:
        download = levels[-1]
    handins = plain.read(download, list(download.items))
    if len(handins) != 1:
        return ClassDownload(Platform.NONE, download, handins)
    warning = (
        f"The class has one student, {handins[0].label}. "
        "If that holds the whole class, name it in the command instead."
    )
    return ClassDownload(Platform.NONE, download, handins, (warning,))


def _labelled_apart(handins: list[Handin]) -> list[Handin]:
    """A student is joined to their files by the label, so no two hand-ins may share one."""
    labelled: dict[str, Handin] = {}
    for handin in handins:
        label = handin.label
        while label in labelled:
            label += "+"
        labelled[label] = handin._replace(label=label)
    return list(labelled.values())
