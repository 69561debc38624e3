"""An uncaught error in Java or JavaScript: its name, and the student's lines in its stack trace."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import takewhile

from graders.checks.base import Context, RunnableCheck, Subject
from graders.compare.excerpts import before_breakdown
from graders.compare.observation import Observation, Symptom
from graders.explain.native_runs import case_to_repeat
from graders.results import Finding, Place, Row
from graders.sandbox.recording import Frame
from graders.text import shorten

_ERRORS = {
    "java": re.compile(r'Exception in thread "[^"]*" (?:\w+\.)*([\w$]+)(?:: (.*))?$', re.MULTILINE),
    "javascript": re.compile(r"^(\w*Error)(?: \[\w+\])?: (.*)\n\s+at ", re.MULTILINE),
}
# `at Main.get(Main.java:4)`, `at get (main.js:3:14)` or `at main.js:3:14`.
_FRAME = re.compile(
    r"^\s+at (?:async |new )?(?:(?:\S*\.)?([^\s(]+) ?\()?(?:\S*/)?([^():/\n]+):(\d{1,9})",
    re.MULTILINE,
)
_OF_THE_REPORT = re.compile(r"^\s+at |Exception in thread|\.[cm]?js:\d+$")
_ADVICE = {
    r"(Array|String)?IndexOutOfBoundsException": "Indexes run from 0 to the length minus 1.",
    r"InputMismatchException": "The next thing in the input is not of the type that this reads.",
    r"NoSuchElementException.*java\.util\.Scanner": "The input has ended before this read. Two "
    "`Scanner`s on `System.in` also cause that, as the first takes it all.",
    r"StackOverflowError|RangeError: Maximum call stack": "Each call must come closer to a case "
    "that returns without another call.",
    r"ConcurrentModificationException": "The collection changes while this loop goes through it.",
}


def with_stack(finding: Finding, observation: Observation, subject: Subject) -> Finding:
    pattern = _ERRORS.get(subject.program.toolchain.name)
    if not (pattern and observation.symptom is Symptom.CRASHES and observation.case):
        return finding
    rows = finding.dialogue if finding.detail else _whole_dialogue(observation, subject)
    report = finding.detail or "\n".join(row.actual or "" for row in rows)
    if not (error := pattern.search(report)):
        return finding
    told = f"{error[1]}: {shorten(error[2], 300)}" if error[2] else f"{error[1]}."
    places = list(dict.fromkeys(_places(report[error.start() :], subject)))
    own = f"{error[1]}: {report[error.end(1) :]}"
    advice = (text for sign, text in _ADVICE.items() if re.match(sign, own, re.DOTALL))
    return finding._replace(
        summary=f"The program crashes with {told}",
        hint=next(advice, finding.hint),
        place=places[0] if places else finding.place,
        trail=tuple(reversed(places[1:])),
        detail="" if places else finding.detail,
        dialogue=_without_the_report(rows) if places else finding.dialogue,
    )


def _whole_dialogue(observation: Observation, subject: Subject) -> Sequence[Row]:
    """On a terminal a finding keeps only the report's last lines, so the case is run again."""
    case = case_to_repeat(observation, subject)
    assert isinstance(case.check, RunnableCheck)
    if case.check.referee:
        return observation.finding.dialogue
    verdicts = case.check.run(Context(replace(subject, memory=deepcopy(subject.memory)), case))
    return [row for each in verdicts for row in each.result.dialogue if not row.omitted]


def _places(report: str, subject: Subject) -> Iterator[Place]:
    names = {built.rpartition("/")[2]: name for name, built in subject.program.built_as.items()}
    for function, file, line in _FRAME.findall(report):
        named = "" if function.startswith("lambda$") else function
        if place := subject.places.at(Frame(names.get(file, ""), int(line), named)):
            yield place


def _without_the_report(rows: Sequence[Row]) -> tuple[Row, ...]:
    kept = list(takewhile(lambda row: not _OF_THE_REPORT.search(row.actual or ""), rows))
    if any(row.omitted for row in kept):  # It is an excerpt already.
        return tuple(kept) if len(kept) > 1 else ()
    return before_breakdown(kept, is_endless=False)
