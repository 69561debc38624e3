"""Reading a game's output without knowing its wording."""

import re
from collections.abc import Collection, Iterator

# What may stand between the places of a mask, a printed list's punctuation included.
_GAP = r"""[ \t,'"|\[\]()]"""
# Signs that may be a blank in one program, and stand between the places in another.
_SEPARATORS = "-./:;~*·"
_EMOJI_STYLE = "\ufe0f"


def mask_of(word: str, guessed: Collection[str]) -> str:
    return "".join(letter if letter in guessed else "_" for letter in word)


def _mask_pattern(mask: str, blank: str) -> str:
    """The mask however it is spaced. A blank may be drawn wide, if each is set apart."""
    sign = re.escape(blank)
    narrow = f"{_GAP}{{0,5}}".join(sign if place == "_" else place for place in mask)
    wide = f"{_GAP}{{1,5}}".join(f"{sign}{{2,3}}" if place == "_" else place for place in mask)
    # One blank more, after a space, is part of a spaced mask but not of a solid one.
    solid = "".join(sign if place == "_" else place for place in mask)
    alone = rf"(?<!{sign} )(?<!{sign}', ')(?<!{sign}, )(?:{narrow}|{wide})(?!{_GAP}{{1,4}}{sign})"
    # A word may touch the mask, where a line break was forgotten. A lone letter would be a place.
    before = rf"(?:(?<![a-z{sign}])|(?<=[a-z]{{3}}))"
    after = rf"(?:(?![a-z{sign}])|(?=[a-z]{{3}}))"
    shapes = [solid, alone, _separated_pattern(mask, blank)]
    if blank in _SEPARATORS and mask.strip("_"):
        # The blank's sign may also frame the mask.
        shapes.append(f"(?<!{sign} ){sign} {narrow} {sign}(?! {sign})")
    return f"{before}(?:{'|'.join(shapes)}){after}"


def _separated_pattern(mask: str, blank: str) -> str:
    """The mask with a sign between every two places, as in `_-e-_`."""
    sign, between = re.escape(blank), f"[{re.escape(_SEPARATORS.replace(blank, ''))}]"
    places = f" ?{between} ?".join(sign if place == "_" else place for place in mask)
    return f"(?<!{sign}{between})(?<!{sign} {between} ){places}(?! ?{between} ?{sign})"


def shows(output: str, mask: str, blank: str = "_") -> bool:
    return re.search(_mask_pattern(mask, blank), output.lower()) is not None


def without_mask(output: str, mask: str, blank: str) -> str:
    return re.sub(_mask_pattern(mask, blank), " ", output, flags=re.IGNORECASE)


def signs_in(output: str) -> list[str]:
    """Each sign that the output has often enough to be its blank, the usual one first."""
    text = output.lower()
    signs = {sign for sign in text if sign == "x" or not (sign.isalpha() or sign.isspace())}
    frequent = (sign for sign in signs if text.count(sign) > 2 and not re.match(_GAP, sign))
    return sorted(frequent, key=lambda sign: (sign != "_", sign != "-", sign))


def blank_of(output: str, mask: str) -> str | None:
    """The sign that stands for a hidden letter, if the output shows this mask."""
    return next((sign for sign in signs_in(output) if shows(output, mask, sign)), None)


def mask_like(output: str, blank: str, letters: Collection[str]) -> Iterator[str]:
    """Each run of blanks and of these letters that has both."""
    tokens = rf"[a-z{re.escape(blank)}]+|(?!{_GAP}).| {{6,}}"
    for line in output.lower().split("\n"):
        run = ""
        for token in [*re.findall(tokens, line[:500]), "\n"]:
            is_place = set(token) <= {blank, *letters} and (blank in token or len(token) == 1)
            if is_place:
                run += token
                continue
            # A drawing has blanks too, and its one letter is the figure's head.
            if blank in run and set(run) - {blank, "o"}:
                yield run.replace(blank, "_")
            run = ""


def blank_beside(output: str, letter: str, word: str) -> str | None:
    """The sign that stands for a hidden letter in a mask, right or wrong, that shows `letter`."""
    for blank in signs_in(output):
        for mask in mask_like(output, blank, word):
            if mask.count("_") > 1 and letter in mask:
                return blank
    return None


def in_rows(output: str) -> str:
    """The output with each mask on one line, and a sign in each of its places.

    Letters may stand on the line above their dashes, as on paper, or each place on its own line.
    A place may be an empty box, or an empty item of a printed list.
    """

    def overlaid(found: re.Match[str]) -> str:
        letters, blanks = found[1].ljust(len(found[2])), found[2]
        if any(
            a != " " and b == " " for a, b in zip(letters, blanks.ljust(len(letters)), strict=True)
        ):
            return found[0]
        return "".join(b if a == " " else a for a, b in zip(letters, blanks, strict=False))

    output = output.replace(_EMOJI_STYLE, "").replace("[ ]", "[_]")
    output = re.sub(r"""(?:(?<=\[)|(?<=, ))(?:' ?'|" ?"|None|null|nil)(?=[,\]])""", "_", output)
    output = re.sub(
        r"(?m)^( *(?:[A-Za-z] +)*[A-Za-z] *)\n( *(?:[-_] +){2,}[-_] *)$", overlaid, output
    )
    column = r"(?m)(?:^ *[A-Za-z_*-] *\n){4,}"
    return re.sub(column, lambda found: " ".join(found[0].split()) + "\n", output)


def is_placed_by_the_cursor(raw: str, letter: str) -> bool:
    """Whether the letter is printed alone after a move of the cursor, which we do not follow."""
    placed = rf"\x1b\[[\d;]*[A-DGHdf](?:\x1b\[[\d;]*m)*(?i:{letter}(?![a-z]))"
    return re.search(placed, raw) is not None


def without_letters(text: str, letters: Collection[str]) -> str:
    """The text less each of these letters that stands alone, and the punctuation that lists it."""
    alone = rf"""['"]?(?<![a-z])[{"".join(letters)}](?![a-z])['"]?,?"""
    return re.sub(alone, " ", text, flags=re.IGNORECASE)


def gist(line: str) -> str:
    """A line's words, without numbers, single letters or plural endings."""
    return " ".join(word.rstrip("s") for word in re.findall(r"[^\W\d_]{2,}", line.lower()))


def prompt_of(output: str) -> str:
    """The gist of the last line that has any. A prompt is known again by it, in any language."""
    return next(filter(None, map(gist, reversed(output.split("\n")))), "")
