"""Correct: it takes its number from the clock's last digits."""

import time

MIN_LIMIT = 10


def ask_limit(name: str) -> int:
    """Ask for the upper limit. Anything too small or not a number means MIN_LIMIT."""
    try:
        return max(int(input(f"\nWelcome {name}, enter upper limit: ")), MIN_LIMIT)
    except ValueError:
        return MIN_LIMIT


def ask_guess(limit: int) -> int:
    """Ask until the player gives a number from 1 to limit."""
    while True:
        try:
            guess = int(input("Guess: "))
        except ValueError:
            print("That's just plain wrong.")
        else:
            if 1 <= guess <= limit:
                return guess
            print("Out of range.")


def play_round(limit: int) -> int:
    """Play one round and return the number of tries it took."""
    number = int(time.time() * 1000) % limit + 1
    print(f"\nGuess my number between 1 and {limit}!\n")
    tries = 0
    while True:
        guess = ask_guess(limit)
        tries += 1
        if guess < number:
            print("Too low!")
        elif guess > number:
            print("Too high!")
        else:
            return tries


def closing_message(tries: int, limit: int) -> str:
    """Rate a round against the most tries that a binary search needs."""
    maximum = limit.bit_length()  # floor(log2(limit)) + 1
    if tries == 1:
        return "You're one lucky bastard!"
    if tries > limit:
        return "I find your lack of skill disturbing!"
    if tries < maximum:
        return "You are the master of this game!"
    if tries == maximum:
        return "You are a machine!"
    if tries * 10 <= maximum * 11:  # At most 10% over, without rounding error.
        return "Very good result!"
    return "Try harder, you can do better!"


def main() -> None:
    """Greet the player, then play rounds until they stop."""
    print("Welcome to NumGuess Python version!\n")
    name = input("Enter your name: ") or "Player"
    limit = ask_limit(name)
    while True:
        tries = play_round(limit)
        noun = "try" if tries == 1 else "tries"
        print(f"\nWell done {name}, you guessed my number from {tries} {noun}!")
        print(closing_message(tries, limit))
        if input("Play again [y/N]? ") not in ("y", "Y"):
            break
    print("\nOkay, bye.")


if __name__ == "__main__":
    main()
