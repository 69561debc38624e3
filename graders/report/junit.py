"""The report as JUnit XML, which GitLab and Jenkins show as tests."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from graders.report.platform_items import Item, items
from graders.report.platform_text import facts, headline, one_line, overview
from graders.results import Outcome
from graders.score.report import Report

_ERROR = "error"
_TAGS = {Outcome.FAILED: "failure", Outcome.SKIPPED: "skipped", _ERROR: "error"}


def render(report: Report, verbose: bool = False) -> str:
    tests = [_score_item(report), *items(report, verbose)]
    counts = Counter(test.outcome for test in tests)
    name = one_line(report.assignment)
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=name, tests=str(len(tests)))
    for key, outcome in (
        ("failures", Outcome.FAILED),
        ("errors", _ERROR),
        ("skipped", Outcome.SKIPPED),
    ):
        suite.set(key, str(counts[outcome]))
    properties = SubElement(suite, "properties")
    for key, value in facts(report).items():
        SubElement(properties, "property", name=key, value=value)
    for test in tests:
        case = SubElement(suite, "testcase", classname=f"{name}.{test.group}", name=test.name)
        if test.outcome != Outcome.PASSED:
            SubElement(case, _TAGS[test.outcome], message=test.message).text = test.text
        elif test.text:
            # GitLab would take this for the path of a file to attach.
            SubElement(case, "system-out").text = test.text.replace("[[ATTACH", "[ [ATTACH")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _score_item(report: Report) -> Item:
    """JUnit has no points, and GitLab ignores properties, so a test carries the score."""
    text = f"{headline(report)}\n{overview(report)}".strip()
    if report.score is None:
        return Item("score", "No grade", _ERROR, headline(report), text)
    return Item("score", headline(report), Outcome.PASSED, text=text)
