"""Parses a program's structure: its named sections, Repeats and conditions."""

from .commands import (
    LEAVE_REPEAT,
    LEAVE_SECTION,
    NEXT_ROUND,
    Assign,
    Block,
    Call,
    Command,
    If,
    Jump,
    Otherwise,
    Repeat,
)
from .errors import KitchenError, quoted
from .expressions import parse_expression
from .simple_commands import SIMPLE_COMMANDS, command_ends, parse_let
from .tokens import END, TEXT, WORD, Line, read_lines
from .values import is_true

JUMPS = {"exit": LEAVE_REPEAT, "next": NEXT_ROUND, "done": LEAVE_SECTION}


def parse(source: str) -> Block:
    """Return the block that the program starts in."""
    return Parser(read_lines(source)).parse_program()


def _section_name(words: str) -> str:
    return "".join(words.casefold().split())


def _heading(line: Line) -> str | None:
    if len(line.tokens) == 1 and line.tokens[0].kind == TEXT:
        return _section_name(line.tokens[0].spelling)
    return None


class OpenBlock:
    """A block whose closing line has not been read yet."""

    def __init__(self, block: Block, section: str | None, repeat_line: int | None = None) -> None:
        self.block = block
        self.section = section
        self.repeat_line = repeat_line
        self.branches: list[If] = []


class Parser:
    def __init__(self, lines: list[Line]) -> None:
        self.lines = lines
        # Collected first, because a call may come before its subroutine.
        self.sections = {name: Block() for name in map(_heading, lines) if name is not None}
        self.called: set[str] = set()
        self.main = Block()
        self.open_blocks = [OpenBlock(self.main, section=None)]

    def parse_program(self) -> Block:
        for line in self.lines:
            try:
                self._parse_line(line)
            except RecursionError:
                raise KitchenError("this line is too complicated: split it", line.number) from None
        for unclosed in reversed(self.open_blocks):
            if unclosed.repeat_line is not None:
                raise KitchenError("this Repeat has no Next to close it", unclosed.repeat_line)
        self._run_titled_program()
        return self.main

    def _run_titled_program(self) -> None:
        """With nothing else to run, a heading that nobody calls is the program's title."""
        if self.sections and self._main_only_sets_variables():
            names = [name for name in self.sections if name not in self.called]
            self.main.commands += self.sections[(names or list(self.sections))[0]].commands

    def _parse_line(self, line: Line) -> None:
        current = self.open_blocks[-1]
        heading = _heading(line)
        lone_word = line.peek().key if len(line.tokens) == 1 else ""
        in_repeat = current.repeat_line is not None
        if heading is not None:
            self.sections[heading].commands.clear()
            self.open_blocks.append(OpenBlock(self.sections[heading], heading))
        elif lone_word == "next" and not in_repeat:
            raise KitchenError("this Next has no Repeat before it", line.number)
        elif lone_word == "next" or (
            lone_word == "done" and not in_repeat and current.section is not None
        ):
            self.open_blocks.pop()
        elif lone_word == "done" and not in_repeat and self._main_only_sets_variables():
            pass  # A spare Done must not end a titled program before it starts.
        else:
            self._parse_commands(line, current)

    def _main_only_sets_variables(self) -> bool:
        return all(isinstance(command, Assign) for _, command in self.main.commands)

    def _parse_commands(self, line: Line, current: OpenBlock) -> None:
        while line.peek().kind != END:
            command: Command
            if line.accept("otherwise"):
                if not current.branches:
                    raise KitchenError("this Otherwise has no If before it", line.number)
                body = self._parse_command(line)
                command = Otherwise(current.branches, body)
                if isinstance(body, If):
                    current.branches = [*current.branches, body]
            else:
                command = self._parse_command(line)
                if isinstance(command, If):
                    current.branches = [command]
            current.block.commands.append((line.number, command))
            if not command_ends(line):
                raise line.missing("the end of the line")

    def _parse_command(self, line: Line) -> Command:
        if command_ends(line):
            return Block()
        call = self._parse_call(line)
        if call is not None:
            return call
        if line.peek().kind == WORD and line.peek(1).key == "=":
            line.accept("let")
            return parse_let(line)
        word = line.take()
        if word.key in SIMPLE_COMMANDS:
            return SIMPLE_COMMANDS[word.key](line)
        if word.key in JUMPS:
            return Jump(JUMPS[word.key])
        if word.key == "if":
            return self._parse_if(line)
        if word.key == "repeat":
            return self._parse_repeat(line)
        raise KitchenError(
            f"{quoted(word.spelling)} is not a command or a subroutine: check its spelling",
            line.number,
        )

    def _parse_call(self, line: Line) -> Command | None:
        length = 0
        while line.peek(length).kind != END and line.peek(length).key != "otherwise":
            length += 1
        name = _section_name("".join(line.peek(ahead).spelling for ahead in range(length)))
        if name not in self.sections or name in JUMPS:
            return None
        if name != self.open_blocks[-1].section:
            self.called.add(name)
        elif line.peek().key in SIMPLE_COMMANDS:
            # Inside the subroutine "Input Word", the line `Input word` is the command.
            return None
        line.position += length
        return Call(self.sections[name])

    def _parse_if(self, line: Line) -> Command:
        condition = parse_expression(line)
        line.accept(",")
        line.accept("then")
        body = self._parse_command(line)
        if not isinstance(body, If):
            return If(condition, body)
        # Chained conditions become one, so that Otherwise covers the failure of any of them.
        inner = body.condition
        return If(lambda variables: is_true(condition(variables)) and inner(variables), body.body)

    def _parse_repeat(self, line: Line) -> Command:
        count = None if command_ends(line) else parse_expression(line)
        line.accept("times")
        body = Block()
        self.open_blocks.append(OpenBlock(body, self.open_blocks[-1].section, line.number))
        return Repeat(count, body)
