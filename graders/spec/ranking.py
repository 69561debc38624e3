"""The `ranking:` of a spec, by which a class becomes a tournament."""

from graders.spec.model import Ranking, Rubric
from graders.spec.nodes import Node

RANKING_KEYS = ("measure", "best", "awards", "uncertainty", "show", "unranked")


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
