"""The cases of Seaman. Each judges behaviour, whatever the wording."""

import re
from itertools import pairwise

from graders import Game

from .discovery import FIRST_HIT, WORD, discover
from .match import Match
from .screen import gist, prompt_of, shows, without_letters

_HITS = "elho"
_LONG_WORD, _LONG_HITS = "assassin", "sian"
# In neither word. No q, x, y or n, which a program may take as a command.
_MISSES = "zjkvwbfgpmcdtru"
_VERDICT = re.compile(r"\b(wins?|won|winner|congrat\w*|lose|loses|lost)\b")
_ENDS_ON_THE_WORD = "End the game when every letter is revealed, and not before."
_TELL_WHO_WON = "After the loop, test whether the word is full, and say who won."


def _match(game: Game, word: str = WORD) -> Match:
    return Match(game, game.memory["manner"], word)


def shows_a_mask(game: Game) -> None:
    game.memory["manner"] = discover(game)
    match = _match(game)
    match.guess(FIRST_HIT)
    match.check_mask()
    clears = re.search(r"\x1b(\[[023]?J|c)", match.raw_opening) or match.opening.count("\n") >= 20
    if match.word_shown and not clears:
        game.note("Player 2 can still see the word: clear the screen. That costs nothing.")


def _play_on(game: Game, match: Match, letters: str) -> None:
    """Guesses after each of which the game must go on."""
    for letter in letters:
        match.guess(letter)
        if match.is_over:
            game.fail(f"{match.turn}, the game ends with letters still hidden.", _ENDS_ON_THE_WORD)
        match.check_mask()


def _win(game: Game, match: Match, letters: str) -> None:
    _play_on(game, match, letters[:-1])
    match.guess(letters[-1])
    if match.asks_for_a_guess and not match.is_over:
        game.fail(f"{match.turn}, the word is full, but the game goes on.", _ENDS_ON_THE_WORD)
    if not match.is_over and re.search("guess|letter", prompt_of(match.answers[-1])):
        game.give_up(f"{match.turn}, it is not clear whether the game has ended.")


def is_won(game: Game) -> None:
    match = _match(game)
    _win(game, match, _HITS)
    game.memory["won"] = match


def _lose(game: Game, match: Match, most: int) -> int:
    """Miss until the game ends, and return the number of misses."""
    for misses, letter in enumerate(_MISSES[:most], 1):
        if letter in match.guessed:
            continue
        match.guess(letter)
        if match.is_over:
            return misses
        match.check_mask()
    # Only a hit that still counts proves that the game goes on.
    hit = next(letter for letter in match.word if letter not in match.guessed)
    if not shows(match.guess(hit), match.mask, match.manner.blank):
        game.give_up("It is not clear after how many misses the game ends.")
    return game.fail(
        f"After {most} misses the game still goes on.",
        "End the game when the figure is complete: after 6 misses, or one for each of its parts.",
    )


def is_lost(game: Game, fewest: int, most: int) -> None:
    match = _match(game)
    _play_on(game, match, FIRST_HIT)
    misses = _lose(game, match, most)
    if misses < fewest:
        game.fail(
            f"{match.turn}, the game ends after only {misses} misses.",
            f"Allow 6 misses, or one for each part of the figure: from {fewest} to {most}.",
        )
    game.memory.update(lost=match, limit=misses, most=most)


def spares_hits(game: Game) -> None:
    match = _match(game)
    _play_on(game, match, _HITS[:3])
    if (misses := _lose(game, match, game.memory["most"])) != game.memory["limit"]:
        game.fail(
            f"After 3 hits the game allows {misses} misses, but after 1 hit it allows "
            f"{game.memory['limit']}.",
            "Count a guess against the player only when the word does not have that letter.",
        )
    game.memory["lost after hits"] = match


def keeps_its_limit(game: Game) -> None:
    """On a word of another length, and with a hit among the misses."""
    match = _match(game, _LONG_WORD)
    _play_on(game, match, _LONG_HITS[0] + _MISSES[:2] + _LONG_HITS[1])
    if (misses := _lose(game, match, game.memory["most"])) != game.memory["limit"]:
        game.fail(
            f"This game allows {misses} misses, but one on '{WORD}' allows {game.memory['limit']}.",
            "Allow the same number of misses in every game, and let no hit take one back.",
        )


def _scores(match: Match) -> list[str]:
    """What each miss but the last printed, less the mask and the letters that were guessed."""
    turns = zip(match.guessed[:-1], match.answers, strict=False)
    plain = (
        without_letters(answer, _MISSES + "elh") for guess, answer in turns if guess in _MISSES
    )
    listed = rf"(?i)\b[{_MISSES}elh]*[zj][{_MISSES}elh]*\b"
    return [" ".join(re.sub(listed, " ", text).split()) for text in plain]


