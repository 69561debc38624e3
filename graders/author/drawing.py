"""Drawing the values of a `for any` case, with Hypothesis.

Many more are drawn than are kept. Ties, duplicates, zeros and empty values are kept first, since
those are what a course's fixed tests miss.
"""

import ast
import random
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

from graders.checks.generated import Template
from graders.compare.values import written
from graders.errors import UsageError, suggest
from graders.labels import Label
from graders.spec.nodes import Node
from graders.text import shorten

# The value of each name in one example.
Values = Mapping[str, object]
_DRAWN_FOR_EACH_KEPT, _LEAST_DRAWN = 10, 600
_COLLECTIONS = (list, tuple, set, frozenset, dict)


class Edge(Label):
    """Something about an example at which programs go wrong."""

    TIE = "a tie"
    DUPLICATE = "a duplicate"
    ZERO = "a zero"
    EMPTY = "an empty value"
    SINGLE = "a single item"
    NEGATIVE = "a negative number"


def draw(template: Template, seed: int) -> list[Values]:
    """Up to the wanted number of different examples, the smallest first."""
    pool = sorted(_pool(template, seed), key=size_of)
    having: dict[tuple[Edge, str], list[int]] = {}
    for index, values in enumerate(pool):
        for edge in dict.fromkeys(edges_of(values)):
            having.setdefault(edge, []).append(index)
    chance, chosen = random.Random(seed), {0}
    # Each edge's smallest example, then others of each in turn, up to half of all.
    for turn in range(template.wanted):
        for indexes in having.values():
            if len(chosen) < (template.wanted // 2 if turn else template.wanted):
                chosen.add(chance.choice(indexes) if turn else indexes[0])
    rest = [index for index in range(len(pool)) if index not in chosen]
    chosen.update(chance.sample(rest, min(len(rest), template.wanted - len(chosen))))
    return [pool[index] for index in sorted(chosen)]


def size_of(values: Values) -> tuple[int, str]:
    text = " ".join(map(written, values.values()))
    return len(text), text


def edges_of(values: Values) -> Iterator[tuple[Edge, str]]:
    """Each edge that the example has, with the names or the place where it has it."""
    for name, value in values.items():
        yield from _edges_within(value, name)
    for (name, value), (other_name, other) in combinations(values.items(), 2):
        if value == other or _holds(value, other) or _holds(other, value):
            yield Edge.TIE, f"{name} {other_name}"
    first, *others = values.values()
    if others and all(first == other for other in others):
        yield Edge.TIE, "all"


def _holds(whole: object, part: object) -> bool:
    return isinstance(whole, _COLLECTIONS) and part in list(whole)


def _edges_within(value: object, where: str) -> Iterator[tuple[Edge, str]]:
    if isinstance(value, int | float) and not isinstance(value, bool) and value <= 0:
        yield Edge.NEGATIVE if value else Edge.ZERO, where
    if not isinstance(value, (str, *_COLLECTIONS)):
        return
    if isinstance(value, str) and value and where.endswith("]"):
        return  # A word in a list is one item, not a row of letters.
    items = list(value.values() if isinstance(value, dict) else value)
    if len(items) < 2:
        yield Edge.SINGLE if items else Edge.EMPTY, where
    if _repeats(items):
        yield Edge.DUPLICATE, where
    # Records that agree in one field, such as two people of one age.
    records = [item for item in items if isinstance(item, list | tuple)]
    for field, column in enumerate(zip(*records, strict=False)):
        if _repeats(column):
            yield Edge.TIE, f"{where}[{field}]"
    for item in () if isinstance(value, str) else items:
        yield from _edges_within(item, f"{where}[]")


def _repeats(items: Sequence[object]) -> bool:
    return len(set(map(written, items))) < len(items)


def _pool(template: Template, seed: int) -> list[Values]:
    try:
        import hypothesis
    except ImportError:
        raise UsageError(
            "`grade generate` needs Hypothesis. Install it with `pip install hypothesis`."
        ) from None
    from hypothesis.configuration import set_hypothesis_home_dir

    drawn: dict[str, Values] = {}

    def keep(values: Values) -> None:
        in_order = {name: values[name] for name in template.strategies}
        drawn.setdefault(written(in_order), in_order)

    settings = hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=max(_LEAST_DRAWN, _DRAWN_FOR_EACH_KEPT * template.wanted),
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    strategies = {name: _strategy(node) for name, node in template.strategies.items()}
    test = hypothesis.given(hypothesis.strategies.fixed_dictionaries(strategies))(keep)
    # It would leave a folder of its own in the course's.
    with tempfile.TemporaryDirectory() as home, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        set_hypothesis_home_dir(home)
        try:
            hypothesis.seed(seed)(settings(test))()
        except Exception as error:
            raise template.entry.fields["for any"].error(
                f"No values could be drawn: {type(error).__name__}: {shorten(str(error), 300)}",
                "Check each strategy's arguments, and that its `filter` lets values through.",
            ) from None
        finally:
            set_hypothesis_home_dir(None)
    for values in drawn.values():
        for name, node in template.strategies.items():
            _refuse_unless_plain(values[name], node)
    return list(drawn.values())


def _strategy(node: Node) -> Any:
    """A spec is trusted code, as its referees are."""
    import string

    from hypothesis import strategies

    names = {name: getattr(strategies, name) for name in strategies.__all__}
    try:
        strategy = eval(node.text().strip(), names | {"st": strategies, "string": string})
        if not isinstance(strategy, strategies.SearchStrategy):
            raise TypeError(f"it gives {shorten(repr(strategy), 60)}")
        strategy.validate()
    except Exception as error:
        fix = "Write one such as integers(0, 9), or just(5) for a fixed value."
        raise node.error(
            f"'{node.name}' is not a Hypothesis strategy: {shorten(str(error), 300)}.",
            suggest(error.name or "", names, fix) if isinstance(error, NameError) else fix,
        ) from None
    return strategy


def _refuse_unless_plain(value: object, node: Node) -> None:
    try:
        ast.literal_eval(written(value))
    except (ValueError, SyntaxError):
        raise node.error(
            f"'{node.name}' can be {shorten(written(value), 60)}, which a spec cannot hold.",
            "Draw plain data: give floats their bounds, and add `.map(str)` for other objects.",
        ) from None
