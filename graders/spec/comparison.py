"""`ignore` and `printed tolerance`, which a spec may give for all of its cases or for one."""

from collections.abc import Mapping
from typing import Any

from graders.spec.model import Comparison
from graders.spec.nodes import Node

COMPARISON_KEYS = ("ignore", "printed tolerance")
IGNORE_KEYS = tuple(name.replace("_", " ") for name in Comparison._fields if name != "tolerance")


def read_comparison(fields: Mapping[str, Node]) -> dict[str, Any]:
    """The fields of `Comparison` that these keys set."""
    settings: dict[str, Any] = {}
    if ignore := fields.get("ignore"):
        if not (ignore.is_mapping or ignore.is_empty):
            named = [key for key in ignore.texts() if key in IGNORE_KEYS] or ["case"]
            raise ignore.error(
                "'ignore' must hold keys with values.",
                f"Write `ignore: {{{', '.join(f'{key}: true' for key in named)}}}`.",
            )
        for key, node in ignore.fields(IGNORE_KEYS).items():
            settings[key.replace(" ", "_")] = node.flag()
    if "printed tolerance" in fields:
        settings["tolerance"] = fields["printed tolerance"].number()
    return settings
