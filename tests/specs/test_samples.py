"""Every sample gets exactly the verdict that its folder names."""

import pytest
from conftest import ROOT, SAMPLES, need

from graders.author.samples import samples_in, spelled, verdict_of
from graders.checks import load_spec
from graders.intake.upload import read_upload
from graders.pipeline import Settings, assess_upload
from graders.report.layout import cells
from graders.report.text import render
from graders.score.rubric import score
from graders.spec.catalog import find_spec
from graders.spec.toolchains import bundled_toolchains

POINTS = {"wordle": 100, "numguess": 100, "jotto": 12, "seaman": 100}
# Shares of the points, written out again here so that a slip in a spec cannot pass.
COSTS = {"A": 0.1, "B": 1, "C": 1, "D": 1, "E": 0.5, "H": 0.1, "J": 0.1, "K": 0.1, "L": 0.1}
EVERY_SAMPLE = [
    pytest.param(
        name,
        sample,
        id=sample.path.relative_to(SAMPLES).as_posix(),
        marks=() if name == "wordle" else pytest.mark.slow,
    )
    for name in POINTS
    for sample in samples_in(SAMPLES / name)
]
# Its number comes from the clock, so its range cannot be seen.
INCONCLUSIVE = {"c_srand_every_round"}


@pytest.mark.parametrize(("name", "sample"), EVERY_SAMPLE)
def test_sample_gets_its_verdict(launcher, name, sample):
    spec = load_spec(find_spec(name))
    if sample.path.name == "endless_loop":  # No need to sit out Jotto's generous limit.
        spec = spec._replace(limits=spec.limits._replace(cpu=1))
    report = score(spec, assess_upload(spec, read_upload(sample.path), launcher, Settings()))
    need("was not found" not in report.reason, report.reason)

    text = render(report, verbose=True)
    assert spelled(verdict_of(report)) == spelled(sample.verdict), render(report)
    lost = sum(COSTS.get(word, 0) for word in sample.verdict)
    extras = sum(word.startswith("extra-") for word in sample.verdict)
    assert report.score == round(POINTS[name] * max(0, 1 - lost) + 3.33 * extras, 2)
    assert bool(report.inconclusive) == (sample.path.name in INCONCLUSIVE)
    assert all(finding.hint or finding.place or finding.dialogue for finding in report.findings)
    assert max(map(cells, text.split("\n"))) <= 80


def test_every_wordle_code_has_a_sample():
    seen = {w.removeprefix("maybe-") for s in samples_in(SAMPLES / "wordle") for w in s.verdict}
    assert seen >= set("ABCDEFGHJKL")


def test_every_toolchain_has_a_correct_sample():
    suffixes = {path.suffix for path in (SAMPLES / "numguess/clean").rglob("*")}
    assert len(bundled_toolchains()) == 15
    assert [t.name for t in bundled_toolchains().values() if suffixes.isdisjoint(t.suffixes)] == []


@pytest.mark.parametrize(
    ("path", "full_marks"),
    [
        ("wordle/Project4.py", 109.99),
        ("numguess/numguess.py", 100),
        ("numguess/numguess.c", 100),
        ("numguess/NumGuess.java", 100),
        ("jotto/cpp", 12),
        ("jotto/python", 12),
        ("seaman/seaman.py", 100),
        ("seaman/seaman.eng", 100),
    ],
)
@pytest.mark.slow
def test_reference_passes_every_case(graded, path, full_marks):
    report = graded(ROOT / "reference" / path, path.split("/")[0])
    need("was not found" not in report.reason, report.reason)
    assert {case.outcome for case in report.cases} == {"passed"}, render(report)
    assert (report.score, report.proposed) == (full_marks, [])
