"""Case points and codes together, and what a rubric does with what was observed."""

import pytest

from graders.report.platform_items import items
from graders.report.text import render

BOTH = """
cases:
  order: {call: 'order([2, 1])', returns: [1, 2], points: 8}
  empty: {call: 'order([])', returns: [], points: 2}
rules:
  shortcut: {avoid: lambda}
rubric:
  codes:
    S: {cost: 30%, for: shortcut, means: Write it out.}
    E: {cost: 5, for: [wrong value, syntax, nothing works], means: It is wrong.}
    H: {cost: 1, for: extra output, means: It prints.}
"""


@pytest.mark.parametrize(
    ("body", "points", "codes"),
    [
        ("return sorted(xs)", 10, []),
        ("return sorted(xs, key=lambda x: x)", 7, ["S"]),
        ("return xs", 2, []),
        ("return (lambda: xs)()", 0, ["S"]),
        ("return sorted(xs) or (lambda: None)()", 5, ["S"]),
        ("print(xs); return sorted(xs)", 9, ["H"]),
        ("return 0", 0, []),
        ("return (", 0, []),
    ],
)
def test_codes_come_off_what_the_cases_earn_and_nothing_is_charged_twice(
    custom, body, points, codes
):
    report = custom(BOTH, f"def order(xs):\n    {body}\n")
    assert (report.points, report.score, report.codes) == (10, points, codes)
    assert "costs nothing" not in render(report)
    failed = [item.name for item in items(report) if item.outcome == "failed"]
    assert failed == [*(f"code {code}" for code in codes), *report.lost_cases]


@pytest.mark.parametrize(
    ("rubric", "outcome", "found"),
    [
        ("", "passed", []),
        ("rubric: {codes: {E: {cost: 5, for: wrong value, means: m}}}", "passed", []),
        (
            "rubric: {codes: {H: {cost: 5, for: extra output, means: m}}}",
            "failed",
            ["extra output"],
        ),
    ],
)
def test_a_calls_printing_counts_only_under_a_code_for_it(custom, rubric, outcome, found):
    spec = f"cases:\n  a: {{call: f(), returns: 1}}\n{rubric}"
    report = custom(spec, "def f():\n    print('debug')\n    return 1")
    assert (report.cases[0].outcome, [each.kind for each in report.findings]) == (outcome, found)
    assert any(row.differs for row in report.cases[0].dialogue) == bool(found)


@pytest.mark.parametrize(
    ("more", "points"),
    [
        ("rubric: {codes: {W: {cost: 50, means: m, for: wrong output}}}", None),
        ("rubric: {codes: {W: {cost: 50, means: m, for: crash}}}\nkinds: wrong ouput", 100),
        ("", 0),
    ],
)
def test_a_kind_that_no_code_could_list_gives_no_grade(custom, more, points):
    referee = "def play(game):\n    game.fail('No greeting.', kind='wrong ouput')"
    report = custom(f"cases:\n  plays: {{referee: play}}\n{more}", "print('bye')", referee=referee)
    assert report.score == points
    assert ("'wrong ouput'" in report.reason) == (points is None)
