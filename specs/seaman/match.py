"""One game of Seaman, played by the dialogue that was found for this program."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from graders import Game

from .answers import WORD_MOVES, answers_in_play, in_capitals, lines_of
from .screen import in_rows, mask_like, mask_of, prompt_of, shows, without_mask

# In no word that we enter, but for the last, which no game on that word gets to.
# No q, x, y or n, which a program may take as a command.
MISSES = "zjkvwbfgpmcdrut"
_MOST_SIDE_QUESTIONS = 6


@dataclass
class Dialogue:
    """How to play one program. What its prompts mean is added as games meet them."""

    opening: tuple[str, ...]
    blank: str
    guess_prompts: set[str]
    # To meet one of these again is to be in a new game.
    word_prompts: set[str]
    # Those, and the prompts before them.
    start_prompts: set[str]
    # By prompt, what gets past a question that is no part of the game.
    side_answers: dict[str, str]
    # The prompts from which no answer leads on, and those at which a game is known to be over.
    dead_ends: set[str] = field(default_factory=set)
    endings: set[str] = field(default_factory=set)


class Match:
    """With `on_trial`, nothing that the engine sees in it is held against the program."""

    def __init__(self, game: Game, dialogue: Dialogue, word: str, on_trial: bool = False) -> None:
        self._game, self.dialogue, self.word, self._on_trial = game, dialogue, word, on_trial
        self.guessed: list[str] = []
        # Each guess's answer, with the mask taken out.
        self.answers: list[str] = []
        # What was printed from the word to the first guess, and whether the word showed as typed.
        self.raw_opening, self.word_shown = "", False
        self.output = ""
        self._typed: list[str] = []
        self._restart()
        for move in dialogue.opening:
            for line in lines_of(move, word):
                if game.waiting:
                    self._type(line)
            if move in WORD_MOVES:
                self.raw_opening, self.word_shown = "", game.echoed
            self.raw_opening += game.read(raw=True)

    @property
    def mask(self) -> str:
        return mask_of(self.word, self.guessed)

    @property
    def turn(self) -> str:
        return f"On turn {len(self.guessed)} (word '{self.word}', guess '{self.guessed[-1]}')"

    @property
    def prompt(self) -> str:
        """The present prompt, less the word, the mask and any list of the guesses."""
        output = in_rows(self._game.read()).lower().replace(self.word, " ")
        output = without_mask(output, self.mask, self.dialogue.blank)
        if letters := "".join(self.guessed):
            output = re.sub(rf"\b(?:[{letters}]*[zj][{letters}]*|{letters})\b", " ", output)
        return prompt_of(output)

    @property
    def asks_for_the_word(self) -> bool:
        return self._waits_at(self.dialogue.word_prompts - self.dialogue.guess_prompts)

    @property
    def is_over(self) -> bool:
        """A program may offer another game, so waiting for input does not show that it goes on."""
        return not self._waits_at(self.dialogue.guess_prompts)

    @property
    def is_surely_over(self) -> bool:
        """If not, it may only be waiting for an answer that we did not think of."""
        ended = not self._game.waiting or self._waits_at(self.dialogue.endings)
        return ended or self.asks_for_the_word

    def guess(self, letter: str) -> str:
        """Guess, get past any side questions, and return all that was printed."""
        before, may_tell = self.mask, bool(self.guessed) and not shows(self.output, self.word)
        self.output = self._guessing(letter)
        while "_" in self.mask and self._is_at_an_unknown_prompt():
            if may_tell and shows(self.output, self.word):
                # To tell the word is to end the game, and that saves the trials.
                self.dialogue.dead_ends.add(self.prompt)
                self.dialogue.endings.add(self.prompt)
            else:
                self._learn()
                self.output += self._past_side_questions()
        answer = without_mask(self.output, self.mask, self.dialogue.blank)
        self.answers.append(without_mask(answer, before, self.dialogue.blank))
        return self.output

    def check_mask(self) -> None:
        """After a guess that does not end the game."""
        blank, hit = self.dialogue.blank, self.guessed[-1] in self.word
        if shows(self.output, self.mask, blank):
            return
        others = list(mask_like(self.output, blank, {*self.word, *self.guessed}))
        others = [each for each in others if abs(len(each) - len(self.word)) <= 2]
        if not hit:
            # After a miss the mask may be left out, and a row of the letters tried look like it.
            others = [each for each in others if re.fullmatch(self.mask.replace("_", "."), each)]
            others = [each for each in others if set(each) & set(self.word)]
        wanted = " ".join(self.mask)
        if others:
            self._game.fail(
                f"{self.turn}, the word shows as {' '.join(others[-1])} instead of {wanted}.",
                "Show one place for each letter: every guessed letter wherever it occurs, and a "
                "blank for each of the rest.",
            )
        if hit:
            self._game.give_up(f"{self.turn}, the output does not seem to show {wanted}.")

    def _restart(self) -> None:
        self._game.restart(same_luck=True)
        if self._on_trial:
            self._game.excuse()

    def _type(self, line: str) -> str:
        self._typed.append(line)
        return in_rows(self._game.type(line))

    def _guessing(self, letter: str) -> str:
        self.guessed.append(letter)
        line = letter.upper() if in_capitals(self.dialogue.opening) else letter
        return self._type(line) + self._past_side_questions()

    def _waits_at(self, prompts: Collection[str]) -> bool:
        return self._game.waiting and self.prompt in prompts

    def _is_at_an_unknown_prompt(self) -> bool:
        dialogue = self.dialogue
        known = {*dialogue.guess_prompts, *dialogue.side_answers, *dialogue.dead_ends}
        return self._game.waiting and self.prompt not in known | dialogue.word_prompts

    def _past_side_questions(self) -> str:
        output = ""
        for _ in range(_MOST_SIDE_QUESTIONS):
            if not self.is_over or not self._waits_at(self.dialogue.side_answers):
                break
            output += "\n" + self._type(self.dialogue.side_answers[self.prompt])
        return output

    def _learn(self) -> None:
        """Find by trial what the present prompt is, and play the game again up to it."""
        prompt, typed = self.prompt, [*self._typed]
        if not self._leads_on(typed, further=1):
            self.dialogue.dead_ends.add(prompt)
        self._replay(typed)

    def _leads_on(self, typed: list[str], further: int) -> bool:
        """Whether a hit can be made to show from the present prompt, to which `typed` leads.

        If it shows at once, the prompt takes guesses. If it shows after some answer, that is a
        side question, as `further` more may be. Otherwise the game is surely over here if an
        answer starts a new one, or if all of them end the program.
        """
        game, dialogue, prompt = self._game, self.dialogue, self.prompt
        candidates = answers_in_play(game, game.read())
        game.excuse()
        if self._takes_a_hit():
            dialogue.guess_prompts.add(prompt)
            return True
        led_to: set[str] = set()
        for answer in candidates:
            self._replay(typed)
            game.excuse()
            # A program that reads word by word takes no notice of an empty line.
            if not game.waiting or not (self._type(answer) or answer) or not game.waiting:
                continue
            is_new = self.prompt not in {prompt, *led_to, *dialogue.start_prompts}
            led_to.add(self.prompt)
            dialogue.side_answers[prompt] = answer
            if is_new and further and self._is_at_an_unknown_prompt():
                if self._leads_on([*typed, answer], further - 1):
                    return True
            elif self.prompt != prompt and self._takes_a_hit():
                return True
            del dialogue.side_answers[prompt]
        if not led_to or led_to & (dialogue.start_prompts | dialogue.endings):
            dialogue.endings.add(prompt)
        return False

    def _takes_a_hit(self) -> bool:
        self._past_side_questions()
        if not self._game.waiting:
            return False
        hit = next(letter for letter in self.word if letter not in self.guessed)
        output, blank = self._guessing(hit), self.dialogue.blank
        masks = mask_like(output, blank, self.word)
        shown = shows(output, self.mask, blank) or any(
            hit in mask and len(mask) >= len(self.word) for mask in masks
        )
        self.guessed.pop()
        return shown

    def _replay(self, typed: list[str]) -> None:
        self._restart()
        self._typed = []
        for line in typed:
            if self._game.waiting:
                self._type(line)
