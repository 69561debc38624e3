"""The `header` rule: the comment at the top names its author. Any doubt favours the student."""

import re
import unicodedata
from collections.abc import Iterator

from graders.results import Finding
from graders.rules.evidence import Evidence
from graders.sandbox.recording import Frame
from graders.spec.model import Rule, Spec
from graders.text import squashed

# The words of a top comment that are nobody's name.
_GRAMMAR_WORDS = """
    a an and are as at be by for from has have i in into is it its my of on one or our that the
    their then this to use uses using was we when where which with you your
"""
_FILLER_WORDS = """
    all am assignment author authors autumn class code comment comments computer course created
    credit cs csc csci date dd description due edited enter extra fall file final first firstname
    four friday full function functions game goes header helper here homework hw id implementation
    import imports insert intro introduction lab last lastname list main mm modified module
    modules monday na name names no none number part pm proj program programming project purpose
    put py python random saturday science section simple solution spring starter step student
    submission submitted summer sunday surname task tbd template thursday title today todays todo
    tuesday turned updated version wednesday winter word words write written xx xxx xxxx yourname
    yy yyyy
    clone guess guesses guessing mon tue wed thu fri sat user username admin owner
"""
_GRAMMAR = frozenset(_GRAMMAR_WORDS.split())
_FILLER = _GRAMMAR | frozenset(_FILLER_WORDS.split())
# What editors put in a new file.
_TEMPLATE_LINES = r"(?i)spyder editor|temporary script file|sample python script|^\W*press \w+\W"
# A school or a teacher.
_SOMEONE_ELSE = (
    r"(?i)^\W*(\w+ (state )?(university|college)|university of \w+"
    r"|(instructor|professor|prof|teacher)\W+(dr\W+)?\w+( \w+)?|dr\W+\w+)\W*$"
)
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
    """A finding if the name is absent, and a note for any other subject that is.

    A subject is `name`, `date`, or a text that the header should hold.
    """
    main, student = evidence.submission.main, evidence.student
    top, later = _comments(evidence.submission.sources[main])
    header = "\n".join(top + later)
    if "name" in rule.subjects:
        wanted = set(_words(student))
        present = _parts_present(student, header)
        named = _names_someone(top, later, evidence.spec)
        if wanted:  # A roster may spell a name in another script than its owner does.
            named = bool(present or (named and _scripts(header) - _scripts(student)))
        if not named:
            yield _no_name(rule, evidence, header)
            return
        if len(present) < min(2, len(wanted)):
            yield f"The name at the top is not quite '{student}'. That costs nothing."
    for subject in rule.subjects:
        if subject == "date" and not _DATE.search(header):
            yield "The comment at the top has no date. That costs nothing, but add it."
        elif subject not in ("name", "date") and squashed(subject) not in squashed(header):
            yield f"The comment at the top lacks '{subject}'. That costs nothing, but add it."


def _no_name(rule: Rule, evidence: Evidence, header: str) -> Finding:
    if header.strip():
        whose = f"The name {evidence.student}" if _words(evidence.student) else "Your name"
        message = f"{whose} is not in the comment at the top of the file."
    else:
        message = "There is no comment at the top of the file."
    return Finding(
        rule.name,
        message,
        "Start the file with a comment that gives your name.",
        place=evidence.places.at(Frame(evidence.submission.main, 1)),
    )


def _parts_present(student: str, header: str) -> set[str]:
    """The words of the student's name that the header has, even if it runs them together."""
    name, words = _words(student), _words(header)
    if "".join(name) in "".join(words):
        return set(name)
    return {word for word in name if word in words or (len(word) > 3 and word in squashed(header))}


def _names_someone(top: list[str], later: list[str], spec: Spec) -> bool:
    filler = _FILLER | {*_words(spec.title), *_words(" ".join(spec.functions()))}
    # After the imports, a comment is more likely about the code below it.
    strict = bool(top) or not _DATE.search("\n".join(later))
    return any(_could_be_name(line, filler, strict=False) for line in top) or any(
        _could_be_name(line, filler, strict=strict) for line in later
    )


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
    """The words of a text, without case or accents."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return re.findall(r"[^\W\d_]+", bare.casefold().replace("'", ""))


def _scripts(text: str) -> set[str]:
    """The writing systems that a text uses, such as LATIN and CJK."""
    return {unicodedata.name(c, "?").split()[0] for c in text if c.isalpha()}


def _could_be_name(line: str, filler: frozenset[str], strict: bool) -> bool:
    """Whether a line may hold a name. If `strict`, one unknown word is not enough."""
    if re.search(_TEMPLATE_LINES, line):
        return False
    pieces = re.split(r"[,;|()]| - |(?<!\bDr)(?<!Prof)\. ", _DATE.sub(",", line))
    return _has_labelled_name(line, filler) or any(
        _looks_like_name(piece, filler, strict)
        for piece in pieces
        if not re.search(_SOMEONE_ELSE, piece)
    )


def _has_labelled_name(line: str, filler: frozenset[str]) -> bool:
    """Whether the line is like `Name: ...` or `written by ...`, with the blank filled in."""
    labelled = re.search(r"(?i)\b(?:name|author|by|student)\b\W+(.*)", line)
    if not labelled:
        return False
    first_words = _words(_DATE.sub(" ", labelled[1]))[:2]
    if all(len(word) == 1 or word in filler for word in first_words):
        return False
    label = r"(?i)\W*(?:\w+ )?(?:name|author|by|student)\b|.*(?:written|made|ed) by\b"
    return bool(re.match(label, line)) or labelled[1][:1].isupper()


def _looks_like_name(piece: str, filler: frozenset[str], strict: bool) -> bool:
    written = re.findall(r"[^\W\d_]+", piece.replace("'", ""))
    unknown = [
        word
        for word in written
        if (len(word) > 1 or not word.isascii()) and not filler.issuperset(_words(word))
    ]
    # Scripts without capitals count as capitalised.
    capitalised = [word for word in unknown if not word[0].islower()]
    if len(capitalised) > 1 or any(not word.isascii() for word in unknown):
        return True
    is_prose = len(written) > 2 and any(word.lower() in _GRAMMAR for word in written)
    if is_prose or not unknown:
        return False
    return not strict or len(unknown) == len(written) == 2
