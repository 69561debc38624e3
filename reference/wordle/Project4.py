# Model Answer
# Project #4
# December 25, 2026

import random


def get_word() -> str:
    """Pick the word that the player must guess."""
    # fmt: off
    all_words = [
        "above", "blame", "corny", "dress", "email", "flail", "glass", "horse",
        "igloo", "judge", "kebab", "lilac", "moose", "never", "olive", "prize",
        "query", "react", "shrub", "toxic", "untie", "vigor", "whale", "yield",
        "zesty",
    ]
    # fmt: on
    return random.choice(all_words)


def get_guess() -> str:
    """Ask for a guess, and return it in lower case."""
    guess = input("Your Guess: ")
    return guess.lower()


def print_guess(value: str) -> None:
    """Print the letters on one line, two spaces apart."""
    print("  ".join(value))


def get_diff(answer: str, guess: str) -> list[str]:
    """Mark each letter: 'g' in its place, 'y' elsewhere in the answer, 'r' absent."""
    diff = []
    i = 0
    while i < len(guess):
        if guess[i] == answer[i]:
            diff.append("g")
        elif guess[i] in answer:
            diff.append("y")
        else:
            diff.append("r")
        i = i + 1
    return diff


def print_diff(diff: list[str]) -> None:
    """Print a coloured circle for each mark."""
    circles = []
    for mark in diff:
        if mark == "g":
            circles.append("🟢")
        elif mark == "y":
            circles.append("🟡")
        else:
            circles.append("🔴")
    print(" ".join(circles))


def play_turn(answer: str) -> bool:
    """Play one guess, and say whether it was right."""
    guess = get_guess_extra()
    print_guess(guess)
    print_diff(get_diff(answer, guess))
    return guess == answer


def play_turns(correct_word: str, turns: int) -> int:
    """Play until the word is found (return 1) or the turns run out (return 0)."""
    for turn in range(1, turns + 1):
        print(f"\nTURN {turn}:")
        if play_turn(correct_word):
            print(f"you've won! it took {turn} turns")
            return 1
    print(f"Out of turns, the word was: {correct_word}")
    return 0


def play_game(turns: int = 6) -> int:
    """Play one game. Extra credit 2: the number of turns can be changed."""
    return play_turns(get_word(), turns)


def ask_for_word(prompt: str) -> str:
    """Keep asking until the answer is five letters."""
    word = input(prompt)
    while len(word) != 5 or not word.isalpha():
        print("That is not a word of five letters. Try again.")
        word = input(prompt)
    return word.lower()


def get_guess_extra() -> str:
    """Extra credit 1: as get_guess, but only a valid guess is accepted."""
    return ask_for_word("Your Guess: ")


def play_infinite_game() -> None:
    """Extra credit 3: play until the player presses Ctrl-C."""
    while True:
        play_game()


def play_infinite_game4() -> None:
    """Extra credit 4: as above, with the score between games."""
    games_played = 0
    games_won = 0
    while True:
        games_won = games_won + play_game()
        games_played = games_played + 1
        print(f"Games played: {games_played}, games won: {games_won}")


def play_game_2_player() -> None:
    """Extra credit 5: one player picks the word, and the other guesses it."""
    play_turns(ask_for_word("Player 1, type the secret word: "), 6)


if __name__ == "__main__":
    play_game()
