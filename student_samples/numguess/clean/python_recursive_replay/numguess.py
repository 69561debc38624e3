from math import log2
from random import random


def get_guess(limit):
    try:
        guess = int(input("Guess: "))
    except ValueError:
        print("That's just plain wrong.")
        return get_guess(limit)
    if guess < 1 or guess > limit:
        print("Out of range.")
        return get_guess(limit)
    return guess


def rate(tries, limit):
    maximum = int(log2(limit)) + 1
    if tries == 1:
        return "You're one lucky bastard!"
    elif tries < maximum:
        return "You are the master of this game!"
    elif tries == maximum:
        return "You are a machine!"
    elif tries <= maximum * 1.1:
        return "Very good result!"
    elif tries <= limit:
        return "Try harder, you can do better!"
    else:
        return "I find your lack of skill disturbing!"


def play(name, limit):
    num = int(random() * limit) + 1
    print("\nGuess my number between 1 and " + str(limit) + "!\n")
    tries = 1
    guess = get_guess(limit)
    while guess != num:
        print("Too high!" if guess > num else "Too low!")
        guess = get_guess(limit)
        tries = tries + 1
    print("\nWell done " + name + ", you guessed my number from", tries, end=" ")
    print("try!" if tries == 1 else "tries!")
    print(rate(tries, limit))
    if input("Play again [y/N]? ").upper() == "Y":
        play(name, limit)
    else:
        print("\nOkay, bye.")


print("Welcome to NumGuess Python version!\n")
player = input("Enter your name: ") or "Player"
text = input("\nWelcome " + player + ", enter upper limit: ")
play(player, int(text) if text.isdecimal() and int(text) > 10 else 10)
