"""From `spec.yaml` to a `Spec`. Every fault is reported with its file, line, cause and fix."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from graders.errors import SpecError, suggest
from graders.files import read_text
from graders.spec import kinds
from graders.spec.cases import Kind, read_cases
from graders.spec.comparison import COMPARISON_KEYS, read_comparison
from graders.spec.late import read_late_policy
from graders.spec.limits import read_limits
from graders.spec.model import (
    FORMAT,
    Case,
    CasePoints,
    Comparison,
    Limits,
    Rubric,
    Rule,
    Signature,
    Spec,
    Toolchain,
)
from graders.spec.needs import NEEDS_KEYS, read_needs
from graders.spec.nodes import Node
from graders.spec.parsing import check_format, parse_yaml, read_yaml
from graders.spec.ranking import read_ranking
from graders.spec.rubric import read_rubric
from graders.spec.rules import PYTHON_CHECKS, read_rule
from graders.spec.toolchains import course_toolchains, extend_toolchains
from graders.spec.transcript import read_block, read_placeholder
from graders.spec.words import read_words
from graders.text import listed

SPEC_NAME = "spec.yaml"
SPEC_KEYS = (
    "format",
    "title",
    "submit",
    "markers",
    *NEEDS_KEYS,
    "languages",
    "toolchains",
    "placeholders",
    "messages",
    "labels",
    *COMPARISON_KEYS,
    "limits",
    "words",
    "cases",
    "rules",
    "kinds",
    "rubric",
    "ranking",
    "late",
    "repairs",
    "withheld",
)
# All before the first key that is none of these.
_SIGNATURE_AT_THE_TOP = r"(?ms).*?(?=^(?!format:|title:|submit:|markers:)[a-z]+:)"


def name_of(path: Path) -> str:
    return path.resolve().parent.name if path.stem == "spec" else path.stem


def load_signature(path: Path) -> Signature:
    """Only what is needed to recognise a submission. Every spec is asked, so little is parsed."""
    text = read_text(path)
    if head := re.match(_SIGNATURE_AT_THE_TOP, text):
        with suppress(SpecError):
            fields = parse_yaml(head[0], str(path), "the spec").entries()
            if {"submit", "markers"} <= fields.keys():
                return _signature(fields)
    return _signature(parse_yaml(text, str(path), "the spec").entries())


def read_spec(path: Path, case_kinds: Sequence[Kind]) -> Spec:
    """`graders.checks.load_spec` calls this with its table of kinds."""
    top = read_yaml(path, "the spec")
    check_format(top, FORMAT)
    if "format" not in top.entries():
        top.fields(SPEC_KEYS)  # It may be there, misspelt.
        raise top.error("The spec does not give its format.", f"Start it with `format: {FORMAT}`.")
    fields = top.fields(SPEC_KEYS, required=("cases",))
    folder = path.resolve().parent

    def entries(key: str) -> dict[str, Node]:
        return fields[key].entries() if key in fields else {}

    located = read_cases(fields["cases"], folder, case_kinds)
    cases = tuple(case for case, _ in located)
    rules = tuple(map(read_rule, entries("rules").values()))
    known_kinds = _known_kinds(fields, cases, rules)
    rubric = _rubric(fields, located, known_kinds)
    _check_against_rubric(located, rubric)
    toolchains = _toolchains(fields, folder, cases, rules)
    toolchains = _for_course_sources(toolchains, located, are_listed="languages" in fields)
    _check_against_languages(located, toolchains)
    needs = read_needs(fields, _signature(fields), folder)
    implied = (name for case in cases for name in case.check.python_packages())
    return Spec(
        name=name_of(path),
        title=fields["title"].text() if "title" in fields else name_of(path),
        path=folder / path.name,
        signature=_signature(fields),
        toolchains=toolchains,
        cases=cases,
        rubric=rubric,
        rules=rules,
        placeholders={name: read_placeholder(n) for name, n in entries("placeholders").items()},
        messages={name: read_block(node) for name, node in entries("messages").items()},
        labels=fields["labels"].texts() if "labels" in fields else (),
        comparison=Comparison(**read_comparison(fields)),
        limits=Limits(**read_limits(fields["limits"])) if "limits" in fields else Limits(),
        words=_words(fields["words"], folder) if "words" in fields else (),
        ranking=read_ranking(fields["ranking"], rubric) if "ranking" in fields else None,
        late=read_late_policy(fields["late"], rubric.points) if "late" in fields else None,
        withheld=fields["withheld"].whole_number() if "withheld" in fields else 0,
        kinds=known_kinds,
        repairs="repairs" not in fields or fields["repairs"].flag(),
        needs=needs._replace(packages=tuple(dict.fromkeys((*needs.packages, *implied)))),
    )


def _signature(fields: Mapping[str, Node]) -> Signature:
    return Signature(
        fields["submit"].texts() if "submit" in fields else (),
        fields["markers"].texts() if "markers" in fields else (),
    )


def _words(node: Node, folder: Path) -> tuple[str, ...]:
    if not (folder / node.text()).is_file():
        raise node.error(f"There is no word list '{node.text()}'.", "Put it beside the spec.")
    return read_words(folder / node.text())


def _known_kinds(
    fields: Mapping[str, Node], cases: Sequence[Case], rules: Sequence[Rule]
) -> frozenset[str]:
    return kinds.ALL.union(
        (rule.name for rule in rules),
        (kind for case in cases for kind in case.check.own_kinds()),
        fields["kinds"].texts() if "kinds" in fields else (),
    )


def _rubric(
    fields: Mapping[str, Node], located: Sequence[tuple[Case, Node]], known: Collection[str]
) -> Rubric:
    required = [(case, node) for case, node in located if not case.extra]
    case_points = sum(case.points for case, _ in required)
    if "rubric" not in fields:
        return Rubric(case_points, (CasePoints(case_points),))
    have_points = any("points" in node.entries() for _, node in required)
    return read_rubric(fields["rubric"], known, case_points, have_points)


def _check_against_rubric(located: Sequence[tuple[Case, Node]], rubric: Rubric) -> None:
    for case, node in located:
        if case.extra and case.extra not in rubric.extras:
            raise node.entries()["extra"].error(
                f"The rubric has no extra credit '{case.extra}'.",
                suggest(case.extra, rubric.extras) if rubric.extras else "Add it under `extras:`.",
            )
    if rubric.case_points and not any(case.points for case, _ in located if not case.extra):
        raise located[0][1].error("No case is worth any points.", "Give one `points:` above 0.")


def _for_course_sources(
    toolchains: tuple[Toolchain, ...], located: Sequence[tuple[Case, Node]], are_listed: bool
) -> tuple[Toolchain, ...]:
    """A course's tests or driver can be built only with a submission in their own language."""
    for case, node in located:
        if not (source := case.check.course_source):
            continue
        fitting = tuple(each for each in toolchains if Path(source).suffix in each.suffixes)
        if not fitting or (are_listed and fitting != toolchains):
            others = listed([each.title for each in toolchains if each not in fitting][:3], "or")
            raise node.error(
                f"{source} cannot test a program in {others}, which this spec takes.",
                "Keep `languages:` and all of the cases to that file's language.",
            )
        toolchains = fitting
    return toolchains


