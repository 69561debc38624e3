"""Parses the commands that neither hold other commands nor jump."""

from collections.abc import Callable

from . import values
from .commands import Assign, Command, Input, Print
from .expressions import combine, constant, parse_expression, parse_name, variable
from .tokens import END, Line

ALL_OF_IT = constant(float(values.LONGEST_TEXT))


def command_ends(line: Line) -> bool:
    return line.peek().kind == END or line.peek().key == "otherwise"


def parse_let(line: Line) -> Command:
    return Assign(_parse_target(line), parse_expression(line))


def _parse_target(line: Line) -> str:
    name = parse_name(line)
    line.expect("=", 'an "=" after the name of the variable')
    return name


def _parse_add(line: Line) -> Command:
    amount = parse_expression(line)
    line.expect("to", 'the word "to", as in: Add 1 to score')
    name = parse_name(line)
    return Assign(name, combine(values.add, variable(name), amount))


def _parse_subtract(line: Line) -> Command:
    amount = parse_expression(line)
    line.expect("from", 'the word "from", as in: Subtract 1 from score')
    name = parse_name(line)
    return Assign(name, combine(values.subtract, variable(name), amount))


def _parse_print(line: Line) -> Command:
    shown = constant("")
    while not command_ends(line):
        item = constant(" ") if line.accept(",") else parse_expression(line)
        shown = combine(values.join, shown, item)
    return Print(shown)


def _parse_input(line: Line) -> Command:
    name = parse_name(line)
    line.accept(",")
    return Input(name, ALL_OF_IT if command_ends(line) else parse_expression(line))


def _parse_extract(line: Line, *, one_character: bool) -> Command:
    name = _parse_target(line)
    text = parse_expression(line)
    line.expect(",", "a comma and then a position in the text")
    offset = parse_expression(line)
    if one_character:
        length = constant(1.0)
    else:
        length = parse_expression(line) if line.accept(",") else ALL_OF_IT
    return Assign(
        name,
        lambda variables: values.substring(text(variables), offset(variables), length(variables)),
    )


SIMPLE_COMMANDS: dict[str, Callable[[Line], Command]] = {
    "let": parse_let,
    "add": _parse_add,
    "subtract": _parse_subtract,
    "print": _parse_print,
    "input": _parse_input,
    "character": lambda line: _parse_extract(line, one_character=True),
    "substring": lambda line: _parse_extract(line, one_character=False),
}
