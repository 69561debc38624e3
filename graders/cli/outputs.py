"""Where one run's report goes: each `--format`, to standard output or to its own file."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from graders.errors import GradeError, SpecError, UsageError, suggest
from graders.files import write_atomically
from graders.report.formats import FORMATS, render
from graders.report.github_log import fenced, in_actions, safe_to_log
from graders.score.report import Report

# A platform shows nothing but its file, so these are written even when no grading could start.
_FOR_PLATFORMS = ("junit", "markdown", "github", "gradescope", "classroom50")


class Output(NamedTuple):
    format: str
    # None is standard output.
    file: Path | None
    # Whether it was asked for as `--format F=FILE`, beside the main report.
    extra: bool = False


def chosen_outputs(options: argparse.Namespace) -> list[Output]:
    """Checked before anything runs, so that a slip wastes no grading."""
    extras, main = [], []
    for choice in options.format:
        name, sign, file = choice.partition("=")
        if name not in FORMATS:
            raise UsageError(f"There is no format '{name}'. {suggest(name, FORMATS)}")
        if sign and not file:
            raise UsageError(f"--format {choice} names no file. Write --format {name}=FILE.")
        if sign:
            extras.append(Output(name, Path(file), extra=True))
        elif name not in main:
            main.append(name)
    if len(main) > 1:
        raise UsageError(
            f"Both {main[0]} and {main[1]} would go to one place. "
            f"Give one a file of its own, as in --format {main[1]}=FILE."
        )
    outputs = [*extras, Output(main[0] if main else "text", options.output)]
    taken = {os.path.realpath(options.path): "the submission"}
    for output in outputs:
        if output.file is None:
            continue
        if holder := taken.get(os.path.realpath(output.file)):
            raise UsageError(
                f"The {output.format} report would replace {holder}, {output.file}. "
                "Name another file."
            )
        taken[os.path.realpath(output.file)] = f"the {output.format} report"
    return outputs


def write_report(report: Report, outputs: Sequence[Output], verbose: bool) -> None:
    """One file that cannot be written does not keep back the other reports."""
    failure = None
    for output in outputs:
        try:
            _write(report, output, verbose)
        except UsageError as error:
            failure = failure or error
    if any(output.format == "github" for output in outputs):
        _tell_github(report, verbose)
    if failure:
        raise failure


def write_failure(error: GradeError, outputs: Sequence[Output], submission: Path) -> None:
    """Say why there is no grade wherever a platform will look, in place of any older result."""
    report = Report("grade", "Grading", str(submission), 0, None, str(error))
    shown = report
    if isinstance(error, SpecError):  # Students read these. Staff find the error on stderr.
        shown = report._replace(
            reason=f"The autograder's set-up has a fault ({Path(error.file).name}:{error.line}). "
            "It is not in your work. Tell the course staff."
        )
    try:
        write_report(shown, [each for each in outputs if each.format in _FOR_PLATFORMS], False)
    finally:
        others = [each for each in outputs if each.extra and each.format not in _FOR_PLATFORMS]
        write_report(report, others, False)


def _write(report: Report, output: Output, verbose: bool) -> None:
    if output.format == "text" and not (output.file or in_actions()):
        from graders.report.layout import show
        from graders.report.text import report_lines

        show(report_lines(report, verbose))
        return
    document = render(report, output.format, verbose)
    if output.file:
        write_atomically(output.file, document)
    elif in_actions() and output.format != "github":
        sys.stdout.write(fenced(document) if output.format == "text" else safe_to_log(document))
    else:
        sys.stdout.write(document)


def _tell_github(report: Report, verbose: bool) -> None:
    """The step's summary and outputs, where a runner offers them."""
    from graders.report.platform_text import facts

    additions = {
        "GITHUB_STEP_SUMMARY": render(report, "markdown", verbose),
        "GITHUB_OUTPUT": "".join(f"{name}={value}\n" for name, value in facts(report).items()),
    }
    for variable, text in additions.items():
        if not (path := os.environ.get(variable)):
            continue
        try:
            with open(path, "a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise UsageError(
                f"Cannot write {path}: {error.strerror}. Correct {variable}, or unset it."
            ) from None
