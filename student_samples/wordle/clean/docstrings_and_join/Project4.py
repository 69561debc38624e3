"""
Project #4 - Wordle
Author: Bo Sample
Submitted: October 15, 2024
"""
import random

MAX_TURNS = 6
WORDS = [
    "above", "blame", "corny", "dress", "email", "flail", "glass", "horse",
    "igloo", "judge", "kebab", "lilac", "moose", "never", "olive", "prize",
    "query", "react", "shrub", "toxic", "untie", "vigor", "yield", "zesty",
]
CIRCLES = {"g": "🟢", "y": "🟡", "r": "🔴"}


def get_word() -> str:
    """Choose the secret word."""
    return random.choice(WORDS)


def get_guess() -> str:
    """Read one guess, in lower case."""
    return input("Your Guess: ").lower()


def print_guess(value: str) -> None:
    """Show the guess with its letters spread out."""
    print("  ".join(value))


def get_diff(answer: str, guess: str) -> list[str]:
    """Give each guessed letter a colour code."""
    codes = []
    for position, letter in enumerate(guess):
        if letter == answer[position]:
            codes.append("g")
        elif letter in answer:
            codes.append("y")
        else:
            codes.append("r")
    return codes


def print_diff(codes: list[str]) -> None:
    """Show the colour codes as circles."""
    row = []
    for code in codes:
        row.append(CIRCLES[code])
    print(" ".join(row))


def play_turn(answer: str) -> bool:
    """Take one guess and say whether it was the answer."""
    guess = get_guess()
    print_guess(guess)
    print_diff(get_diff(answer, guess))
    return guess == answer


def play_game() -> None:
    """Run one round from start to finish."""
    correct_word = get_word()
    for turn in range(1, MAX_TURNS + 1):
        print(f"\nTURN {turn}:")
        if play_turn(correct_word):
            print(f"you've won! it took {turn} turns")
            return
    print(f"Out of turns, the word was: {correct_word}")


if __name__ == "__main__":
    play_game()
