"""`grade new NAME`: start an assignment in a course's repository."""

from graders.author.course import course_root, from_here
from graders.author.scaffold import copy_spec, lay_out
from graders.cli.options import Parser
from graders.report.layout import Span, paragraph, show
from graders.spec.catalog import available_specs
from graders.spec.load import SPEC_NAME
from graders.text import counted

_DESCRIPTION = """\
Lay out a working spec, its reference solution and a sample. They go into the
course whose specs/ is in or above this folder, or else into this folder."""
_EPILOG = """\
examples:
  grade new lab-3               a small assignment to edit into your own
  grade new NAME --from NAME    the course's own copy of a bundled spec"""


def main(arguments: list[str]) -> int:
    parser = Parser("new", _DESCRIPTION, _EPILOG)
    parser.add_argument("name", metavar="NAME", help="the assignment's name, as in --spec NAME")
    parser.add_argument(
        "--from", dest="source", metavar="SPEC", help="copy this spec, to change its rulings"
    )
    options = parser.parse_args(arguments)
    name, source = options.name, options.source
    replaces = name in available_specs()
    root = course_root()
    files = lay_out(root, name) if source is None else copy_spec(root, name, source)
    spec = from_here(next(path for path in files if path.name == SPEC_NAME))

    if source is None:
        lines = [[Span("Created ", "green"), Span(str(from_here(path)))] for path in files]
    else:
        size = counted(len(files), "file")
        lines = [[Span("Created ", "green"), Span(f"{spec.parent}, with {size} from {source}")]]
    lines.append([])
    if replaces:
        lines += paragraph(f"In this course it replaces the bundled {name}.")
    elif source:
        lines += paragraph(
            f"It has the `submit` and `markers` of {source}, so grade with --spec {name} "
            "until you change them."
        )
    lines.append([Span("Edit ", "bold"), Span(f"{spec}{'' if source else ' and the reference'}")])
    lines.append([Span("Then ", "bold"), Span(f"grade verify {name}")])
    show(lines)
    return 0
