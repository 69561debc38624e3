"""Finding by trial the answers that lead from a program's start to a hit in the mask.

At a question, each reasonable answer is a branch. The search follows the likeliest for as long as
it leads to new questions, and starts the program again to try another. No question is understood:
one is only known again, by its words. A start is the costly step, so there is a limit on them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

from graders import Game

from . import answers
from .answers import in_capitals, lines_of
from .screen import blank_of, in_rows, mask_of, prompt_of

WORD, FIRST_HIT = "hello", "e"
# The move that guesses FIRST_HIT.
HIT = "{hit}"
# Where a move leads, if not to a prompt. No gist has a bracket.
CRASH, END = "(crash)", "(end)"

# What was refused before may yet have been taken, as a letter or as a guess, and spoil these.
_EXACT_MOVES = (HIT, *answers.WORD_MOVES)
_MOST_STARTS = 80
_MOST_MOVES = 12
_MOST_AFTER_HIT = 2
_MOST_REPEATS = 3
_UNLIKELY, _WORST_RANK = 3, 5


class Trial(NamedTuple):
    """Some moves, and what the program did: its output and its prompt before and after each."""

    moves: tuple[str, ...]
    outputs: tuple[str, ...]
    prompts: tuple[str, ...]
    # The prompts at which the word, or a letter of it, was typed.
    took_the_word: frozenset[str] = frozenset()

    @property
    def opening(self) -> tuple[str, ...]:
        """The moves before the hit."""
        return self.moves[: self.moves.index(HIT)] if HIT in self.moves else self.moves

    @property
    def guess_prompt(self) -> str:
        return self.prompts[len(self.opening)]

    @property
    def after_hit(self) -> str:
        return "\n".join(self.outputs[len(self.opening) + 1 :])

    @property
    def has_word(self) -> bool:
        return any(move in answers.WORD_MOVES for move in self.moves)

    @property
    def waits(self) -> bool:
        return self.prompts[-1] not in (CRASH, END)

    def blank(self, word: str = WORD) -> str | None:
        """The sign for a hidden letter, if the hit has shown in the right mask."""
        return blank_of(self.after_hit, mask_of(word, FIRST_HIT))


def attempt(game: Game, moves: tuple[str, ...], word: str = WORD, on_trial: bool = True) -> Trial:
    """Start again and make these moves, as far as the program goes.

    A wrong answer may well crash a correct program, so nothing in a trial is held against it.
    """
    game.restart(same_luck=True)
    output = in_rows(game.read())
    trial = Trial((), (output,), (_prompt(game, output, word),))
    if on_trial:
        game.excuse()
    for move in moves:
        if trial.waits:
            trial = _extended(game, trial, move, word)
    return trial


def _prompt(game: Game, output: str, word: str) -> str:
    if not game.waiting:
        return CRASH if game.crashed else END
    return prompt_of(output.lower().replace(word, " "))


def _extended(game: Game, trial: Trial, move: str, word: str) -> Trial:
    hit = FIRST_HIT.upper() if in_capitals(trial.moves) else FIRST_HIT
    output, prompt, took = "", trial.prompts[-1], trial.took_the_word
    for line in [hit] if move == HIT else lines_of(move, word):
        if game.waiting:
            took |= {prompt} if move in answers.WORD_MOVES else set()
            output = in_rows(game.type(line))
        prompt = _prompt(game, output, word)
    return Trial((*trial.moves, move), (*trial.outputs, output), (*trial.prompts, prompt), took)


def wastes_no_guess(trial: Trial) -> bool:
    """Whether, after the word, the prompt that took the hit took nothing else."""
    entered = False
    for before, move, prompt in zip(("", *trial.moves), trial.moves, trial.prompts, strict=False):
        # The line that ends a spelled word is typed where a letter could be.
        is_other = move != HIT and before not in answers.SPELLING_MOVES
        if entered and is_other and prompt and prompt == trial.guess_prompt:
            return False
        entered |= move in answers.WORD_MOVES
    return True


class Branch(NamedTuple):
    """A move that is yet to be tried. The least is next: the likeliest, then the furthest on."""

    rank: int
    # The part of the rank that comes from the way here.
    handicap: int
    height: int
    order: int
    parent: Trial
    move: str


class Search:
    """A best-first search through the dialogue, which goes on from a grader's answers, if any."""

    def __init__(self, game: Game) -> None:
        self._game = game
        #: Every trial, in the order that they were made.
        self.trials: list[Trial] = []
        #: For each prompt, where each move led when it was first made there.
        self.leads: dict[str, dict[str, str]] = defaultdict(dict)
        #: A point, with the word's blanks on show, at which every reasonable answer crashes.
        self.dead_end: Trial | None = None
        self._branches: list[Branch] = []
        self._order = count()
        self._visits: Counter[tuple[object, ...]] = Counter()
        self._crashes: Counter[tuple[object, ...]] = Counter()
        self._compared = answers.compared(game)

    @property
    def is_thorough(self) -> bool:
        """Whether every reasonable answer was tried at every question that was met."""
        return not any(
            each.rank < _UNLIKELY if each.handicap == 0 else each.rank <= 1
            for each in self._branches
        )

    def hits(self) -> Iterator[Trial]:
        """Each trial in which the hit shows in the right mask. The caller may restart the game."""
        trial = attempt(self._game, tuple(self._game.answers))
        self._record(trial, handicap=0)
        # The points at which the running program can be taken to stand.
        starts, standing = 1, [trial]
        while self._branches and starts < _MOST_STARTS and not self.dead_end:
            branch = min(self._branches)
            self._branches.remove(branch)
            # A hang takes seconds. The likeliest moves get a second chance after other answers.
            chances = 2 if branch.rank == branch.handicap else 1
            if self._crashes[_step(branch.parent, branch.move)] >= chances:
                continue
            parent = branch.parent
            if parent not in standing or (branch.move in _EXACT_MOVES and parent != standing[0]):
                starts += 1
                parent = attempt(self._game, parent.moves)
            if not parent.waits:
                standing = []
                continue
            trial = _extended(self._game, parent, branch.move, WORD)
            self._record(trial, branch.handicap)
            self._heed(branch, trial)
            # After a refusal, the next answer can be tried with no new start.
            was_refused = trial.prompts[-1] == parent.prompts[-1] != ""
            standing = [trial, branch.parent] if was_refused else [trial]
            if HIT in trial.moves and wastes_no_guess(trial) and trial.blank():
                yield trial
                standing = []

    def _heed(self, branch: Branch, trial: Trial) -> None:
        """Learn from where a move led which of the others at that point are likely."""
        parent, ranks = branch.parent, {}
        if trial.prompts[-1] == CRASH:
            self._crashes[_step(parent, branch.move)] += 1
            if self._always_crashes(parent):
                self.dead_end = parent
        if branch.move != answers.WHOLE:
            return
        if trial.prompts[-1] == CRASH:
            ranks = {answers.LENGTH: 0, answers.NUMBER: 1}
        elif trial.prompts[-1] in ("", parent.prompts[-1]):
            is_a_choice = len(answers.offered(parent.outputs[-1])) > 1
            ranks = {answers.SPELLED: 1 if is_a_choice else 0, answers.NUMBER: 1}
        elif "y" in map(str.lower, answers.offered(trial.outputs[-1])):
            ranks = {answers.SPELLED_WITH_YES: 1}
        self._branches = [
            each._replace(rank=min(each.rank, each.handicap + ranks[each.move]))
            if each.parent == parent and each.move in ranks
            else each
            for each in self._branches
        ]

    def _always_crashes(self, point: Trial) -> bool:
        if not _shows_the_blanks(point) or _choices(point):
            return False
        likely = chain.from_iterable(self._moves(point)[:_UNLIKELY])
        return all(self._crashes[_step(point, move)] for move in likely)

    def _record(self, trial: Trial, handicap: int) -> None:
        """Keep a trial, and add the branches from the point that it has reached.

        A point that was reached before in another way is seldom worth a second look. One that
        this very trial has just passed most often shows that an answer was refused.
        """
        self.trials.append(trial)
        if trial.moves:
            self.leads[trial.prompts[-2]].setdefault(trial.moves[-1], trial.prompts[-1])
        points = [_point(trial, moves) for moves in range(len(trial.moves) + 1)]
        times = points.count(points[-1])
        if self._is_a_leaf(trial) or times > _MOST_REPEATS:
            return
        ranked = self._moves(trial)
        if times > 1 and trial.prompts[-1] and not _is_for_the_second_player(trial):
            # A refusal may say what is wanted.
            told = answers.offered(trial.outputs[-1]) if points[-2] == points[-1] else []
            ranked = [[move for move in told if move not in answers.offered(trial.outputs[-2])]]
        visits = self._visits[points[-1], times]
        # An option that the program offered may matter only later on.
        handicap = max(handicap, min(visits, 1) if _choices(trial) else 2 * visits)
        if times > 1 and not _is_for_the_second_player(trial):
            handicap += 1
        self._visits[points[-1], times] += 1
        if trial.moves[-1:] == ("",) and not trial.outputs[-1]:
            # A program that reads word by word takes no notice of an empty line.
            handicap += 2
        is_near = handicap == 0 and _shows_the_blanks(trial)
        ranks: dict[str, int] = {}
        for rank, moves in enumerate(ranked, handicap):
            for move in moves:
                ranks.setdefault(move, rank)
        self._branches += [
            Branch(
                # Near the goal, every likely answer goes before those of other points.
                rank=0 if is_near and rank < _UNLIKELY else rank,
                handicap=handicap,
                height=-len(trial.moves),
                order=next(self._order),
                parent=trial,
                move=move,
            )
            for move, rank in ranks.items()
            if rank <= _WORST_RANK
        ]

    def _is_a_leaf(self, trial: Trial) -> bool:
        if not trial.waits or len(trial.moves) >= _MOST_MOVES + len(self._game.answers):
            return True
        if HIT not in trial.moves:
            return False
        asks_again = trial.prompts[-1] == trial.guess_prompt != ""
        is_far_past = len(trial.moves) - len(trial.opening) > _MOST_AFTER_HIT
        return asks_again or is_far_past or bool(trial.blank())

    def _moves(self, trial: Trial) -> list[list[str]]:
        """The moves to try next, in ranks from the likeliest down."""
        offered = answers.offered(trial.outputs[-1]) + answers.named(self._game, trial.outputs[-1])
        name = answers.NAMES[len(trial.moves) % len(answers.NAMES)]
        unlikely = [answers.LENGTH, "1", "2", name, *self._compared]
        if HIT in trial.moves:
            # The mask may come only after a pause, or after an offer to guess the whole word.
            return [[""], [], ["n", *offered], ["y", answers.WRONG_WORD]]
        if not trial.has_word:
            return [
                [answers.WHOLE],
                [*offered, answers.SPELLED],
                [answers.NUMBER, answers.LENGTH, name, "", "y", "n", answers.WHOLE_IN_CAPITALS],
                unlikely,
                [answers.SPELLED_IN_CAPITALS],
                [answers.SPELLED_WITH_YES],
            ]
        if trial.moves[-1] in answers.SPELLING_MOVES:
            asks_on = trial.prompts[-1] in ("", trial.prompts[-2])
            return [["", HIT] if asks_on else [HIT, ""], [*offered, "n"], [".", "0"], unlikely]
        # What took the word may have been a question about a name, with the real one to come.
        again = next(move for move in trial.moves if move in answers.WORD_MOVES)
        if again in answers.SPELLING_MOVES:
            again = name
        spelled = [] if again == name else [answers.SPELLED]
        return [[HIT, again], ["", answers.NUMBER, *offered], ["n", "y"], unlikely, spelled]


