"""A submission in C, C++ or Java with a file of the course's, which starts in place of its own."""

import posixpath
import re
from collections.abc import Collection

from graders.intake.choose import has_entry
from graders.intake.submission import Submission
from graders.run.main_class import NOT_CODE


def with_course_file(
    submission: Submission, name: str, source: str, asked: Collection[str]
) -> Submission:
    """The submission as it is built with that file. `asked` names the files that students write.

    The student's copy of the file is left out, and so is a program of their own that only tries
    out their functions. A `main` beside those functions is renamed.
    """
    toolchain = submission.toolchain
    own = {posixpath.basename(each) for each in submission.sources}
    has_asked = bool(own.intersection(asked))
    if name in asked and not toolchain.classes:  # Both are `main.c`, say.
        name = f"driver_{name}"

    def stays(path: str, text: str) -> bool:
        file = posixpath.basename(path)
        is_trial = has_asked and file not in asked and has_entry(text, toolchain)
        return file != name and (toolchain.classes or not is_trial)

    sources = {
        path: text if toolchain.classes else _without_main(text)
        for path, text in submission.sources.items()
        if stays(path, text)
    }
    support = tuple(path for path in toolchain.support if path.name not in (name, toolchain.driver))
    return submission._replace(
        toolchain=toolchain._replace(support=support, driver=""),
        main=name,
        sources={**sources, name: source},
        data={path: data for path, data in submission.data.items() if path != name},
        saved_as={**submission.saved_as, name: name},
    )


def _without_main(source: str) -> str:
    """Every line keeps its number. C lets `main` alone end without a `return`, but none is run."""
    return re.sub(
        rf"{NOT_CODE}|(\bmain(?=\s*\())", lambda found: "own_main" if found[1] else found[0], source
    )
