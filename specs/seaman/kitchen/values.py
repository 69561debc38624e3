"""Text and numbers, and what the operators do to them."""

from .errors import KitchenError, quoted

Value = str | float

# Both stop a runaway loop with a message, long before it exhausts the memory.
LONGEST_TEXT = 1_000_000
LARGEST_NUMBER = 1e300


def as_text(value: Value) -> str:
    if isinstance(value, str):
        return value
    return f"{value + 0.0:.15g}"  # Adding zero turns -0 into 0.


def spelled_number(value: Value) -> float | None:
    """The number that a value is or spells. float() alone would accept words such as INFINITY."""
    if not isinstance(value, str):
        return value
    digits = value.strip().removeprefix("-").replace(".", "", 1)
    return float(value.strip()) if digits.isdecimal() else None


def _number_or_blank(value: Value) -> float | None:
    # A variable that was never set is empty, and should still work as a counter.
    return 0.0 if value == "" else spelled_number(value)


def as_number(value: Value) -> float:
    number = _number_or_blank(value)
    if number is None:
        raise KitchenError(f"a number is needed here, but {quoted(as_text(value))} is text")
    return _within_range(number)


def _within_range(number: float) -> float:
    if abs(number) > LARGEST_NUMBER:
        raise KitchenError("this number has grown too large")
    return number


def is_true(value: Value) -> bool:
    return _number_or_blank(value) != 0


def join(left: Value, right: Value) -> Value:
    text = as_text(left) + as_text(right)
    if len(text) > LONGEST_TEXT:
        raise KitchenError(
            f"this text has grown past {LONGEST_TEXT:,} characters: does a Repeat never end?"
        )
    return text


def add(left: Value, right: Value) -> Value:
    if _number_or_blank(left) is None or _number_or_blank(right) is None or left == right == "":
        return join(left, right)
    return _within_range(as_number(left) + as_number(right))


def subtract(left: Value, right: Value) -> Value:
    return _within_range(as_number(left) - as_number(right))


def multiply(left: Value, right: Value) -> Value:
    return _within_range(as_number(left) * as_number(right))


def divide(left: Value, right: Value) -> Value:
    if as_number(right) == 0:
        raise KitchenError("a number cannot be divided by zero")
    return _within_range(as_number(left) / as_number(right))


def compare(left: Value, right: Value) -> int:
    """Negative, zero or positive as left is below, equal to or above right."""
    both_text = isinstance(left, str) and isinstance(right, str)
    to_number = spelled_number if both_text else _number_or_blank
    left_number, right_number = to_number(left), to_number(right)
    if left_number is not None and right_number is not None:
        return (left_number > right_number) - (left_number < right_number)
    left_text, right_text = as_text(left), as_text(right)
    return (left_text > right_text) - (left_text < right_text)


def substring(text: Value, offset: Value, length: Value) -> str:
    """Whatever part of the requested range lies inside the text."""
    start = int(as_number(offset))
    end = start + int(as_number(length))
    return as_text(text)[max(start, 0) : max(end, 0)]
