"""Word lists, as courses keep them."""

import re
from collections import Counter
from pathlib import Path

from graders.errors import UsageError
from graders.files import read_text


def read_words(path: Path, like: tuple[str, ...] = ()) -> tuple[str, ...]:
    """The file's words: lower case, sorted, each once.

    A list that replaces one whose words are all of a length is held to that length.
    """
    lengths = Counter(map(len, like))
    length = next(iter(lengths)) if len(lengths) == 1 else None
    words: set[str] = set()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        content = re.split(r"#|//|^\s*[*;%]", line)[0]
        for word in re.findall(r"[^\s,;\"]+", content.lower()):
            if not (word.isascii() and word.isalpha()) or len(word) != (length or len(word)):
                size = f"{length} " if length else ""
                raise UsageError(
                    f"{path}:{number}: '{word[:40]}' is not a word of {size}letters from a to z.\n"
                    "  Correct it, or start its line with # to leave it out."
                )
            words.add(word)
    if not words:
        raise UsageError(f"{path} holds no words. Write one word on each line.")
    return tuple(sorted(words))
