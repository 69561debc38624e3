"""A finding as lines of text: what happened, the diff, the source line, and what to do next."""

from collections.abc import Iterator, Sequence

from graders.report.layout import WIDTH, Line, Span, cells, clipped, paragraph
from graders.report.marks import SPACE, Stretch, marked, visible
from graders.report.phrases import seen_in, where
from graders.results import Finding, Given, Place, Repair, Row
from graders.text import counted

_GUTTER = 15
_ROOM = WIDTH - _GUTTER
_EXPECTED, _ACTUAL = "green", "red"


def finding_lines(finding: Finding) -> Iterator[Line]:
    yield from paragraph(finding.summary, 3, style="bold")
    if seen := seen_in(finding):
        yield from paragraph(seen, 3, style="dim")
    yield from given_lines(finding.given)
    if finding.given and finding.dialogue:
        yield from paragraph("Result:", 3)
    yield from dialogue_lines(finding.dialogue)
    has_values = finding.expected is not None and finding.actual is not None
    if has_values and not any(row.differs for row in finding.dialogue):
        yield from _pair_lines(Row(finding.expected, finding.actual, differs=True))
    for line in finding.detail.splitlines():
        yield from paragraph(line, 5, [Span("│ ", "dim")])
    for place in finding.trail[-3:]:
        yield [Span(clipped(f"   Called from {where(place)}: {place.text.strip()}", WIDTH), "dim")]
    for place in filter(None, (finding.place, *finding.related)):
        yield from _source_lines(place)
    if finding.repair:
        yield from _repair_lines(finding.repair)
    if finding.hint:
        yield from paragraph(finding.hint, 3, [Span("Next: ", "bold")])


def given_lines(given: Sequence[Given]) -> Iterator[Line]:
    for each in given:
        yield from paragraph(f"{each.name}:" if each.lines else f"{each.name}: empty", 3)
        for line in each.lines:
            yield [*_gutter(), Span(clipped(line, _ROOM), "cyan")]
        yield from dialogue_lines([Row(None, None, omitted=each.omitted)] if each.omitted else [])


def dialogue_lines(rows: Sequence[Row]) -> Iterator[Line]:
    for row in rows:
        if row.omitted:
            yield [*_gutter(), Span(f"[… {counted(row.omitted, 'line')}]", "dim")]
        elif row.differs:
            yield from _pair_lines(row)
        else:
            typed = _typed(row)
            room = max(_ROOM - sum(cells(span.text) for span in typed), 20)
            yield [*_gutter(), Span(clipped(row.actual or "", room)), *typed]


def _gutter(label: str = "", style: str = "") -> Line:
    return [Span(f"{label:>{_GUTTER - 3}}", style), Span(" │ ", "dim")]


def _typed(row: Row) -> Line:
    return [] if row.typed is None else [Span(f"<<{clipped(row.typed, 36)}>>", "bold cyan")]


def _pair_lines(row: Row) -> Iterator[Line]:
    if row.expected is None or row.actual is None:
        label, style = ("missing", _EXPECTED) if row.actual is None else ("extra", _ACTUAL)
        text = visible(row.expected or row.actual or "")
        shown = (
            Span(clipped(text, _ROOM), style) if text.strip() else Span("(a blank line)", "italic")
        )
        yield [*_gutter(label, style), shown, *_typed(row)]
        return
    expected, actual = _in_view(*marked(row.expected, row.actual))
    yield [*_gutter("expected", _EXPECTED), *_spans(expected, _EXPECTED)]
    yield [*_gutter("yours", _ACTUAL), *_spans(actual, _ACTUAL), *_typed(row)]
    if len(actual) > 1:
        carets = ""
        column = 0
        for text, differs in actual:
            if differs:
                carets = carets.ljust(column)[:column] + "^" * max(cells(text), 1)
            column += cells(text)
        legend = f"  ({SPACE} is a space)"
        has_spaces = any(SPACE in each.text for each in expected + actual)
        if not has_spaces or len(carets + legend) > _ROOM:
            legend = ""
        yield [*_gutter(), Span(carets, _ACTUAL), Span(legend, "dim")]


def _spans(stretches: Sequence[Stretch], colour: str) -> Line:
    return [
        Span(text, f"bold underline {colour}" if differs else "") for text, differs in stretches
    ]


def _in_view(expected: list[Stretch], actual: list[Stretch]) -> tuple[list[Stretch], list[Stretch]]:
    """Both lines, cut to fit so that their first difference shows."""
    too_wide = (
        max(cells("".join(each.text for each in side)) for side in (expected, actual)) > _ROOM
    )
    if too_wide and not expected[0].differs and len(expected[0].text) > 24:
        expected[0] = actual[0] = Stretch("[…]" + expected[0].text[-20:], False)
    return _fitted(expected), _fitted(actual)


def _fitted(stretches: list[Stretch]) -> list[Stretch]:
    if cells("".join(each.text for each in stretches)) <= _ROOM:
        return stretches
    fitted: list[Stretch] = []
    room = _ROOM
    for text, differs in stretches:
        if cells(text) > room - 3:
            return [*fitted, Stretch(clipped(text + " " * 4, max(room, 3)), differs)]
        fitted.append(Stretch(text, differs))
        room -= cells(text)
    return fitted


def _source_lines(place: Place) -> Iterator[Line]:
    yield from paragraph(f"{where(place)}:", 3)
    text = place.text.lstrip(" \t")
    before = text[: max(place.column - 1 - (len(place.text) - len(text)), 0)]
    lead = ""
    if len(before) > _ROOM - 15:
        text, before, lead = text[len(before) - 30 :], before[-30:], "[…]"
    yield [*_gutter(str(place.cell_line or place.line), "dim"), Span(clipped(lead + text, _ROOM))]
    if place.column:
        yield [*_gutter(), Span(" " * cells(clipped(lead + before, _ROOM)) + "^", _ACTUAL)]
    if place.note:
        yield from paragraph(place.note, _GUTTER)


def _repair_lines(repair: Repair) -> Iterator[Line]:
    """Both sides lose the same indentation, so that a change of it shows."""
    yield from paragraph(f"The change, which only staff see ({repair.kind}):", 3)
    before, after = (text.expandtabs(4).splitlines() for text in (repair.before, repair.after))
    margin = min((len(e) - len(e.lstrip()) for e in before + after if e.strip()), default=0)
    for label, lines, style in (("from", before, _ACTUAL), ("to", after, _EXPECTED)):
        for number, line in enumerate(lines):
            gutter = _gutter("" if number else label, style)
            yield [*gutter, Span(clipped(line[margin:], _ROOM), style)]
        if not lines:
            yield [*_gutter(label, style), Span("(nothing)", "italic")]
