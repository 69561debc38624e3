"""The `header` rule: the comment at the top names its author. Any doubt favours the student."""

import re
import unicodedata
from collections.abc import Iterator

from graders.results import Finding
from graders.rules.evidence import Evidence
from graders.rules.header_words import FILLER, GRAMMAR, SOMEONE_ELSE, TEMPLATE_LINES
from graders.sandbox.recording import Frame
from graders.spec.model import Rule
from graders.text import squashed

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DATE = re.compile(
    rf"\d{{1,4}} ?[-/.年] ?\d{{1,2}}(?: ?[-/.月] ?\d{{1,4}}日?)?"
    rf"|\b{_MONTH}\b[-., ]*(?:the )?\d{{1,4}}(?:st|nd|rd|th)?"
    rf"|\b\d{{1,2}}(?:st|nd|rd|th)?[-. ]*(?:of )?{_MONTH}\b",
    re.IGNORECASE,
)
_COMMENT = re.compile(
    r"""\s*(?:
        [rRuU]? (?P<quotes>"{3}|'{3}) (?P<long>[\s\S]*?) (?P=quotes)
      | /\* (?P<block>[\s\S]*?) \*/
      | \(\* (?P<starred>[\s\S]*?) \*\)
      | \{ (?P<braced>[^}]*) \}
      | (?:__\w+__\ *=\ *)? (?P<quote>["']) (?P<short>.*) (?P=quote)
      | (?P<skipped>(?:\#!|\#\s*include|<\?php|(?:import|from|package|using|use|program)\ ).*)
      | (?:\#|//|--|;|%) (?P<line>.*)
    )""",
    re.VERBOSE,
)


def check(rule: Rule, evidence: Evidence) -> Iterator[Finding | str]:
    """A subject is `name`, `date`, or a text that the header should hold."""
    main = evidence.submission.main
    top, later = _comments(evidence.submission.sources[main])
    header = "\n".join(top + later)
    if "name" in rule.subjects:
        known = {*_words(evidence.spec.title), *_words(" ".join(evidence.spec.functions()))}
        # After the imports, a comment is more likely about the code below it.
        named = any(_could_be_name(text, known) for text in top) or any(
            _could_be_name(text, known, strict=bool(top) or not _DATE.search(header))
            for text in later
        )
        wanted = set(_words(evidence.student))
        present = {
            word
            for word in wanted
            if word in _words(header) or (len(word) > 3 and word in squashed(header))
        }
        if wanted and "".join(_words(evidence.student)) in "".join(_words(header)):
            present = wanted
        other_script = named and _scripts(header) - _scripts(evidence.student)
        if not (present or other_script if wanted else named):
            whose = f"The name {evidence.student}" if wanted else "Your name"
            yield Finding(
                rule.name,
                f"{whose} is not in the comment at the top of the file."
                if header.strip()
                else "There is no comment at the top of the file.",
                "Start the file with a comment that gives your name.",
                place=evidence.places.at(Frame(main, 1)),
            )
            return
        if len(present) < min(2, len(wanted)):
            yield f"The name at the top is not quite '{evidence.student}'. That costs nothing."
    for subject in rule.subjects:
        if subject == "date" and not _DATE.search(header):
            yield "The comment at the top has no date. That costs nothing, but add it."
        elif subject not in ("name", "date") and squashed(subject) not in squashed(header):
            yield f"The comment at the top lacks '{subject}'. That costs nothing, but add it."


def _comments(source: str) -> tuple[list[str], list[str]]:
    """The comments before any code, and those that have only imports above them."""
    top: list[str] = []
    later: list[str] = []
    position, collecting = 0, top
    while found := _COMMENT.match(source, position):
        position = found.end()
        if found["skipped"]:
            collecting = collecting if found["skipped"].startswith(("#!", "<?")) else later
            collecting += re.findall(r"\s(?:#|//)(.*)", found["skipped"])
        elif not re.search(r"coding[:=]|^\s*(?:pylint|type|noqa|vim|ruff):", found["line"] or ""):
            groups = ("long", "block", "starred", "braced", "short", "line")
            collecting += "".join(found[group] or "" for group in groups).split("\n")
    return top, later


def _words(text: str) -> list[str]:
    """Without case or accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", bare.casefold().replace("'", ""))


def _scripts(text: str) -> set[str]:
    return {unicodedata.name(c, "?").split()[0] for c in text if c.isalpha()}


def _could_be_name(line: str, known: set[str], strict: bool = False) -> bool:
    if re.search(TEMPLATE_LINES, line):
        return False
    labelled = re.search(r"(?i)\b(?:name|author|by|student)\b\W+(.*)", line)
    if (
        labelled
        and any(
            len(w) > 1 and w not in FILLER | known for w in _words(_DATE.sub(" ", labelled[1]))[:2]
        )
        and (
            re.match(
                r"(?i)\W*(?:\w+ )?(?:name|author|by|student)\b|.*(?:written|made|ed) by\b", line
            )
            or labelled[1][:1].isupper()
        )
    ):
        return True
    for piece in re.split(r"[,;|()]| - |(?<!\bDr)(?<!Prof)\. ", _DATE.sub(",", line)):
        if re.search(SOMEONE_ELSE, piece):
            continue
        written = re.findall(r"[^\W\d_]+", piece.replace("'", ""))
        unknown = [
            w
            for w in written
            if (len(w) > 1 or not w.isascii()) and not {*_words(w)} <= FILLER | known
        ]
        # Scripts without capitals count as capitalised.
        capitalised = [word for word in unknown if not word[0].islower()]
        if len(capitalised) > 1 or any(not word.isascii() for word in unknown):
            return True
        is_prose = len(written) > 2 and any(word.lower() in GRAMMAR for word in written)
        if unknown and not is_prose and (not strict or len(unknown) == len(written) == 2):
            return True
    return False
