"""Finding a program's dialogue, and proving it before anything is charged.

The search gives answers under which one hit shows. They are proven by a whole game on another
word. If that game goes wrong, our answers may be to blame, so others are tried first.
"""

from collections.abc import Iterator
from itertools import islice

from graders import Game

from . import answers
from .diagnosis import diagnose
from .match import MISSES, Dialogue, Match
from .screen import shows
from .search import FIRST_HIT, HIT, WORD, Search, Trial, attempt, wastes_no_guess

_PROOF_WORD = "insoles"
_PLAIN_ANSWERS = ("n", "y", "1", "2", "")
_MOST_VARIANTS = 32


def discover(game: Game, limits: range) -> Dialogue:
    """The dialogue to play by. `limits` are the numbers of misses that a game may allow."""
    search = Search(game)
    for found in search.hits():
        trial = _tidied(game, found)
        dialogue = _dialogue(trial, trial.blank() or trial.blank(_PROOF_WORD))
        misses = _misses_allowed(game, dialogue, limits)
        if misses is not None:
            return dialogue if misses in limits else _better(game, trial, limits) or dialogue
    trial, blank = diagnose(game, search)
    return _better(game, trial, limits) or _dialogue(trial, blank)


def _dialogue(trial: Trial, blank: str | None) -> Dialogue:
    steps = list(zip(trial.prompts, trial.moves, strict=False))
    words_at = [place for place, move in enumerate(trial.moves) if move in answers.WORD_MOVES]
    return Dialogue(
        opening=trial.opening,
        blank=blank or "_",
        guess_prompts={trial.guess_prompt},
        word_prompts={trial.prompts[place] for place in words_at} - {""},
        start_prompts=set(trial.prompts[: words_at[-1] + 1]) - {""},
        side_answers={
            prompt: move
            for place, (prompt, move) in enumerate(steps)
            if place > words_at[-1]
            and move not in (HIT, answers.LENGTH)
            and (prompt or place > len(trial.opening))
        },
    )


def _tidied(game: Game, trial: Trial) -> Trial:
    """The same dialogue without the search's false steps, as far as it does without them."""
    for place in reversed(range(len(game.answers), len(trial.opening))):
        for plainer in _plainer(trial, place):
            tidier = attempt(game, _with(trial.moves, place, *plainer), _PROOF_WORD)
            if _shows_the_hit(tidier):
                trial = tidier
                break
    return trial


def _plainer(trial: Trial, place: int) -> Iterator[tuple[str, ...]]:
    """What might stand for one move of the opening."""
    move = trial.moves[place]
    is_one_of_several = trial.opening.count(move) > 1
    was_refused = trial.prompts[place + 1] == trial.prompts[place] != ""
    if was_refused and (is_one_of_several or move not in answers.WORD_MOVES):
        yield ()
    if move == answers.LENGTH:
        yield (answers.NUMBER,)
        yield (str(len(WORD)),)
    # The search gives one answer for every name, but players of one name cannot be told apart.
    if is_one_of_several:
        yield (answers.NAMES[place % len(answers.NAMES)],)


def _with(moves: tuple[str, ...], place: int, *others: str) -> tuple[str, ...]:
    return (*moves[:place], *others, *moves[place + 1 :])


def _shows_the_hit(trial: Trial) -> bool:
    return HIT in trial.moves and wastes_no_guess(trial) and bool(trial.blank(_PROOF_WORD))


def _misses_allowed(game: Game, dialogue: Dialogue, limits: range) -> int | None:
    """The misses that end a game on another word: 0 for a crash, None if the hit does not show."""
    match = Match(game, dialogue, _PROOF_WORD, on_trial=True)
    if not game.waiting or not shows(match.guess(FIRST_HIT), match.mask, dialogue.blank):
        return None
    misses = 0
    while not match.is_over and misses < limits.stop:
        match.guess(MISSES[misses])
        misses += 1
    return 0 if game.crashed else misses


def _better(game: Game, trial: Trial, limits: range) -> Dialogue | None:
    """A dialogue with one answer changed under which the game goes well: an easier level, say."""
    for moves in islice(_variants(game, trial), _MOST_VARIANTS):
        variant = attempt(game, moves, _PROOF_WORD)
        if _shows_the_hit(variant):
            dialogue = _dialogue(variant, variant.blank(_PROOF_WORD))
            if _misses_allowed(game, dialogue, limits) in limits:
                return dialogue
    return None


def _variants(game: Game, trial: Trial) -> Iterator[tuple[str, ...]]:
    moves = trial.moves
    # In C, a question that wants a number hands any other answer on to the next question.
    for place in range(len(trial.opening) + 1):
        if moves[place] in (*answers.WORD_MOVES, HIT):
            yield _with(moves, place, answers.NUMBER, moves[place])
    for place, move in enumerate(trial.opening):
        ends_spelling = place > 0 and moves[place - 1] in answers.SPELLING_MOVES
        is_the_word = move in answers.WORD_MOVES and move not in moves[place + 1 :]
        if not is_the_word and not ends_spelling:
            question = trial.outputs[place]
            others = [answers.NUMBER, *answers.offered(question), *answers.named(game, question)]
            others += [*_PLAIN_ANSWERS, *answers.compared(game)]
            yield from (_with(moves, place, each) for each in dict.fromkeys(others) if each != move)
