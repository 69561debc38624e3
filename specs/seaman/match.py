"""One game of Seaman, played in the way that this program takes its word."""

import re
from typing import NamedTuple

from graders import Game

from .screen import mask_like, mask_of, prompt_of, shows, without_mask

_ASKS_A_NAME = re.compile(r"(?i)\bname\b")
_PAUSES = re.compile(
    r"(?i)(press|hit) (the )?\W?(enter|return|any key)\b.{0,12}"
    r"\b(to (start|begin|continue|play|clear|hide|go)|when .*ready)|(press|hit) \w+\W*$"
)
_OFFERS_MORE = re.compile(
    r"again|another|replay|rematch|one more|new (game|word|round)|exit|quit|close"
)
_ANNOUNCES_END = re.compile(r"(?i)\b(wins?|won|lose|lost|congrat\w*|game over|word was)\b")


class Manner(NamedTuple):
    """How a program takes its word and draws its mask."""

    spelled: bool
    capitals: bool
    blank: str = "_"


class Match:
    def __init__(self, game: Game, manner: Manner, word: str) -> None:
        self._game, self.manner, self.word = game, manner, word
        self.guessed: list[str] = []
        # Each guess's answer, with the mask taken out.
        self.answers: list[str] = []
        game.restart(same_luck=True)
        self._word_prompt = prompt_of(self._settled(game.read(), asks_names=True))
        self.word_shown = False
        self.opening = ""
        for line in [*word, ""] if manner.spelled else [word]:
            if game.waiting:
                self.opening = game.type(line.upper() if manner.capitals else line)
                self.word_shown |= game.echoed and bool(line)
        self.raw_opening = game.read(raw=True)
        self.opening = self.output = self._settled(self.opening, asks_names=True)
        self._guess_prompts = {prompt_of(self.opening)}

    @property
    def asked_for_the_word_again(self) -> bool:
        return self._game.waiting and prompt_of(self.opening) in (self._word_prompt, "")

    def _settled(self, output: str, asks_names: bool = False) -> str:
        """Get past questions that are no part of the game, and return all that was printed."""
        game = self._game
        for _ in range(4):
            last = game.read().rstrip().rpartition("\n")[2]
            is_about_letters = re.search(r"(?i)letter|guess|finish|done", last)
            if not game.waiting or is_about_letters:
                break
            if asks_names and _ASKS_A_NAME.search(last) and "word" not in last.lower():
                output += game.type("Sam")
            elif _PAUSES.search(last):
                output += game.type("")
            else:
                break
        return output

    @property
    def mask(self) -> str:
        return mask_of(self.word, self.guessed)

    @property
    def turn(self) -> str:
        return f"On turn {len(self.guessed)} (word '{self.word}', guess '{self.guessed[-1]}')"

    def guess(self, letter: str) -> str:
        if self.guessed:
            self._guess_prompts.add(prompt_of(self.answers[-1]))
        before = self.mask
        self.guessed.append(letter)
        typed = letter.upper() if self.manner.capitals else letter
        self.output = self._settled(self._game.type(typed))
        answer = without_mask(self.output, self.mask, self.manner.blank)
        self.answers.append(without_mask(answer, before, self.manner.blank))
        return self.output

    @property
    def asks_for_a_guess(self) -> bool:
        return self._game.waiting and prompt_of(self.answers[-1]) in self._guess_prompts

    @property
    def is_over(self) -> bool:
        """A program may offer another game, so waiting for input does not show that it goes on."""
        if not self._game.waiting:
            return True
        prompt = prompt_of(self.answers[-1])
        if self.asks_for_a_guess and prompt != self._word_prompt:
            return False
        if re.search("guess|letter", prompt) and not re.search("play|word", prompt):
            return False
        starts_anew = bool(prompt) and prompt == self._word_prompt
        if starts_anew and prompt in self._guess_prompts:
            return bool(_ANNOUNCES_END.search(self.output))
        offers = _OFFERS_MORE.search(prompt) and "try again" not in prompt
        asks_yes_or_no = re.search(r"(?i)\by ?(/|or) ?n\b.*\s*\Z", self.output)
        return starts_anew or bool(offers or asks_yes_or_no or _ANNOUNCES_END.search(self.output))

    def check_mask(self) -> None:
        """After a guess that does not end the game."""
        blank, hit = self.manner.blank, self.guessed[-1] in self.word
        if shows(self.output, self.mask, blank):
            return
        others = list(mask_like(self.output, blank, {*self.word, *self.guessed}))
        others = [each for each in others if abs(len(each) - len(self.word)) <= 2]
        wanted = " ".join(self.mask)
        if others:
            self._game.fail(
                f"{self.turn}, the word shows as {' '.join(others[-1])} instead of {wanted}.",
                "Show one place for each letter: every guessed letter wherever it occurs, and a "
                "blank for each of the rest.",
            )
        if hit:
            self._game.give_up(f"{self.turn}, the output does not seem to show {wanted}.")
