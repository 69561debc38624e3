"""One run of the program. We never know the secret: only the interval that its answers allow."""

import re

from graders import Game

from .wording import HIGH, LOW, Wording, letters

_WIN = "win"
_ABORTS = "aborts on bad numbers"


def prompt_of(output: str) -> str:
    return letters(output.rstrip().rpartition("\n")[2])


class Sitting:
    """Types at the program, and states what a correct one would have printed in this very game."""

    def __init__(self, game: Game, limit: int, name: str = "Ada", typed_limit: str = "") -> None:
        self.game, self.limit, self.wording = game, limit, Wording(game.messages)
        self.name = name or game.messages["default name"]
        self.secrets: list[int] = []
        self._check_that_it_asks_for_a_name()
        game.expect(self.wording.welcome)
        self.greeting = game.type(name)
        if re.search(r"(?im)guess my number between \d|^\W*guess\W*\Z", self.greeting):
            game.fail(
                "The game starts without waiting for the upper limit.",
                "Read the whole line as the name, spaces included. Then ask for the limit.",
            )
        shows_name = self.name.lower() in self.greeting.lower()
        if not name and not shows_name and game.memory.get("greets by name"):
            game.fail(f"A blank name does not become {self.name}.", "Test for an empty name.")
        game.expect(self.wording.greeting(self.name), self.name)
        self.heading = self._type_number(typed_limit or str(limit))
        self._guess_prompt = game.memory.setdefault("guess prompt", prompt_of(self.heading))
        if typed_limit and game.waiting and prompt_of(self.heading) != self._guess_prompt:
            game.fail("The program asks for the limit again.", "Use 10 for a limit that won't do.")
        self._begin_game()

    def _check_that_it_asks_for_a_name(self) -> None:
        game = self.game
        said = game.read().lower()
        if game.crashed or (game.waiting and "name" in said and self._mentions_the_game()):
            return
        if not self._mentions_the_game() or not (game.waiting or "guess" in said):
            game.fail(
                "The program does not start a number-guessing game.",
                "Check that this is the right file, and that it calls its main function.",
                kind="nothing works",
            )
        if game.waiting and re.search(
            r"limit|guess|number", prompt_of(said).replace("numguess", "")
        ):
            game.fail("The program does not ask for the player's name.", "Ask for the name first.")

    def _mentions_the_game(self) -> bool:
        text = "\n".join([self.game.read(), *self.game.sources.values()]).lower()
        return "guess" in text and re.search(r"high|low|big|small|numguess", text) is not None

    def _type_number(self, text: str) -> str:
        game = self.game
        output = game.type(text)
        if game.crashed and not text.isdigit() and _ABORTS in game.flags:
            game.excuse()
            game.note(
                "The program aborts on input that is not a number. "
                "The guidelines allow that in this language."
            )
            game.skip("The language's own way of reading a number aborts.")
        return output

    def _begin_game(self) -> None:
        self.low, self.high, self.tries = 1, self.limit, 0
        self.miss: int | None = None
        self.won = False
        self.game.expect(self.wording.start(self.limit))

    def refuse(self, text: str, message: str) -> None:
        """Type something that is no valid guess."""
        output = self._type_number(text)
        meaning = self._meaning(output)
        if meaning in (HIGH, LOW) or (meaning == _WIN and self.game.waiting):
            self.game.fail(
                f"'{text}' is taken as a guess.",
                f"Answer it with '{self.game.messages[message]}', and ask again.",
            )
        self.game.expect(self.wording.answers[message])

    def guess(self, number: int) -> None:
        output = self._try(number)
        if self._meaning(output) is None:
            self._learn_hints(output, number)
        else:
            self._accept(number, self._meaning(output))

    def _try(self, number: int) -> str:
        self.tries += 1
        return self.game.type(str(number))

    def _learn_hints(self, unknown: str, number: int) -> None:
        """Its words are its own, but a miss at either end of the range can mean only one thing."""
        game, is_standard = self.game, True
        for end, hint in ((1, LOW), (self.limit, HIGH)):
            output = self._try(end)
            if meaning := self._meaning(output):
                self._accept(end, meaning)
            else:
                is_standard, game.memory[letters(output)] = False, hint
                self._note_hint(end, hint)
            if self.won:
                return
        if self._meaning(unknown) is None and is_standard:
            game.fail(
                f"The guess {number} got neither a hint nor the end of the game.",
                "End the game when the guess is right, and otherwise say 'high' or 'low'.",
            )
        if self._meaning(unknown) is None:
            game.give_up("The answers to guesses could not be read.")

    def _accept(self, number: int, meaning: str | None) -> None:
        if meaning == _WIN:
            self._accept_win(number)
        elif meaning in (HIGH, LOW):
            self._note_hint(number, meaning)
            self.game.expect(self.wording.answers[meaning])
        else:
            self.game.fail(
                f"The guess {number} is refused, though it is between 1 and {self.limit}.",
                "Accept every whole number from 1 to the limit, both included.",
            )

    def _meaning(self, output: str) -> str | None:
        meaning = self.wording.meaning(output)
        if self.game.waiting and prompt_of(output) == self._guess_prompt:
            return meaning or self.game.memory.get(letters(output))
        says_won = re.search(r"(?i)well done|you guessed|play again|congrat", output)
        return _WIN if says_won or not meaning else meaning

    def _note_hint(self, number: int, hint: str) -> None:
        self.miss = number
        if hint == HIGH:
            self.high = min(self.high, number - 1)
        else:
            self.low = max(self.low, number + 1)
        if self.low > self.high:
            self._contradiction()

    def _accept_win(self, number: int) -> None:
        if not self.low <= number <= self.high:
            self._contradiction()
        self.game.expect(self.wording.win(self.name, self.tries, self.limit), self.name)
        self.won = True
        self.secrets.append(number)

    def _contradiction(self) -> None:
        self.game.fail(
            f"No number from 1 to {self.limit} fits all of the answers in this game.",
            "Check that 'high' and 'low' are the right way round, and that the number is drawn "
            "once, from 1 to the limit.",
        )

    def win(self, tries: int = 0) -> None:
        """Find the number by halving. Once it is certain, repeat a miss to land on `tries`."""
        repeats = len(self.secrets) > 1 and self.secrets[-1] == self.secrets[-2]
        if repeats and tries and not self.tries:
            # A number drawn from the clock stays the same for a while, so it can be aimed at.
            while not self.won and self.tries < tries - 1:
                self.guess(self.secrets[-1] % self.limit + 1)
            if not self.won:
                self.guess(self.secrets[-1])
        while not self.won:
            pads = self.low == self.high and self.tries < tries - 1
            self.guess(self.miss if pads and self.miss else (self.low + self.high) // 2)

    def again(self, answer: str = "y") -> None:
        output = self.game.type(answer)
        if not self.game.waiting:
            self.game.fail(f"The answer '{answer}' ends the program.", "Play again on y and on Y.")
        if prompt_of(output) != self._guess_prompt:
            self.game.fail(
                f"The answer '{answer}' does not lead straight to a new game.",
                "Keep the name and the limit, and go on from 'Guess my number'.",
            )
        self._begin_game()

    def quit(self, answer: str = "N") -> None:
        self.game.type(answer)
        if self.game.waiting and prompt_of(self.game.read()) in (self._guess_prompt, ""):
            self.game.fail(
                f"The answer '{answer}' does not end the program."
                if answer
                else "Enter alone, with no answer, does not end the program.",
                "Read the whole line, and quit on anything but y or Y, even an empty one.",
            )
        self.game.expect(self.wording.goodbye)
        self.game.expect_end()
