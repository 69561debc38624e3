"""What to make of a program in which no trial showed a hit in the right mask.

A charge needs proof that the fault is the program's and not our answers': either its output
follows the word that we entered, or every reasonable answer fails alike.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NoReturn

from graders import Game

from . import answers
from .screen import blank_beside, blank_of, is_placed_by_the_cursor, mask_like, mask_of, shows
from .search import CRASH, END, FIRST_HIT, HIT, WORD, Search, Trial, attempt, wastes_no_guess

# Words that differ from WORD: without the hit, with it elsewhere, and without WORD's third letter.
_WITHOUT_HIT, _HIT_ELSEWHERE, _WITHOUT_THIRD = "hallo", "holle", "heron"
_LONGER = "harbour"
# A few at a time, as a game may allow few misses. The name has none of them.
_COMMON_LETTERS, _ODD_NAME = ("eaio", "srtn", "lcdp"), "Buzz"
_MOST_SUSPECTS = 6
_TURN = f"On turn 1 (word '{WORD}', guess '{FIRST_HIT}')"
_SHOW_THE_PLACES = "After each guess, show the word with the guessed letters in their places."
_BLANK_IN_SOURCE = r"""["'] ?[_*-] ?["']"""
_GAME_WORDS = r"(?i)guess|miss|wrong|seaman|hangman|lives"


def diagnose(game: Game, search: Search) -> tuple[Trial, str]:
    """A trial whose mask is there but wrong, and its blank, for the cases to judge.

    For any other program this ends the case, with a charge or as inconclusive.
    """
    if search.dead_end:
        _charge(game, (*search.dead_end.moves, HIT), "The program crashed.")
    if not game.answers and (moves := _game_on_its_own_word(game, search)):
        _charge(
            game,
            moves,
            "The program picks the word itself: it never asks a player for one.",
            "Seaman is for two players. Ask the first for the word, and let the second guess.",
        )
    for trial in islice(_suspects(search), _MOST_SUSPECTS):
        # After a wrong answer, such as a length, even a correct program shows a wrong mask.
        is_sure = search.is_thorough or not any(move.isalnum() for move in trial.opening)
        if is_sure and _follows_the_word(game, trial):
            attempt(game, trial.moves)
            if is_placed_by_the_cursor(game.read(raw=True), FIRST_HIT):
                game.give_up("The program draws the word by moving the cursor, which is not read.")
            blank = _wrong_blank(trial)
            if blank and _depends_on(game, trial, _HIT_ELSEWHERE):
                return trial, blank
            _judge_the_hit(game, search, trial)
    return _judge_the_whole(game, search)


def _wrong_blank(trial: Trial) -> str | None:
    return trial.blank() or blank_beside(trial.after_hit, FIRST_HIT, WORD)


def _suspects(search: Search) -> Iterator[Trial]:
    """The trials that may have reached the game: those with a mask first, and the shortest."""
    trials = [each for each in search.trials if HIT in each.moves and wastes_no_guess(each)]
    trials = [each for each in trials if not _gave_the_word_as_a_guess(each)]
    trials = [each for each in trials if each.moves[-1] == HIT or _wrong_blank(each)]
    trials.sort(
        key=lambda each: (not _wrong_blank(each), not _shows_blanks(each, WORD), len(each.moves))
    )
    seen = set()
    for trial in trials:
        ways = tuple(move for move in trial.moves if move in answers.WORD_MOVES)
        if (point := (trial.prompts, ways)) not in seen:
            seen.add(point)
            yield trial


def _gave_the_word_as_a_guess(trial: Trial) -> bool:
    """Whether it may have, which would make even a game on another word seem to follow ours."""
    return _without_ignored_lines(trial, len(trial.opening))[-1] in trial.took_the_word - {""}


def _without_ignored_lines(trial: Trial, moves: int) -> list[str]:
    """The prompts up to a move. A program that reads word by word ignores an empty line."""
    steps = zip(trial.moves[:moves], trial.outputs[1:], trial.prompts[1:], strict=False)
    return [trial.prompts[0], *(prompt for move, output, prompt in steps if move or output)]


def _shows_blanks(trial: Trial, word: str) -> bool:
    """Whether a blank for each letter is shown where the guess is asked for, or just after it."""
    return bool(blank_of("\n".join(trial.outputs[len(trial.opening) :]), "_" * len(word)))


def _reply(trial: Trial, word: str = WORD) -> tuple[str, str]:
    """What the program did from the hit on, but for repeating the word."""
    return re.sub(r"(?i)" + r"\W{0,4}".join(word), " ", trial.after_hit), trial.prompts[-1]


def _follows_the_word(game: Game, trial: Trial) -> bool:
    """Whether the word and the guess went where they were meant to."""
    if _depends_on(game, trial, _WITHOUT_HIT):
        return True
    if trial.prompts[-1] != trial.guess_prompt or not _shows_blanks(trial, WORD):
        return False
    # Blanks that match words of two lengths are a mask, and no part of a drawing.
    longer = attempt(game, trial.moves, _LONGER)
    return _shows_blanks(longer, _LONGER) and not _shows_blanks(trial, _LONGER)


def _depends_on(game: Game, trial: Trial, other: str) -> bool:
    """Whether the reply changes with the word, and not by chance."""
    differs = _reply(trial) != _reply(attempt(game, trial.moves, other), other)
    return differs and _reply(trial) == _reply(attempt(game, trial.moves))


def _charge(
    game: Game, moves: tuple[str, ...], summary: str, hint: str = "", **kind: str
) -> NoReturn:
    """Fail, with these moves as the evidence."""
    attempt(game, moves)
    game.fail(summary, hint, **kind)


def _give_up(game: Game, trial: Trial, reason: str) -> NoReturn:
    attempt(game, trial.moves, on_trial=CRASH in trial.prompts)
    game.give_up(reason)


def _judge_the_hit(game: Game, search: Search, trial: Trial) -> NoReturn:
    """The hit is known to have reached the game."""
    output, moves = trial.after_hit, trial.moves
    if trial.prompts[-1] == CRASH:
        _charge(game, moves, "The program crashed.")
    if trial.waits and shows(output, WORD) and not _shows_blanks(trial, WORD):
        hint = "Show a blank for each letter that has not been guessed."
        _charge(game, moves, f"{_TURN}, the whole word is shown.", hint)
    if any(shows(output, WORD.replace(FIRST_HIT, "_"), blank) for blank in "_-*"):
        _charge(
            game, moves, f"{_TURN}, the guessed letter is the only one hidden.", _SHOW_THE_PLACES
        )
    from_the_left = attempt(game, (*moves, _typed(trial, WORD[0])))
    if blank_of(from_the_left.outputs[-1], mask_of(WORD, WORD[0])):
        _charge(
            game,
            from_the_left.moves,
            f"On the word '{WORD}', '{FIRST_HIT}' is not shown but '{WORD[0]}' is: "
            "letters count only in their order in the word.",
            "Compare each guess with every letter of the word, and not only with the next one.",
        )
    if trial.prompts[-1] == END:
        hint = "End the game when every letter is revealed, and not before."
        _charge(game, moves, f"{_TURN}, the game ends with letters still hidden.", hint)
    if _hides_the_place(game, search, trial):
        _charge(game, moves, f"{_TURN}, nothing shows where that letter is.", _SHOW_THE_PLACES)
    _give_up(game, trial, "No row of blanks could be found in the output.")


def _typed(trial: Trial, letter: str) -> str:
    return letter.upper() if answers.in_capitals(trial.moves) else letter


def _hides_the_place(game: Game, search: Search, trial: Trial) -> bool:
    """In any wording: up to the next guess, a hit reads alike wherever its letter stands."""
    if _reply(trial) != _reply(attempt(game, trial.moves, _HIT_ELSEWHERE), _HIT_ELSEWHERE):
        return False
    if trial.guess_prompt and trial.prompts[-1] == trial.guess_prompt:
        return True
    # The mask may lie behind a pause. There is none if the next line is taken as a guess.
    if any(each.blank() for each in search.trials):
        return False
    second_hit = attempt(game, (*trial.moves, _typed(trial, WORD[2])))
    return _depends_on(game, second_hit, _WITHOUT_THIRD)


def _judge_the_whole(game: Game, search: Search) -> NoReturn:
    """Nothing shows that the program took a word, so only what every answer meets can count."""
    furthest = max(search.trials, key=lambda each: (len(set(each.prompts)), -len(each.moves)))
    if search.is_thorough and not game.answers:
        if crash := _sure_crash(search):
            _charge(game, crash.moves, "The program crashed.")
        if _is_another_program(game, search):
            _charge(
                game,
                furthest.moves,
                "The program does not take a word and then ask for guesses.",
                "Check that this is the right file, and that it calls its main function.",
                kind="nothing works",
            )
    _give_up(
        game,
        furthest,
        "No answers to the program's questions led to a guess that shows in the word. "
        "A grader can give the right ones with --answer, or as `answers` in decisions.yaml.",
    )


def _last_prompts(search: Search) -> list[str]:
    """The prompts from which no answer leads further in than the dialogue had been before."""
    order = list(dict.fromkeys(prompt for each in search.trials for prompt in each.prompts))
    return [
        prompt
        for prompt, leads in search.leads.items()
        if all(
            to in (CRASH, END) or (not move and not to) or order.index(to) <= order.index(prompt)
            for move, to in leads.items()
        )
    ]


def _sure_crash(search: Search) -> Trial | None:
    """A crash that lies on every way through the program, whatever is answered."""
    crashes = [each for each in search.trials if each.prompts[-1] == CRASH]
    if not crashes or not crashes[0].moves:
        return next(iter(crashes), None)
    last = _last_prompts(search)
    for prompt in last:
        leads = search.leads[prompt]
        likeliest = leads.get(answers.WHOLE, leads.get(HIT))
        if likeliest != CRASH or END in leads.values() or answers.NUMBER not in leads:
            return None
    at_last = [each for each in crashes if each.prompts[-2] in last and each.has_word]
    return max(at_last, key=lambda each: (each.moves[-1] == HIT, -len(each.moves)), default=None)


def _game_on_its_own_word(game: Game, search: Search) -> tuple[str, ...] | None:
    """Guesses that show letters of a word that we did not enter, with no way to enter one."""
    loops = (each for each in search.trials if each.prompts.count(each.prompts[-1]) > 1)
    loop = next((each for each in loops if each.waits), None)
    if loop is None:
        return None
    start = min(loop.prompts.index(loop.prompts[-1]), len(loop.moves))
    for prompt, following in zip(loop.prompts[:start], loop.prompts[1:], strict=False):
        leads = {to for move, to in search.leads[prompt].items() if move and move != HIT}
        if leads - {prompt, following, CRASH, END}:
            return None
    opening = tuple(move for move in loop.moves[:start] if move != HIT)
    opening = tuple(_ODD_NAME if move in answers.WORD_MOVES else move for move in opening)
    for guesses in (*_COMMON_LETTERS, *map(str.upper, _COMMON_LETTERS)):
        trial = attempt(game, (*opening, *guesses))
        for place, output in enumerate(trial.outputs[len(opening) + 1 :], len(opening) + 1):
            masks = (mask for blank in "_-*" for mask in mask_like(output, blank, guesses.lower()))
            if any(len(mask) > 3 and "__" in mask for mask in masks):
                return trial.moves[:place]
        if trial.prompts[-1] == CRASH:
            break
    return None


def _is_another_program(game: Game, search: Search) -> bool:
    """Whether it takes no guesses, whatever is answered, and has no mark of trying to."""
    if not search.trials[0].waits:
        return True
    source = "\n".join([*game.sources.values(), search.trials[0].outputs[0]])
    has_blanks = re.search(_BLANK_IN_SOURCE, source) is not None
    shows_blanks = any(blank_of(each.outputs[-1], "_" * len(WORD)) for each in search.trials)
    courses = (_without_ignored_lines(each, len(each.moves)) for each in search.trials)
    if all(len(set(prompts)) == len(prompts) for prompts in courses):
        return shows_blanks or not has_blanks
    return not (has_blanks or shows_blanks or re.search(_GAME_WORDS, source))
