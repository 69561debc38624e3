"""The finding about a program that does not build."""

import re

from graders.compare.lines import plain
from graders.compare.observation import Observation
from graders.compare.places import Places
from graders.compare.wording import character_name, is_deceptive
from graders.errors import CannotGradeError
from graders.results import Finding
from graders.run.program import Program
from graders.sandbox.recording import ExitKind, Frame, Recording
from graders.spec import kinds
from graders.text import shorten

_MOST_MESSAGE_LINES = 12
# As gcc and clang say that one is absent.
_WINDOWS_HEADER = (
    r"(?i)error: '?((?:windows|conio|direct|process|dos)\.h)(?:: No such file|' file not found)"
)


def build_failure(program: Program, places: Places) -> Observation | None:
    """Build the program, and return what stops it, if anything does."""
    failure = program.build()
    if failure is None:
        return None
    if isinstance(failure, SyntaxError):
        finding = _syntax_finding(failure, places)
    else:
        finding = _compiler_finding(failure, program.toolchain.title, places)
    place = finding.place
    return Observation(finding, cause=f"{place.file}:{place.line}" if place else finding.summary)


def _syntax_finding(error: SyntaxError, places: Places) -> Finding:
    place = places.at(Frame(error.filename or "", error.lineno or 1), max(error.offset or 0, 0))
    summary = f"Python cannot read the file: {error.msg}{'' if error.msg[-1:] in '.?' else '.'}"
    hint = "Fix this line, or the one just above it. Then run the file yourself."
    if isinstance(error, IndentationError):
        hint = "Line this line up with the others in its block, using spaces only."
    odd = [(i, c) for i, c in enumerate(place.text if place else "") if _is_pasted(c)]
    if place and odd and re.search("invalid|unterminated", error.msg):
        index, character = next((each for each in odd if each[0] + 1 == place.column), odd[0])
        place = place._replace(column=index + 1)
        summary = f"Python cannot read the file: this line has {character_name(character)}."
        hint = "It usually comes from pasting out of a document. Delete it and type it again."
    return Finding(kinds.SYNTAX, summary, hint, place=place)


def _is_pasted(character: str) -> bool:
    return not character.isascii() and is_deceptive(character)


def _compiler_finding(recording: Recording, language: str, places: Places) -> Finding:
    if recording.ending.kind is ExitKind.CUT_SHORT:
        raise CannotGradeError("The build did not finish in time. Try again on a quieter machine.")
    message = plain(recording.exchanges[-1].output).strip()
    if header := re.search(_WINDOWS_HEADER, message):
        raise CannotGradeError(
            f"The program includes {header[1]}, which only Windows has, so it cannot be built "
            "here. Hand in a version without it, or grade it by hand."
        )
    summary = f"The {language} program does not compile."
    if recording.ending.kind is not ExitKind.RAISED:
        summary = f"The {language} program's build went past its limits."
    # The compiler's own scratch files have random names.
    message = re.sub(r"\bcc\w{6}\.o\b", "program.o", message)
    errors = "\n".join(line for line in message.split("\n") if "error" in line.lower())
    place = places.named_in(errors) or places.named_in(message)
    odd = next(filter(_is_pasted, place.text if place else ""), "")
    hint = f"Retype the line: it has {character_name(odd)}." if odd else ""
    return Finding(
        kinds.SYNTAX,
        summary,
        hint or "Fix the first error, then compile again: later ones often follow from it.",
        place=place,
        detail=_first_lines(message),
    )


def _first_lines(message: str) -> str:
    lines = message.split("\n")
    more = len(lines) - _MOST_MESSAGE_LINES
    kept = [shorten(line, 300) for line in lines[:_MOST_MESSAGE_LINES]]
    if more > 0:
        kept.append(f"[… {more:,} more lines]")
    return "\n".join(kept)
