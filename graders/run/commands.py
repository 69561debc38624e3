"""A toolchain's commands, filled in for one submission."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from graders.files import read_text
from graders.intake.submission import Submission
from graders.run.main_class import main_class, public_class

_FIELD = re.compile(r"\{(\w*)\}")


def built_names(submission: Submission) -> dict[str, str]:
    """Each source file's name in the build, where a class may decide it."""

    def built_as(name: str, text: str) -> str:
        public = submission.toolchain.classes and public_class(text)
        return str(PurePosixPath(name).with_stem(public)) if public else name

    return {name: built_as(name, text) for name, text in submission.sources.items()}


class Commands:
    """Fills in `{main}`, `{sources}` and the other fields of the commands that build and run."""

    def __init__(self, submission: Submission, tools: Mapping[str, str], build: Path) -> None:
        self._submission, self._toolchain, self._tools = submission, submission.toolchain, tools
        self._built_as = built_names(submission)
        main = self._built_as[submission.main]
        self._values = {**tools, "main": main, "build": str(build)}
        self._values |= {"program": f"{build}/program.out", "file": main, "": main}
        if self._toolchain.classes:
            self._values["class"] = self._main_class()

    def build(self) -> list[list[str]]:
        return [self._expand(command) for command in self._toolchain.build]

    def run(self) -> list[str]:
        command = self._toolchain.run
        if self._toolchain.suffixes or any(map(_FIELD.search, command)):
            return self._expand(command)
        # A `--run` command may leave the file out, or name it by the user's own path to it.
        saved = PurePosixPath(self._submission.label).name
        if not any(saved in word for word in command):
            return self._expand((*command, "{main}"))
        return self._expand(["{main}" if word.endswith(f"/{saved}") else word for word in command])

    def environment(self) -> dict[str, str]:
        return {name: self._fill(value) for name, value in self._toolchain.environment.items()}

    def _main_class(self) -> str:
        """The class that is run: the driver's if the spec has one, and else the student's."""
        toolchain, main = self._toolchain, self._submission.main
        name, source = self._built_as[main], self._submission.sources[main]
        for path in (each.parent / toolchain.driver for each in toolchain.support):
            if toolchain.driver and path.is_file():
                name, source = path.name, read_text(path)
        return main_class(source, toolchain.entry, PurePosixPath(name).stem)

    def _expand(self, command: Sequence[str]) -> list[str]:
        words = [self._tools.get(command[0]) or self._fill(command[0])]
        for word in command[1:]:
            if word == "{sources}":
                words += self._sources()
            elif word == "{includes}":
                words += [f"-I./{folder}" for folder in self._submission.include_folders]
            else:
                words.append(self._fill(word))
        return words

    def _fill(self, word: str) -> str:
        return _FIELD.sub(lambda found: self._values.get(found[1], found[0]), word)

    def _sources(self) -> list[str]:
        """What the compiler is given. A file that another includes whole would be built twice."""
        included = {
            PurePosixPath(name).name
            for text in self._submission.sources.values()
            for name in re.findall(r'#\s*include\s*"([^"]+)"', text)
        }
        return [
            name if name[0].isalnum() else f"./{name}"
            for name in (*self._built_as.values(), *(path.name for path in self._toolchain.support))
            if PurePosixPath(name).suffix in self._toolchain.suffixes
            and PurePosixPath(name).name not in included
        ]
