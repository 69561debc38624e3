"""One game of Seaman, played in the way that this program takes its word."""

import re
from collections.abc import Callable
from typing import NamedTuple

from graders import Game

from .questions import ANOTHER_GAME, THE_END, Setup, answer_in_play, is_yes_or_no, question_in
from .screen import letters_on_their_blanks, mask_like, mask_of, prompt_of, shows, without_mask

_MOST_SIDE_QUESTIONS = 8
_ABOUT_THE_GAME = r"word|letter|guess|phrase|secret|character|try|turn|miss|player|^\W*$"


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
        self.word_shown = False
        # False once something was typed at a question that may have meant something else.
        self.understood = True
        game.restart(same_luck=True)
        self._enter_word()
        self.output = self.opening
        self._guess_prompts = {prompt_of(self.opening)}

    def _enter_word(self) -> None:
        game = self._game
        setup = Setup(self._cased(self.word))
        lines = [*self.word] if self.manner.spelled else [self.word]
        self._word_prompt = prompt_of(self._settled(lambda text: setup.answer(text, len(lines))))
        self.opening = self.raw_opening = ""
        while lines and game.waiting:
            self._type(lines.pop(0))
            self.word_shown |= game.echoed
            self.opening = self._settled(lambda text: setup.answer(text, len(lines)))
        asks_on = not setup.gave_the_length and not re.search("guess", question_in(self.opening))
        if self.manner.spelled and game.waiting and (asks_on or self.asked_for_the_word_again):
            self._type("")
            self.opening = self._settled(lambda text: setup.answer(text, 0))

    @property
    def asked_for_the_word_again(self) -> bool:
        return self._game.waiting and prompt_of(self.opening) in (self._word_prompt, "")

    def _cased(self, text: str) -> str:
        return text.upper() if self.manner.capitals else text

    def _type(self, text: str) -> None:
        self.understood &= re.search(_ABOUT_THE_GAME, question_in(self._game.read())) is not None
        self._game.type(self._cased(text))

    def _settled(self, answer_to: Callable[[str], str | None]) -> str:
        """Get past questions that are no part of the game, and return all that was printed."""
        game = self._game
        output, raw = game.read(), game.read(raw=True)
        for _ in range(_MOST_SIDE_QUESTIONS):
            if not game.waiting or (answer := answer_to(game.read())) is None:
                break
            output += "\n" + game.type(answer)
            raw += game.read(raw=True)
        if not self.guessed:
            self.raw_opening = raw
        return letters_on_their_blanks(output)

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
        self._type(letter)
        self.output = self._settled(answer_in_play)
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
        prompt, question = prompt_of(self.answers[-1]), question_in(self.output)
        announced = re.search(THE_END, self.output.lower()) is not None
        if self.asks_for_a_guess:
            return prompt == self._word_prompt and announced
        if re.search("guess|letter", prompt) and not re.search("play|word", prompt):
            return False
        if announced or re.search(ANOTHER_GAME, question) or prompt == self._word_prompt != "":
            return True
        if is_yes_or_no(question) and "_" in self.mask and len(self.guessed) < 6:
            self._game.give_up(f"{self.turn}, the program asks a question that we cannot answer.")
        return is_yes_or_no(question) or re.search("exit|quit|close", prompt) is not None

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
