"""The `rubric:` of a spec: what findings cost, what extra credit earns, and what is marked."""

import re
from collections.abc import Collection

from graders.spec.model import ByHand, CasePoints, Code, Extra, Rubric, RubricItem
from graders.spec.nodes import Node

RUBRIC_KEYS = ("points", "rescale to", "codes", "extras", "most extras", "by hand")
CODE_KEYS = ("cost", "means", "for", "review", "supersedes", "absorbs", "always")
EXTRA_KEYS = ("points", "means", "needs")
BY_HAND_KEYS = ("points", "means")


def read_rubric(
    node: Node, kinds: Collection[str], case_points: float, cases_have_points: bool
) -> Rubric:
    """`case_points` is the sum of the required cases' points, whether written or by default."""
    fields = node.fields(RUBRIC_KEYS)
    codes = fields["codes"].entries() if "codes" in fields else {}
    extras = fields["extras"].entries() if "extras" in fields else {}
    cases_earn = cases_have_points or not codes
    usual_points = case_points if cases_earn else 100.0
    points = fields["points"].number() if "points" in fields else usual_points
    if not points:
        raise node.error("The assignment is worth no points.", "Set `points:` above 0.")
    by_hand = fields["by hand"].entries() if "by hand" in fields else {}
    marked = list(map(_read_by_hand, by_hand.values()))
    full_marks = points + sum(item.points for item in marked)
    scale = fields["rescale to"].number() / full_marks if "rescale to" in fields else 1.0
    items: list[RubricItem] = [CasePoints(points * scale)] if cases_earn else []
    items += [_read_code(code, kinds, codes, full_marks, scale) for code in codes.values()]
    items += [_read_extra(extra, extras, scale) for extra in extras.values()]
    items += [item._replace(scale=scale) for item in marked]
    rubric = Rubric(
        points=full_marks * scale,
        items=tuple(items),
        most_extras=fields["most extras"].whole_number() if "most extras" in fields else None,
    )
    owners: dict[str, str] = {}
    for code in rubric.codes.values():
        for kind in code.charges + code.proposes:
            if kind in owners:
                raise codes[code.name].error(
                    f"'{kind}' is listed twice (first under {owners[kind]}).",
                    "Keep it in one place, so that one cause is charged once.",
                )
            owners[kind] = code.name
    return rubric


def read_cost(node: Node, points: float) -> float:
    return node.number({"": 1, "%": points / 100})


def _read_code(
    node: Node, kinds: Collection[str], codes: Collection[str], points: float, scale: float
) -> Code:
    if not re.fullmatch(r"\w+", node.name):
        raise node.error(f"'{node.name}' cannot name a code.", "Use letters and digits only.")
    fields = node.fields(CODE_KEYS, required=("cost", "means"))
    others = [name for name in codes if name != node.name]
    return Code(
        node.name,
        read_cost(fields["cost"], points) * scale,
        fields["means"].text().strip(),
        charges=fields["for"].choices(kinds) if "for" in fields else (),
        proposes=fields["review"].choices(kinds) if "review" in fields else (),
        supersedes=fields["supersedes"].choices(others) if "supersedes" in fields else (),
        absorbs="absorbs" in fields and fields["absorbs"].flag(),
        always="always" in fields and fields["always"].flag(),
    )


def _read_by_hand(node: Node) -> ByHand:
    fields = node.fields(BY_HAND_KEYS, required=("points", "means"))
    if not (points := fields["points"].number()):
        raise node.error(f"'{node.name}' is worth no points.", "Set its `points:` above 0.")
    return ByHand(name=node.name, points=points, means=fields["means"].text().strip())


def _read_extra(node: Node, extras: Collection[str], scale: float) -> Extra:
    fields = node.fields(EXTRA_KEYS, required=("points", "means"))
    needs = fields["needs"].choices(extras) if "needs" in fields else ()
    return Extra(node.name, fields["points"].number() * scale, fields["means"].text(), needs)
