import math
import random

print("Welcome to NumGuess Python version!")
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
    number = random.randint(1, limit)
    tries = 0
    print()
    print(f"Guess my number between 1 and {limit}!")
    print()
    while True:
        try:
            guess = int(input("Guess: "))
        except ValueError:
            print("That's just plain wrong.")
            continue
        if guess < 1 or guess > limit:
            print("Out of range.")
            continue
        tries += 1
        if guess == number:
            break
        if guess > number:
            print("Too high!")
        else:
            print("Too low!")

    word = "try" if tries == 1 else "tries"
    print()
    print(f"Well done {name}, you guessed my number from {tries} {word}!")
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
