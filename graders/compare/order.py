"""Lines whose order is free. The expected ones are put in the program's order, then compared."""

import re
from collections import deque
from collections.abc import Callable, Sequence

from graders.compare.numbers import split_at_numbers


def in_order_of(
    actual: Sequence[str], expected: Sequence[str], fits: Callable[[str, str], bool]
) -> list[str]:
    """`expected`, with each line where its match stands. The others take the places left over."""
    matched = _matching(expected, actual, fits)
    taken = set(matched.values())
    spare = deque(line for index, line in enumerate(expected) if index not in taken)
    lines = []
    for index in range(len(actual)):
        if index in matched:
            lines.append(expected[matched[index]])
        elif spare:
            lines.append(spare.popleft())
    return [*lines, *spare]


def _matching(
    expected: Sequence[str], actual: Sequence[str], fits: Callable[[str, str], bool]
) -> dict[int, int]:
    """For each actual line that has one, the index of its expected line."""
    ours, theirs = (
        deque(sorted((_sort_key(line), index) for index, line in enumerate(lines)))
        for lines in (expected, actual)
    )
    # Once sorted, nearly all lines that match stand side by side.
    matched: dict[int, int] = {}
    while ours and theirs:
        if fits(expected[ours[0][1]], actual[theirs[0][1]]):
            matched[theirs.popleft()[1]] = ours.popleft()[1]
        else:
            (ours if ours[0] < theirs[0] else theirs).popleft()
    left = sorted(set(range(len(expected))) - set(matched.values()))
    for index in left:
        # One line without a match settles the verdict, and each search can be long.
        if not _make_room(index, matched, len(actual), lambda i, j: fits(expected[i], actual[j])):
            break
    return matched


def _sort_key(line: str) -> tuple[str, list[float], str]:
    pieces = split_at_numbers(line)
    words = re.sub(r"\s", "", "".join(pieces[::2]).casefold())
    return words, [float(number) for number in pieces[1::2]], line


def _make_room(
    line: int, matched: dict[int, int], size: int, fits: Callable[[int, int], bool]
) -> bool:
    """Match one more line, by an augmenting path: with a tolerance, a line may fit several."""
    # For each actual line that was reached, the one whose expected line would move to it.
    reached: dict[int, int | None] = {}
    pending: deque[int | None] = deque([None])
    while pending:
        source = pending.popleft()
        mover = line if source is None else matched[source]
        for target in range(size):
            if target in reached or not fits(mover, target):
                continue
            reached[target] = source
            if target not in matched:
                while (origin := reached[target]) is not None:
                    matched[target], target = matched[origin], origin
                matched[target] = line
                return True
            pending.append(target)
    return False
