"""The JSON Schema accepts every spec that loads, and catches the slips that it can see."""

import json
import re

import pytest
import yaml
from conftest import ROOT, run_grade
from jsonschema import Draft7Validator

from graders.author.schema import spec_schema

VALIDATOR = Draft7Validator(spec_schema())
SPECS = [*ROOT.glob("specs/*/spec.yaml"), *ROOT.glob("tests/format_1/**/spec.yaml")]
EXAMPLES = {
    f"{page.stem} {number}": text
    for page in sorted(ROOT.glob("docs/*.md"))
    for number, text in enumerate(re.findall(r"(?ms)^```yaml\n(.*?)^```", page.read_text("utf-8")))
    if re.search(r"(?m)^(cases|rubric|late|toolchains):", text)
}


def faults(text):
    # An editor's YAML has no dates, and its keys are all text.
    spec = json.loads(json.dumps(yaml.safe_load(text), default=str))
    return [e.message for e in VALIDATOR.iter_errors({"format": 1, "cases": {}} | spec)]


def test_the_published_file_is_what_the_command_prints():
    """To renew it, run `grade schema > docs/spec.schema.json`."""
    printed = run_grade("schema").stdout
    Draft7Validator.check_schema(json.loads(printed))
    assert (ROOT / "docs/spec.schema.json").read_text("utf-8") == printed


@pytest.mark.parametrize("path", SPECS, ids=lambda path: path.parent.name)
def test_each_spec_is_accepted(path):
    assert faults(path.read_text("utf-8")) == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_in_the_manual_is_accepted(name):
    assert faults(EXAMPLES[name]) == []


@pytest.mark.parametrize(
    "text",
    [
        "titel: A",
        "format: 2",
        "cases: {a: {transcipt: hi}}",
        "cases: {a: {call: f(), points: many}}",
        "cases: {a: {call: f(), hidden: maybe}}",
        "cases: {a: {input: {form: a.txt}}}",
        "cases: {a: {call: f(), limits: {time: 1 s}}}",
        "rules: {a: {avoid: [lambdas]}}",
        "rubric: {codes: {A: {cost: 1}}}",
    ],
)
def test_a_slip_is_caught(text):
    assert len(faults(text)) == 1


def test_a_new_spec_points_an_editor_at_the_schema(tmp_path):
    run_grade("new", "lab", cwd=tmp_path)
    text = (tmp_path / "specs/lab/spec.yaml").read_text("utf-8")
    named = re.match(r"# yaml-language-server: \$schema=(.+)", text)[1]
    assert json.loads((tmp_path / "specs/lab" / named).read_text("utf-8")) == spec_schema()
    assert faults(text) == []
