"""The rules of NumGuess, with no input or output."""

from random import choice


def to_int(text, default=None):
    try:
        return int(text)
    except ValueError:
        return default


class Round:
    def __init__(self, limit):
        self.limit = limit
        self.number = choice(range(1, limit + 1))
        self.tries = 0

    def complaint(self, guess):
        """Return what is wrong with a guess, or None if it wins."""
        if guess is None:
            return "That's just plain wrong."
        if not 1 <= guess <= self.limit:
            return "Out of range."
        self.tries += 1
        if guess == self.number:
            return None
        return "Too low!" if guess < self.number else "Too high!"

    def score(self):
        return "1 try" if self.tries == 1 else f"{self.tries} tries"

    def verdict(self):
        maximum = self.limit.bit_length()
        over = self.tries - maximum
        if self.tries == 1:
            return "You're one lucky bastard!"
        if self.tries > self.limit:
            return "I find your lack of skill disturbing!"
        if over < 0:
            return "You are the master of this game!"
        if over == 0:
            return "You are a machine!"
        if over * 10 <= maximum:
            return "Very good result!"
        return "Try harder, you can do better!"
