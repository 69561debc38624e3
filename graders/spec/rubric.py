"""What findings cost: the `rubric:`, and the `ranking:` and `late:` that a class adds to it."""

import re
from collections.abc import Collection
from datetime import datetime, timedelta

from graders.spec.model import Code, Extra, LatePolicy, Ranking, Rubric
from graders.spec.nodes import Node

RUBRIC_KEYS = ("points", "rescale to", "codes", "extras", "most extras")
CODE_KEYS = ("cost", "means", "for", "review", "supersedes", "absorbs", "always")
EXTRA_KEYS = ("points", "means", "needs")
RANKING_KEYS = ("measure", "best", "awards", "uncertainty", "show", "unranked")
LATE_KEYS = ("due", "cost a day", "cap", "extensions")


def read_rubric(node: Node, kinds: Collection[str], case_points: float) -> Rubric:
    fields = node.fields(RUBRIC_KEYS)
    codes = fields["codes"].entries() if "codes" in fields else {}
    extras = fields["extras"].entries() if "extras" in fields else {}
    points = fields["points"].number() if "points" in fields else 100.0 if codes else case_points
    if not points:
        raise node.error("The assignment is worth no points.", "Set `points:` above 0.")
    scale = fields["rescale to"].number() / points if "rescale to" in fields else 1.0
    rubric = Rubric(
        points * scale,
        {name: _read_code(code, kinds, codes, points, scale) for name, code in codes.items()},
        {name: _read_extra(extra, extras, scale) for name, extra in extras.items()},
        fields["most extras"].whole_number() if "most extras" in fields else None,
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


def _cost(node: Node, points: float) -> float:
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
        _cost(fields["cost"], points) * scale,
        fields["means"].text().strip(),
        charges=fields["for"].choices(kinds) if "for" in fields else (),
        proposes=fields["review"].choices(kinds) if "review" in fields else (),
        supersedes=fields["supersedes"].choices(others) if "supersedes" in fields else (),
        absorbs="absorbs" in fields and fields["absorbs"].flag(),
        always="always" in fields and fields["always"].flag(),
    )


def _read_extra(node: Node, extras: Collection[str], scale: float) -> Extra:
    fields = node.fields(EXTRA_KEYS, required=("points", "means"))
    needs = fields["needs"].choices(extras) if "needs" in fields else ()
    return Extra(node.name, fields["points"].number() * scale, fields["means"].text(), needs)


def read_ranking(node: Node, rubric: Rubric) -> Ranking:
    fields = node.fields(RANKING_KEYS, required=("measure", "best"))
    return Ranking(
        fields["measure"].text(),
        fields["best"].choice(["lowest", "highest"]) == "lowest",
        tuple(item.number() for item in fields["awards"].items()) if "awards" in fields else (),
        uncertainty=fields["uncertainty"].text() if "uncertainty" in fields else "",
        show=fields["show"].texts() if "show" in fields else (),
        unranked=fields["unranked"].choices(rubric.codes) if "unranked" in fields else (),
    )


def read_late_policy(node: Node, points: float) -> LatePolicy:
    fields = node.fields(LATE_KEYS, required=("due", "cost a day"))
    due = _moment(fields["due"])
    extensions = fields["extensions"].entries() if "extensions" in fields else {}
    return LatePolicy(
        due,
        _cost(fields["cost a day"], points),
        _cost(fields["cap"], points) if "cap" in fields else points,
        {student: _extended(due, entry) for student, entry in extensions.items()},
    )


def _extended(due: datetime, node: Node) -> datetime:
    if days := re.fullmatch(r"\+?([0-9]{1,3}) days?", node.text()):
        return due + timedelta(days=int(days[1]))
    return _moment(node)


def _moment(node: Node) -> datetime:
    """A deadline of 23:59 lasts to the end of that minute."""
    found = re.fullmatch(
        r"([12]\d{3}-\d\d-\d\d)[ T](\d\d:\d\d)(:\d\d)? ?(Z|UTC|[-+]\d\d:\d\d)", node.text()
    )
    try:
        if found:
            zone = "+00:00" if found[4] in ("Z", "UTC") else found[4]
            return datetime.fromisoformat(f"{found[1]}T{found[2]}{found[3] or ':59'}{zone}")
    except ValueError:
        pass
    raise node.error(
        f"'{node.text()}' is not a time with its zone.", "Write it like 2027-03-01 23:59 -05:00."
    )
