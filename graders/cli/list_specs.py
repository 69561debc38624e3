"""`grade list`: the assignments that can be graded from here."""

from graders.checks import load_spec
from graders.cli.options import Parser
from graders.errors import SpecError
from graders.report.layout import Line, Span, paragraph, show
from graders.spec.catalog import BUNDLED, available_specs
from graders.text import amount, listed


def main(arguments: list[str]) -> int:
    Parser("list", "List the bundled assignments, and those in a course's specs/.").parse_args(
        arguments
    )
    specs = available_specs()
    width = max(map(len, specs), default=0) + 2
    lines: list[Line] = []
    status = 0
    for name, path in sorted(specs.items()):
        lead = [Span(name.ljust(width), "bold")]
        try:
            spec = load_spec(path)
        except SpecError as error:
            lines += paragraph(str(error), lead=lead, style="red")
            status = error.status
            continue
        titles = [toolchain.title for toolchain in spec.toolchains]
        languages = listed(titles, "or") if len(titles) < 4 else f"any of {len(titles)} languages"
        lines += paragraph(f"{spec.title} ({amount(spec.rubric.points)} points)", lead=lead)
        handed_in = listed(spec.signature.submit, "or") or "a program"
        origin = "" if path.is_relative_to(BUNDLED) else f"; from {path.parent}"
        lines += paragraph(f"{handed_in}, in {languages}{origin}", width, style="dim")
    show(lines)
    return status
