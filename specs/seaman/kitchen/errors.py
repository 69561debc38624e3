"""The one kind of error that a student is shown."""


class KitchenError(Exception):
    """A fault in the student's program. Line 0 means that a caller will fill the line in."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.line = line


def quoted(text: str) -> str:
    """Quote the student's text for a message, keeping the message to one short line."""
    shown = "".join(character if character.isprintable() else "?" for character in text[:40])
    return f'"{shown}..."' if len(text) > 40 else f'"{shown}"'
