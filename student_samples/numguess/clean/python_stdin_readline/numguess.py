import random
import re
import sys

out = sys.stdout.write


def ask(prompt):
    out(prompt)
    sys.stdout.flush()
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    return line.strip()


def ask_number(prompt):
    text = ask(prompt)
    return int(text) if re.fullmatch(r"-?\d+", text) else None


out("Welcome to NumGuess Python 3 version!\n\n")
name = ask("Enter your name: ") or "Player"
limit = max(10, ask_number("\nWelcome %s, enter upper limit: " % name) or 10)
best = len(format(limit, "b"))
again = "y"
while again in ("y", "Y"):
    num, guess, tries = random.randrange(limit) + 1, None, 0
    out("\nGuess my number between 1 and %d!\n\n" % limit)
    while guess != num:
        guess = ask_number("Guess: ")
        if guess is None:
            out("That's just plain wrong.\n")
        elif not 0 < guess <= limit:
            out("Out of range.\n")
        else:
            tries += 1
            out("Too low!\n" if guess < num else "Too high!\n" if guess > num else "\n")
    ending = "y" if tries == 1 else "ies"
    out("Well done %s, you guessed my number from %d tr%s!\n" % (name, tries, ending))
    for most, message in [
        (1, "You're one lucky bastard!"),
        (best - 1, "You are the master of this game!"),
        (best, "You are a machine!"),
        (best + best // 10, "Very good result!"),
        (limit, "Try harder, you can do better!"),
        (tries, "I find your lack of skill disturbing!"),
    ]:
        if tries <= most:
            out(message + "\n")
            break
    again = ask("Play again [y/N]? ")
out("\nOkay, bye.\n")
