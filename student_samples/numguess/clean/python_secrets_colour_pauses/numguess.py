import math
import secrets
import time

BOLD, RED, GREEN, YELLOW = 1, 31, 32, 33


def paint(text, code):
    return f"\033[{code}m{text}\033[0m"


print(paint("Welcome to NumGuess Python version!", BOLD))
time.sleep(0.5)
print()
name = input("Enter your name: ")
if name == "":
    name = "Player"
print()
try:
    limit = int(input(f"Welcome {name}, enter upper limit: "))
except ValueError:
    limit = 10
if limit < 10:
    limit = 10

playing = True
while playing:
    number = secrets.randbelow(limit) + 1
    tries = 0
    print()
    print(f"Guess my number between 1 and {limit}!")
    print()
    while True:
        try:
            guess = int(input(paint("Guess: ", BOLD)))
        except ValueError:
            print(paint("That's just plain wrong.", RED))
            continue
        if guess < 1 or guess > limit:
            print(paint("Out of range.", RED))
            continue
        tries += 1
        time.sleep(0.02)
        if guess == number:
            break
        if guess > number:
            print(paint("Too high!", YELLOW))
        else:
            print(paint("Too low!", YELLOW))

    word = "try" if tries == 1 else "tries"
    print()
    print(f"Well done {paint(name, GREEN)}, you guessed my number from {tries} {word}!")
    time.sleep(0.1)
    maximum = math.floor(math.log2(limit)) + 1
    if tries == 1:
        print("You're one lucky bastard!")
    elif tries > limit:
        print("I find your lack of skill disturbing!")
    elif tries < maximum:
        print("You are the master of this game!")
    elif tries == maximum:
        print("You are a machine!")
    elif tries * 10 <= maximum * 11:
        print("Very good result!")
    else:
        print("Try harder, you can do better!")
    answer = input("Play again [y/N]? ")
    playing = answer.lower() == "y"

print()
print("Okay, bye.")