def shows_the_score(game: Game) -> None:
    """What changes from miss to miss must not be a mere count of turns."""
    lost, after_hits = game.memory["lost"], game.memory["lost after hits"]
    scores = _scores(lost)
    advances = len(set(scores)) > 1 and scores[2:] != _scores(after_hits)[:-2]
    if not advances and not _lists_the_misses(lost):
        match = _match(game)
        _play_on(game, match, FIRST_HIT + _MISSES[:3])
        game.fail(
            f"{match.turn}, nothing shows that this is the third miss.",
            "After each guess, print the number of misses, or draw the figure so far.",
        )
    drawings = [len(re.findall(r"[/\\|_()O]", score)) for score in scores]
    if sum(later > earlier for earlier, later in pairwise(drawings)) > 1:
        game.note("The drawing grows with each miss, as the handout hopes.")


def _lists_the_misses(match: Match) -> bool:
    """A row of the wrong letters, and of no others, is a tally too."""
    for line in match.answers[3].lower().split("\n"):
        letters = "".join(re.findall(r"\b[a-z]\b|\b[zjke]{3,4}\b", line))
        if set(_MISSES[:3]) <= set(letters) and FIRST_HIT not in letters:
            return True
    return False


def is_won_narrowly(game: Game) -> None:
    """It starts with misses, and its mask has a letter in four places."""
    match = _match(game, _LONG_WORD)
    spare = _MISSES[: game.memory["limit"] - 1]
    for letter in spare:
        match.guess(letter)
        if match.is_over:
            game.fail(
                f"{match.turn}, the game ends, though on '{WORD}' it allows "
                f"{game.memory['limit']} misses.",
                "Allow the same number of misses in every game.",
            )
    _win(game, match, _LONG_HITS)
    game.memory["won narrowly"] = match


def _ending(match: Match, others: list[Match]) -> set[str]:
    """The lines of words that the last answer has and no answer in mid-game does."""
    usual = {gist(line) for m in others for answer in m.answers[:-1] for line in answer.split("\n")}
    last = re.sub(rf"(?i)\b{match.word}\b", " ", without_letters(match.answers[-1], match.guessed))
    lines = (line for line in last.lower().split("\n") if gist(line) and gist(line) not in usual)
    return {" ".join(re.findall(r"[^\W_]+", line)) for line in lines}


def tells_the_endings_apart(game: Game) -> None:
    won, lost = game.memory["won"], game.memory["lost"]
    winning, losing = _ending(won, [won, lost]), _ending(lost, [won, lost])
    says_who_won = {line for line in winning if _VERDICT.search(line)}
    says_who_lost = {line for line in losing if _VERDICT.search(line)}
    if says_who_won and says_who_won <= losing:
        _lose(game, _opened(game), game.memory["most"])
        game.fail("A lost game ends with the message of a won one.", _TELL_WHO_WON)
    if says_who_lost and says_who_lost <= winning:
        _win(game, _match(game), _HITS)
        game.fail("A won game ends with the message of a lost one.", _TELL_WHO_WON)
    if re.search(r"\byou los[et]", " ".join(winning)) and re.search(
        r"\byou w[io]n", " ".join(losing)
    ):
        _win(game, _match(game), _HITS)
        game.give_up("The two endings seem to be the wrong way round.")
    if winning and winning == losing:
        _lose(game, _opened(game), game.memory["most"])
        if shows(won.output, WORD, won.manner.blank) and shows(
            lost.output, lost.mask, won.manner.blank
        ):
            game.give_up("Both endings use the same words; only the mask shows who won.")
        game.fail("A won game and a lost game end in the same way.", _TELL_WHO_WON)
    if narrow := game.memory.get("won narrowly"):
        ending = _ending(narrow, [won, lost, narrow])
        if says_who_lost and says_who_lost <= ending:
            _win(game, _match(game, _LONG_WORD), "".join(narrow.guessed))
            game.fail("A game won with one miss to spare is announced as lost.", _TELL_WHO_WON)


def _opened(game: Game) -> Match:
    match = _match(game)
    match.guess(FIRST_HIT)
    return match


def meets_a_repeated_hit(game: Game) -> None:
    """Any treatment of a repeated guess will do, so not even a crash is charged."""
    match = _opened(game)
    game.excuse()
    for letter in "lll":
        if game.waiting and match.guess(letter) and match.is_over:
            game.note(
                "Guessing the same right letter again ends the game early. That costs nothing."
            )
            return
