"""Seeded property tests of the parts that must hold for any input."""

import json
from contextlib import suppress

from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from graders.checks import load_spec
from graders.compare.differ import Differ
from graders.compare.values import equal
from graders.errors import SpecError, UsageError
from graders.report.marks import marked, visible
from graders.results import Assessment, Finding
from graders.sandbox.channel import BadMessageError, Message, decode_message
from graders.sandbox.child.values import encode
from graders.sandbox.recording import Exchange
from graders.score.decisions import Decisions
from graders.score.rubric import score
from graders.text import printable

WORDLE = load_spec(ROOT / "specs/wordle/spec.yaml")
PIECES = ["a", "B", "TURN 1", "2", " ", "\t", "\n", "\n", "\r\n", "\x1b[31m", "🟢", "\u00a0", "?"]
texts = st.lists(st.sampled_from(PIECES), max_size=12)
plain_data = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


def normalised(text, prompted):
    *lines, last = text.replace("\x1b[31m", "").replace("\r\n", "\n").split("\n")
    body = "".join(line.rstrip(" \t") + "\n" for line in lines)
    return body + last if prompted else (body + last).rstrip(" \t\n")


@given(texts, st.data(), st.booleans())
def test_the_differ_finds_nothing_exactly_when_the_normalised_texts_are_equal(
    pieces, data, prompted
):
    changed = list(pieces)
    for _ in range(data.draw(st.integers(0, 3))):
        at = data.draw(st.integers(0, len(changed)))
        changed[at : at + data.draw(st.integers(0, 1))] = data.draw(texts)[:2]
    expected, actual = "".join(pieces), "".join(changed)
    steps = [Exchange(actual, "typed" if prompted else None)]
    diff = Differ(WORDLE).compare([expected], steps, [], ended=True)
    assert (not diff.differences) == (
        normalised(expected, prompted) == normalised(actual, prompted)
    )
    shown = "\n".join(row.actual for row in diff.rows if row.actual is not None)
    assert shown == normalised(actual, prompted)


@given(st.text(max_size=20), st.text(max_size=20))
def test_marking_loses_no_text(expected, actual):
    for text, stretches in zip((expected, actual), marked(expected, actual), strict=True):
        assert "".join(s.text for s in stretches).replace("·", " ") == visible(text).replace(
            "·", " "
        )


KINDS = sorted(
    {kind for code in WORDLE.rubric.codes.values() for kind in code.charges + code.proposes}
)
parts = st.sampled_from(["", "get_diff", "play_game"])
findings = st.builds(Finding, st.sampled_from(KINDS), st.just(""), part=parts)
codes = st.frozensets(st.sampled_from(sorted(WORDLE.rubric.codes)), max_size=2)


@given(st.lists(findings, max_size=7), st.data(), codes, codes)
def test_the_score_does_not_depend_on_the_order_of_findings(found, data, confirm, waive):
    def outcome(order):
        report = score(WORDLE, Assessment("", tuple(order)), Decisions(confirm, waive))
        return report.score, report.codes, report.proposed

    assert outcome(found) == outcome(data.draw(st.permutations(found)))
    assert 0 <= outcome(found)[0] <= 100
    assert waive.isdisjoint(outcome(found)[1])


@given(plain_data | st.tuples(st.binary(max_size=3), st.frozensets(st.integers(), max_size=3)))
def test_a_value_crosses_the_side_channel_unchanged(value):
    ending = {
        "kind": "finished",
        "results": [{"output": "", "value": encode(value), "changed": []}],
    }
    line = json.dumps({"origins": [], "stand_in_used": False, "end": ending}).encode()
    assert equal(value, decode_message(line).ending.results[0].value)


ENDING_KEYS = ["kind", "raised", "status", "frames", "results", "functions", "printed_at"]
tagged = st.tuples(st.sampled_from(["list", "dict", "set", "int", "float", "bytes"]), plain_data)
results = tagged.map(lambda value: [{"output": "", "value": value, "changed": []}])
endings = st.dictionaries(st.sampled_from(ENDING_KEYS), plain_data | results, max_size=2)
messages = endings.map(
    lambda e: {
        "origins": [],
        "stand_in_used": True,
        "end": {"kind": "finished", "results": [], **e},
    }
)


@given(st.binary(max_size=30) | (plain_data | messages).map(lambda v: json.dumps(v).encode()))
def test_the_decoder_gives_a_message_or_a_clear_error(line):
    with suppress(BadMessageError):
        assert isinstance(decode_message(line), Message)


SPEC_LINES = [
    (ROOT / f"specs/{name}/spec.yaml").read_text("utf-8").split("\n")
    for name in ("wordle", "jotto", "numguess")
]
ODD_VALUES = [
    "",
    "[]",
    "{}",
    "[[a]]",
    "{a: b}",
    "-1",
    "1e999",
    "*x",
    "(",
    "\0",
    "'",
    "a/../..",
    "\t",
]


@given(st.integers(0, 2), st.data())
def test_the_loader_gives_a_spec_or_a_clear_error(tmp_path_factory, which, data):
    lines = list(SPEC_LINES[which])
    at = data.draw(st.sampled_from([i for i, line in enumerate(lines) if ":" in line]))
    value = data.draw(st.sampled_from(ODD_VALUES) | st.text(max_size=6))
    lines[at] = data.draw(st.sampled_from([f"{lines[at].partition(':')[0]}: {value}", value]))
    folder = tmp_path_factory.getbasetemp() / f"spec-{which}"
    if not folder.exists():
        folder.mkdir()
        for path in (ROOT / "specs" / ("wordle", "jotto", "numguess")[which]).iterdir():
            if path.name != "spec.yaml":
                (folder / path.name).symlink_to(path)
    (folder / "spec.yaml").write_text("\n".join(lines), "utf-8")
    try:
        assert load_spec(folder / "spec.yaml").cases
    except SpecError as error:
        assert error.line >= 1 and error.cause and error.fix
    except UsageError as error:
        assert str(error)


@given(st.text(st.characters(exclude_categories=())))
def test_a_character_is_spelled_out_alike_whatever_stands_beside_it(text):
    assert printable(text) + "\\x1b" == printable(text + "\x1b")
