"""The commands of a parsed program, and how each one runs."""

import sys

from .errors import KitchenError
from .expressions import Expression, Variables
from .values import LONGEST_TEXT, as_number, as_text, is_true

# What a command asks of the blocks around it.
CARRY_ON, NEXT_ROUND, LEAVE_REPEAT, LEAVE_SECTION = range(4)

TOO_DEEP = "too many commands are unfinished at once: does a subroutine call itself forever?"


class Command:
    def run(self, variables: Variables) -> int:
        raise NotImplementedError


class Block(Command):
    """Commands in order, each with the line that its errors are reported at."""

    def __init__(self) -> None:
        self.commands: list[tuple[int, Command]] = []

    def run(self, variables: Variables) -> int:
        for line_number, command in self.commands:
            try:
                request = command.run(variables)
            except KitchenError as error:
                error.line = error.line or line_number
                raise
            except RecursionError:
                raise KitchenError(TOO_DEEP, line_number) from None
            except MemoryError:
                raise KitchenError("the program has run out of memory", line_number) from None
            if request != CARRY_ON:
                return request
        return CARRY_ON


class Assign(Command):
    def __init__(self, name: str, value: Expression) -> None:
        self.name = name
        self.value = value

    def run(self, variables: Variables) -> int:
        variables[self.name] = self.value(variables)
        return CARRY_ON


class Print(Command):
    def __init__(self, value: Expression) -> None:
        self.value = value

    def run(self, variables: Variables) -> int:
        print(as_text(self.value(variables)))
        return CARRY_ON


class Input(Command):
    def __init__(self, name: str, length: Expression) -> None:
        self.name = name
        self.length = length

    def run(self, variables: Variables) -> int:
        typed = sys.stdin.readline(LONGEST_TEXT)
        if not typed:
            raise KitchenError("the program is waiting for Input, but the input has ended")
        length = max(int(as_number(self.length(variables))), 0)
        variables[self.name] = typed.rstrip("\r\n")[:length]
        return CARRY_ON


class If(Command):
    """A condition and its command. Whether it held is kept for an Otherwise on a later line."""

    def __init__(self, condition: Expression, body: Command) -> None:
        self.condition = condition
        self.body = body
        self.held = False

    def run(self, variables: Variables) -> int:
        held = is_true(self.condition(variables))
        request = self.body.run(variables) if held else CARRY_ON
        # Stored after the body, in which a recursive call may have run this same line.
        self.held = held
        return request


class Otherwise(Command):
    def __init__(self, earlier: list[If], body: Command) -> None:
        self.earlier = earlier
        self.body = body

    def run(self, variables: Variables) -> int:
        if any(branch.held for branch in self.earlier):
            return CARRY_ON
        return self.body.run(variables)


class Repeat(Command):
    def __init__(self, count: Expression | None, body: Block) -> None:
        self.count = count
        self.body = body

    def run(self, variables: Variables) -> int:
        rounds_left = float("inf") if self.count is None else as_number(self.count(variables))
        while rounds_left >= 1:
            rounds_left -= 1
            request = self.body.run(variables)
            if request == LEAVE_REPEAT:
                break
            if request == LEAVE_SECTION:
                return request
        return CARRY_ON


class Jump(Command):
    def __init__(self, request: int) -> None:
        self.request = request

    def run(self, variables: Variables) -> int:
        return self.request


class Call(Command):
    def __init__(self, section: Block) -> None:
        self.section = section

    def run(self, variables: Variables) -> int:
        self.section.run(variables)
        return CARRY_ON
