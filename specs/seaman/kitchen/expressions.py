"""Parses an expression into a function of the program's variables."""

from collections.abc import Callable

from . import values
from .tokens import NUMBER, TEXT, WORD, Line
from .values import Value

Variables = dict[str, Value]
Expression = Callable[[Variables], Value]
Operator = Callable[[Value, Value], Value]

# Command words stay free for variables: "done" and "character" are natural names in this game.
RESERVED_WORDS = {"then", "otherwise", "and", "or", "not"}

COMPARISONS: dict[str, Operator] = {
    "=": lambda left, right: float(values.compare(left, right) == 0),
    "<>": lambda left, right: float(values.compare(left, right) != 0),
    "<": lambda left, right: float(values.compare(left, right) < 0),
    ">": lambda left, right: float(values.compare(left, right) > 0),
    "<=": lambda left, right: float(values.compare(left, right) <= 0),
    ">=": lambda left, right: float(values.compare(left, right) >= 0),
}
LOOSEST_TO_TIGHTEST: list[dict[str, Operator]] = [
    COMPARISONS,
    {"#": values.join},
    {"+": values.add, "-": values.subtract},
    {"*": values.multiply, "/": values.divide},
]


def constant(value: Value) -> Expression:
    return lambda variables: value


def variable(name: str) -> Expression:
    return lambda variables: variables.get(name, "")


def combine(operator: Operator, left: Expression, right: Expression) -> Expression:
    return lambda variables: operator(left(variables), right(variables))


def parse_name(line: Line, description: str = "the name of a variable") -> str:
    if line.peek().kind != WORD or line.peek().key in RESERVED_WORDS:
        raise line.missing(description)
    return line.take().key


def parse_expression(line: Line) -> Expression:
    options = [_parse_conjunction(line)]
    while line.accept("or"):
        options.append(_parse_conjunction(line))
    if len(options) == 1:
        return options[0]
    return lambda variables: float(any(values.is_true(option(variables)) for option in options))


def _parse_conjunction(line: Line) -> Expression:
    parts = [_parse_negation(line)]
    while line.accept("and"):
        parts.append(_parse_negation(line))
    if len(parts) == 1:
        return parts[0]
    return lambda variables: float(all(values.is_true(part(variables)) for part in parts))


def _parse_negation(line: Line) -> Expression:
    if not line.accept("not"):
        return _parse_operators(line, 0)
    negated = _parse_negation(line)
    return lambda variables: float(not values.is_true(negated(variables)))


def _parse_operators(line: Line, level: int) -> Expression:
    if level == len(LOOSEST_TO_TIGHTEST):
        return _parse_operand(line)
    operators = LOOSEST_TO_TIGHTEST[level]
    expression = _parse_operators(line, level + 1)
    while line.peek().key in operators:
        operator = operators[line.take().key]
        expression = combine(operator, expression, _parse_operators(line, level + 1))
    return expression


def _parse_operand(line: Line) -> Expression:
    if line.accept("-"):
        return combine(values.subtract, constant(0.0), _parse_operand(line))
    if line.accept("("):
        inner = parse_expression(line)
        line.expect(")", 'a ")" to close the "("')
        return inner
    if line.peek().kind == NUMBER:
        return constant(float(line.take().spelling))
    if line.peek().kind == TEXT:
        return constant(line.take().spelling)
    return variable(parse_name(line, "a number, a variable or text in quotation marks"))
