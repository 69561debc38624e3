"""Languages such as Java, in which a file must bear its class's name and a class is what runs."""

import re
from collections.abc import Iterator

NOT_CODE = r'''"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//.*|/\*[\s\S]*?\*/'''
_TYPE_OR_BRACE = r"\b(public\s+(?:\w+\s+){0,3}?)?(?:class|interface|enum|record)\s+([\w$]+)|[{}]"


def _top_level_types(code: str) -> Iterator[re.Match[str]]:
    depth = 0
    for found in re.finditer(_TYPE_OR_BRACE, code):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        if found[2] and not depth:
            yield found


def public_class(source: str) -> str:
    types = _top_level_types(re.sub(NOT_CODE, " ", source))
    return next((found[2] for found in types if found[1]), "")


def main_class(source: str, entry: str, otherwise: str) -> str:
    """The full name of the class that holds the entry point."""
    code = re.sub(NOT_CODE, " ", source)
    start = re.search(entry, code)
    before = [found[2] for found in _top_level_types(code[: start.start()] if start else code)]
    return _package_prefix(code) + (before[-1] if before else otherwise)


def class_names(source: str) -> list[str]:
    """The full name of each class at the top level of a file."""
    code = re.sub(NOT_CODE, " ", source)
    return [_package_prefix(code) + found[2] for found in _top_level_types(code)]


def _package_prefix(code: str) -> str:
    package = re.search(r"^\s*package\s+([\w.]+)\s*;", code, re.MULTILINE)
    return f"{package[1]}." if package else ""
