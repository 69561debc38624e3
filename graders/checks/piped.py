"""The piped case: `program < input`, judged by its output, its error output and its exit status.

There is no dialogue, so a program may stream its input or read it all first. `pairs` makes such a
case of each `.in` file that a course already has.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from graders.checks.base import Context, Verdict
from graders.checks.free_dialogue import SEARCH_KEYS, read_search, searched
from graders.checks.invocation import INVOCATION_KEYS, Invocation, InvocationCheck, read_invocation
from graders.compare.dialogue import Expectation, JudgedRun, without_echoes
from graders.compare.excerpts import shown_content
from graders.compare.files import compare_bytes
from graders.compare.observation import Observation
from graders.compare.search import Search
from graders.intake.junk import is_junk
from graders.run.program import PipedRun
from graders.sandbox.recording import Exchange
from graders.spec.cases import Entry, Kind
from graders.spec.content import Content, file_content, read_content, relative_path, text_content
from graders.spec.model import Check
from graders.spec.nodes import Node
from graders.text import listed

_ANSWER_SUFFIXES = (".out", ".ans", ".expected")
# Enough of a long input to tell its values from the program's own words.
_INPUT_READ_FOR_DATA = 2000


@dataclass(frozen=True, kw_only=True)
class PipedCheck(InvocationCheck):
    input: Content
    # None where that stream is not judged.
    output: Content | None = None
    error_output: Content | None = None
    search: Search

    def files(self) -> Iterable[str]:
        contents = (self.input, *self._expected())
        return [*super().files(), *(content.source for content in contents if content.source)]

    def expected_texts(self) -> Iterable[str]:
        return [*(content.text for content in self._expected() if content.text), *self.search.shows]

    def data(self) -> Iterable[str]:
        return [*super().data(), *self._input_values()]

    def run(self, context: Context) -> list[Verdict]:
        printed = max((len(content.data) for content in self._expected()), default=0)
        request = self.invocation.request(context, printed=printed)
        piped = context.program.pipe(request, self.input.data)
        text = self.output.text if self.output else None
        expected = Expectation([text], data=self._input_values())
        errors = self.error_output.text if self.error_output else None
        also_printed = "\n".join([errors or "", *self.search.shows])
        run = self.invocation.judge(context, expected, piped.recording, also_printed)
        more = self._of_other_streams(context, piped, run) if run.completed else ()
        run = searched(run, self.search, context, self.invocation)
        given = self.invocation.given()
        if self.input.data:
            given = (shown_content("Input", self.input), *given)
        verdict = context.verdict([run], more, given)
        verdict = self.invocation.with_unused_told(verdict, run.recording)
        # Bare numbers that are all wrong resemble nothing, yet may be an attempt at the problem.
        has_words = any(map(str.isalpha, text or ""))
        is_attempt = run.resembles or text is None or (bool(piped.stdout.strip()) and not has_words)
        return [verdict._replace(resembles=is_attempt)]

    def _of_other_streams(
        self, context: Context, piped: PipedRun, run: JudgedRun
    ) -> Iterator[Observation]:
        """Output that is not text, and the error output."""
        if self.output and self.output.text is None:
            yield from compare_bytes("The output", self.output.data, piped.stdout)
        if self.error_output is None:
            return
        if self.error_output.text is None:
            yield from compare_bytes("The error output", self.error_output.data, piped.stderr)
            return
        comparison = self.invocation.comparison(context)
        expected = Expectation(
            [self.error_output.text], data=tuple(self.data()), comparison=comparison
        )
        recording = run.recording._replace(exchanges=(Exchange(piped.stderr_text),))
        compared = context.subject.dialogues.judge(expected, recording, context.limits)
        for each in without_echoes(compared.observations):
            summary = f"On the error output (stderr): {each.finding.summary}"
            yield each._replace(cause=f"stderr {each.cause}").amended(summary=summary)

    def _expected(self) -> list[Content]:
        return [content for content in (self.output, self.error_output) if content]

    def _input_values(self) -> list[str]:
        start = (self.input.text or "")[:_INPUT_READ_FOR_DATA]
        return [*start.split("\n"), *start.split()]


def _read(entry: Entry) -> Iterator[tuple[str, Check]]:
    fields, invocation = entry.fields, read_invocation(entry)
    entry.refuse_together("pairs", "input")
    entry.refuse_together("pairs", "output")
    _refuse_what_cannot_be_ignored(entry, invocation)

    def content(key: str) -> Content | None:
        return read_content(fields[key], entry.folder) if key in fields else None

    if "pairs" in fields:
        streams = _read_pairs(entry)
    elif fields.keys() & {"output", "error output", "exit", *SEARCH_KEYS} or invocation.writes:
        streams = [("", content("input") or text_content(""), content("output"))]
    else:
        raise entry.node.error(
            f"The case '{entry.node.name}' has an input, but checks nothing.",
            "Give it `output:`, `shows:`, `error output:`, `exit:` or `writes:`.",
        )
    errors, search = content("error output"), read_search(entry)
    for row, given, output in streams:
        yield (
            row,
            PipedCheck(
                invocation=invocation,
                input=given,
                output=output,
                error_output=errors,
                search=search,
            ),
        )


def _refuse_what_cannot_be_ignored(entry: Entry, invocation: Invocation) -> None:
    if invocation.overrides.get("prompts"):
        raise entry.fields["ignore"].error(
            "On a pipe a program never waits, so its prompts cannot be told from its output.",
            "Give the input as `type:`, or look for the result with `shows:`.",
        )
    if invocation.overrides.get("error_output") and "error output" in entry.fields:
        raise entry.fields["ignore"].error(
            "The case both expects an error output and ignores it.", "Keep one of the two."
        )


def _read_pairs(entry: Entry) -> list[tuple[str, Content, Content | None]]:
    """Each input file's name in reports, its content, and that of its answer."""
    node = entry.fields["pairs"]
    if not node.items():
        raise node.error("'pairs' names no files.", "Write it like `pairs: tests/*.in`.")
    inputs = list(dict.fromkeys(path for item in node.items() for path in _inputs(entry, item)))
    return [
        (
            name,
            file_content(node, entry.folder, str(path)),
            file_content(node, entry.folder, _answer_to(entry, path)),
        )
        for name, path in zip(_row_names(inputs), inputs, strict=True)
    ]


