"""Reading a game's output without knowing its wording."""

import re
from collections.abc import Collection, Iterator

BLANKS = "_-*?.#•·□■◻⬜—\u2013+"
# What may stand between the places of a mask, a printed list's punctuation included.
_GAP = r"""[ \t,'"|\[\]()]"""
_CELL = rf"[a-z{re.escape(BLANKS)}]"


def mask_of(word: str, guessed: Collection[str]) -> str:
    return "".join(letter if letter in guessed else "_" for letter in word)


def _mask_pattern(mask: str, blank: str) -> str:
    """The mask however it is spaced. A blank may be drawn wide, if each is set apart."""
    sign = re.escape(blank)
    narrow = f"{_GAP}{{0,5}}".join(sign if place == "_" else place for place in mask)
    wide = f"{_GAP}{{1,5}}".join(f"{sign}{{2,3}}" if place == "_" else place for place in mask)
    # One blank more, after a space, is part of a spaced mask but not of a solid one.
    solid = "".join(sign if place == "_" else place for place in mask)
    before, after = rf"(?<![a-z{sign}])", rf"(?![a-z{sign}])"
    alone = rf"(?<!{sign} )(?<!{sign}', ')(?<!{sign}, )(?:{narrow}|{wide})(?!{_GAP}{{1,4}}{sign})"
    return f"{before}(?:{solid}|{alone}){after}"


def shows(output: str, mask: str, blank: str) -> bool:
    return re.search(_mask_pattern(mask, blank), output.lower()) is not None


def without_mask(output: str, mask: str, blank: str) -> str:
    return re.sub(_mask_pattern(mask, blank), " ", output, flags=re.IGNORECASE)


def mask_like(output: str, blank: str, letters: Collection[str]) -> Iterator[str]:
    """Each run of blanks and of these letters that has both. A boat has blanks but no letters."""
    for line in output.lower().split("\n"):
        run = ""
        for token in [*re.findall(rf"{_CELL}+|(?!{_GAP}).| {{6,}}", line[:500]), "\n"]:
            is_place = set(token) <= {blank, *letters} and (blank in token or len(token) == 1)
            if is_place:
                run += token
                continue
            if blank in run and run.strip(blank):
                yield run.replace(blank, "_")
            run = ""


def letters_on_their_blanks(output: str) -> str:
    """As on paper, letters may stand on the line above their dashes."""

    def overlaid(found: re.Match[str]) -> str:
        letters, blanks = found[1].ljust(len(found[2])), found[2]
        if any(
            a != " " and b == " " for a, b in zip(letters, blanks.ljust(len(letters)), strict=True)
        ):
            return found[0]
        return "".join(b if a == " " else a for a, b in zip(letters, blanks, strict=False))

    return re.sub(
        r"(?m)^( *(?:[A-Za-z] +)*[A-Za-z] *)\n( *(?:[-_] +){2,}[-_] *)$", overlaid, output
    )


def blank_beside(output: str, letter: str) -> str | None:
    """The sign that stands for a hidden letter, going by a mask that shows only `letter`."""
    for blank in BLANKS:
        if any(
            mask.count("_") > 1 and mask.count(letter) == 1
            for mask in mask_like(output, blank, letter)
        ):
            return blank
    return None


def without_letters(text: str, letters: Collection[str]) -> str:
    """The text less each of these letters that stands alone, and the punctuation that lists it."""
    alone = rf"""['"]?(?<![a-z])[{"".join(letters)}](?![a-z])['"]?,?"""
    return re.sub(alone, " ", text, flags=re.IGNORECASE)


def gist(line: str) -> str:
    """A line's words, without numbers, single letters or plural endings."""
    return " ".join(word.rstrip("s") for word in re.findall(r"[^\W\d_]{2,}", line.lower()))


def prompt_of(output: str) -> str:
    """The gist of the last line that has any."""
    return next(filter(None, map(gist, reversed(output.split("\n")))), "")