def _check_against_languages(
    located: Sequence[tuple[Case, Node]], toolchains: Sequence[Toolchain]
) -> None:
    for case, node in located:
        if case.memory_check and not any(each.name in ("c", "c++") for each in toolchains):
            raise node.entries()["memory check"].error(
                "'memory check' is for C and C++, and this spec takes neither.",
                "Remove this line, or list `c` or `c++` under `languages:`.",
            )


def _toolchains(
    fields: Mapping[str, Node], folder: Path, cases: Sequence[Case], rules: Sequence[Rule]
) -> tuple[Toolchain, ...]:
    # Checking every bundled toolchain is slow, and needless if the spec names the usual one.
    languages = fields["languages"].texts() if "languages" in fields else ()
    alone = languages == ("python",) and "toolchains" not in fields
    known = course_toolchains(folder.parent, "python" if alone else "")
    if "toolchains" in fields:
        known = extend_toolchains(known, fields["toolchains"], folder)
    python_only = any(case.check.code or case.check.replaced_functions() for case in cases) or any(
        rule.check in PYTHON_CHECKS for rule in rules
    )
    if "languages" not in fields:
        return tuple(each for each in known.values() if each.hosted or not python_only)
    chosen = tuple(known[name] for name in fields["languages"].choices(known))
    if not chosen:
        raise fields["languages"].error("No language is listed.", "List one, or remove the key.")
    if python_only and not all(each.hosted for each in chosen):
        raise fields["languages"].error(
            "Calls, `given`, and rules about functions, work in Python only.",
            "Write `languages: python`.",
        )
    return chosen