def _shows_the_blanks(trial: Trial) -> bool:
    """Whether the word seems to have been taken, and no guess yet."""
    blanks = blank_of(trial.outputs[-1], "_" * len(WORD))
    return trial.has_word and HIT not in trial.moves and blanks is not None


def _is_for_the_second_player(trial: Trial) -> bool:
    """Whether the question is the one before, with a 2 in place of its 1."""
    before, now = (output.strip().rpartition("\n")[2] for output in trial.outputs[-2:])
    return before != now and before.replace("1", "2") == now


def _choices(trial: Trial) -> tuple[str, ...]:
    """The moves that took up an option which was offered, and got further by it."""
    steps = zip(trial.moves, trial.outputs, trial.prompts, trial.prompts[1:], strict=False)
    return tuple(
        move
        for move, output, before, after in steps
        if before != after and move in answers.offered(output)
    )


def _step(parent: Trial, move: str) -> tuple[object, ...]:
    return _choices(parent), parent.prompts[-1], move


def _point(trial: Trial, moves: int) -> tuple[object, ...]:
    """What tells apart the points of a dialogue: the prompt, and how the word has been entered."""
    made = trial.moves[:moves]
    ways = frozenset(move for move in made if move in answers.WORD_MOVES)
    hit_at = trial.guess_prompt if HIT in made else None
    return trial.prompts[moves], ways, hit_at
