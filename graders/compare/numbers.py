"""Numbers in printed text, and whether two are within a tolerance."""

import re

# A hyphen after a word or another hyphen is no sign: `3-4` holds a 4.
NUMBER = (
    r"(?:(?<![\w-])-)?(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?"
)


def split_at_numbers(text: str) -> list[str]:
    """Other text and numbers, in turn."""
    return re.split(f"({NUMBER})", text)


def is_near(expected: str, actual: str, tolerance: float) -> bool:
    """In decimal, as they are written: 1.1 is no more than 0.1 from 1.0."""
    from decimal import Decimal

    return abs(Decimal(expected) - Decimal(actual)) <= Decimal(str(tolerance))