def _inputs(entry: Entry, node: Node) -> list[PurePosixPath]:
    """The files that a pattern or a folder names, in the order that people count: 2, then 10."""
    pattern = relative_path(node)
    if os.path.isdir(entry.folder / pattern):
        pattern += "/*.in"
    try:
        matches = [path for path in entry.folder.glob(pattern) if path.is_file()]
    except (ValueError, OSError):
        matches = []
    paths = [
        PurePosixPath(path.relative_to(entry.folder).as_posix())
        for path in matches
        if path.suffix not in _ANSWER_SUFFIXES and not is_junk(path.name)
    ]
    if not paths:
        raise node.error(
            f"No input file matches '{node.text()}'.",
            "Give a pattern from the spec's own folder, such as tests/*.in.",
        )
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(20), str(path)))


def _answer_to(entry: Entry, path: PurePosixPath) -> str:
    names = [str(path.with_suffix(suffix)) for suffix in _ANSWER_SUFFIXES]
    found = [name for name in names if (entry.folder / name).is_file()]
    if len(found) > 1:
        raise entry.fields["pairs"].error(
            f"{path} has more than one answer: {listed(found)}.", "Keep the one that is right."
        )
    if not found:
        raise entry.fields["pairs"].error(
            f"{path} has no expected output beside it.", f"Add {listed(names, 'or')}."
        )
    return found[0]


def _row_names(paths: Sequence[PurePosixPath]) -> list[str]:
    """Their stems, unless files in different folders share one."""
    stems = [path.stem for path in paths]
    return stems if len(set(stems)) == len(stems) else [str(p.with_suffix("")) for p in paths]


KIND = Kind(
    title="piped input or output",
    marks=("output", "input", "error output", "pairs"),
    keys=("input", "output", "error output", "pairs", *SEARCH_KEYS, *INVOCATION_KEYS),
    read=_read,
)
