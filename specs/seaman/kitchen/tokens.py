"""Turns a file's bytes into lines of tokens."""

from .errors import KitchenError, quoted

WORD, NUMBER, TEXT, SYMBOL, END = "word", "number", "text", "symbol", "end"

# Word processors curl quotation marks without being asked.
CURLY_DOUBLE, CURLY_SINGLE = "\u201c\u201d", "\u2018\u2019"
CLOSING_QUOTES = {
    '"': '"',
    "'": "'",
    **dict.fromkeys(CURLY_DOUBLE, CURLY_DOUBLE + '"'),
    **dict.fromkeys(CURLY_SINGLE, CURLY_SINGLE + "'"),
}
SYMBOLS = {"<=", ">=", "<>", *"=<>+-*/#(),"}
OTHER_SPELLINGS = {"==": "=", "!=": "<>", "\u2260": "<>", "\u2264": "<=", "\u2265": ">="}


class Token:
    def __init__(self, kind: str, spelling: str) -> None:
        self.kind = kind
        self.spelling = spelling
        # Quoted text has no key, so that it is never taken for a keyword or an operator.
        self.key = "" if kind == TEXT else OTHER_SPELLINGS.get(spelling, spelling.casefold())


END_OF_LINE = Token(END, "")


class Line:
    """The tokens of one line, consumed from left to right."""

    def __init__(self, number: int, tokens: list[Token]) -> None:
        self.number = number
        self.tokens = tokens
        self.position = 0

    def peek(self, ahead: int = 0) -> Token:
        index = self.position + ahead
        return self.tokens[index] if index < len(self.tokens) else END_OF_LINE

    def take(self) -> Token:
        token = self.peek()
        self.position += 1
        return token

    def accept(self, *keys: str) -> bool:
        found = self.peek().key in keys
        if found:
            self.position += 1
        return found

    def expect(self, key: str, description: str) -> None:
        if not self.accept(key):
            raise self.missing(description)

    def missing(self, description: str) -> KitchenError:
        token = self.peek()
        found = "the line ends" if token.kind == END else f"found {quoted(token.spelling)}"
        return KitchenError(f"expected {description}, but {found}", self.number)


def decode(saved: bytes) -> str:
    """Read the encodings that everyday editors save plain text in."""
    if saved.startswith((b"\xff\xfe", b"\xfe\xff")):
        return saved.decode("utf-16", "replace")
    try:
        return saved.decode("utf-8-sig")
    except UnicodeDecodeError:
        return saved.decode("cp1252", "replace")


def read_lines(source: str) -> list[Line]:
    """Return the lines that hold anything besides comments."""
    source = source.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    lines: list[Line] = []
    tokens: list[Token] = []
    number, start = 1, 0
    while start < len(source):
        if source[start] == "{":
            end = _comment_end(source, start)
        elif source[start].isspace():
            end = start + 1
        elif source.startswith("...", start) and not tokens:
            # The handout prints an ellipsis inside a program.
            end = start + 3
        else:
            token, end = _read_token(source, start, number)
            tokens.append(token)
        line_breaks = source.count("\n", start, end)
        if line_breaks and tokens:
            lines.append(Line(number, tokens))
            tokens = []
        number += line_breaks
        start = end
    return lines


def _comment_end(source: str, start: int) -> int:
    depth = 0
    for index in range(start, len(source)):
        depth += (source[index] == "{") - (source[index] == "}")
        if depth == 0:
            return index + 1
    # A forgotten brace should not swallow the rest of the program.
    return source.index("\n", start)


def _read_token(source: str, start: int, number: int) -> tuple[Token, int]:
    first = source[start]
    end = start + 1
    if first in CLOSING_QUOTES:
        while source[end] not in CLOSING_QUOTES[first]:
            if source[end] == "\n":
                raise KitchenError("this text has no closing quotation mark", number)
            end += 1
        return Token(TEXT, source[start + 1 : end]), end + 1
    if first.isdecimal():
        while source[end].isdecimal() or (source[end] == "." and "." not in source[start:end]):
            end += 1
        return Token(NUMBER, source[start:end]), end
    if first.isalpha() or first == "_":
        while source[end].isalnum() or source[end] == "_":
            end += 1
        return Token(WORD, source[start:end]), end
    for symbol in (source[start : start + 2], first):
        if symbol in SYMBOLS or symbol in OTHER_SPELLINGS:
            return Token(SYMBOL, symbol), start + len(symbol)
    raise KitchenError(
        f"the character {quoted(first)} belongs inside quotation marks or a {{comment}}", number
    )
