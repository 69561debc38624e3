"""Answers to the questions that a program may ask besides the word and the guesses."""

import re

_NAMES = ("Sam", "Robin", "Alex")
_PAUSE = (
    r"(press|hit) (the )?\W?(enter|return|any key)\b.{0,12}"
    r"\b(to (start|begin|continue|play|clear|hide|go)|when .*ready)|(press|hit) \w+\W*$"
)
_YES_OR_NO = r"\by(es)? ?(/|or) ?no?\b|^\W*(do|are|would|is) .*\?\W*$|\bready\?"
_ASKS_FOR_A_GUESS = r"(guess|pick|try|enter|type)\b.{0,12}\bletter"
ANOTHER_GAME = (
    r"play.{0,12}again|(another|new|one more) (game|word|round)|replay|rematch|^\W*again\W"
)
THE_END = r"\b(wins?|won|lose|lost|congrat\w*|game over|word was)\b"


def question_in(output: str) -> str:
    return output.rstrip().rpartition("\n")[2].lower()


def is_yes_or_no(question: str) -> bool:
    return re.search(_YES_OR_NO, question) is not None


def _say(yes: bool, question: str) -> str:
    answer = "yes" if yes else "no"
    return answer if "yes" in question else answer[0]


def _is_a_pause(question: str) -> bool:
    return bool(re.search(_PAUSE, question)) and not re.search("letter|finish|done", question)


class Setup:
    """The questions before the first guess."""

    def __init__(self, word: str) -> None:
        self._word, self._named = word, 0
        self.gave_the_length = False

    def answer(self, output: str, letters_left: int) -> str | None:
        question = question_in(output)
        if _is_a_pause(question):
            return ""
        if is_yes_or_no(question):
            if re.search(r"(another|more|next) letter", question):
                return _say(letters_left > 0, question)
            return _say(
                not re.search("rule|instruct|help|hint|computer|random|whole", question), question
            )
        # A line that reports a value, such as `Number of misses: 0`, asks nothing.
        if not re.search(r"[?:>)\]]\s*$", question) or re.search(_ASKS_FOR_A_GUESS, question):
            return None
        if re.search(r"how (many|long)|number of|length", question):
            return self._number(question)
        if not letters_left and re.search(r"again|confirm|re-?(type|enter)", question):
            return self._word
        asks_for_play = re.search(r"word|letter|guess", question)
        if re.search(r"^\W*who\b", question) or (
            re.search(r"\bname\b", question) and "word" not in question
        ):
            self._named += 1
            return _NAMES[self._named % len(_NAMES)]
        if re.search(r"hint|category|clue|topic", question) and not (
            letters_left and asks_for_play
        ):
            return "things"
        if (
            re.search(r"level|difficult|easy|choose|choice|select|option", question)
            and not asks_for_play
        ):
            return "1" if re.search(r"(?m)(^|\W)1\W", output) else "easy"
        return None

    def _number(self, question: str) -> str:
        if re.search(r"letters|length|long", question):
            self.gave_the_length = True
            return str(len(self._word))
        return (
            "1" if re.search(r"round|game|time", question) else "2" if "player" in question else "6"
        )


def answer_in_play(output: str) -> str | None:
    """What keeps the game going, without a letter being guessed."""
    question = question_in(output)
    if _is_a_pause(question):
        return ""
    if re.search(ANOTHER_GAME, question) or re.search(THE_END, output.lower()):
        return None
    if is_yes_or_no(question) and re.search(r"word|solve|give up|quit|hint", question):
        return _say(False, question)
    if is_yes_or_no(question) and re.search(r"keep|continue|go on|guess", question):
        return _say(True, question)
    if re.search(r"(last|final).*word.*[?:]\s*$", question) and "letter" not in question:
        return "wrong"
    return None
