# -*- coding: utf-8 -*-
# Project #4 | Фаина Примерова | 15.10.2024

import random


def play_game(max_turns=6):
    correct_word = get_word()
    turns_used = 0
    solved = False
    while not solved and turns_used < max_turns:
        turns_used += 1
        show_heading(turns_used)
        solved = play_turn(correct_word)
    show_ending(solved, turns_used, correct_word)


def play_turn(answer):
    word = get_guess()
    print_guess(word)
    colours = get_diff(ans=answer, guess=word)
    print_diff(colours)
    return word == answer


def get_word():
    options = ('above', 'blame', 'corny', 'dress', 'email', 'flail', 'glass',
               'horse', 'igloo', 'judge', 'kebab', 'lilac', 'moose', 'never',
               'olive', 'prize', 'query', 'react', 'shrub', 'toxic', 'untie',
               'vigor', 'words', 'yield', 'zesty')
    return options[random.randrange(len(options))]


def get_guess(prompt="Your Guess: "):
    return input(prompt).lower()


def print_guess(value, gap=2):
    print(spread(value, gap))


def get_diff(ans, guess, size=5):
    colours = []
    for place in range(size):
        colours.append(colour_of(ans, guess[place], place))
    return colours


def print_diff(colours, gap=1):
    pictures = []
    for colour in colours:
        pictures.append(picture_of(colour))
    print(spread(pictures, gap))


# ---------- my helpers ----------

def spread(things, gap):
    text = ""
    for thing in things:
        if text != "":
            text += " " * gap
        text += thing
    return text


def colour_of(ans, letter, place):
    if ans[place] == letter:
        return "g"
    if letter in ans:
        return "y"
    return "r"


def picture_of(colour):
    if colour == "g":
        return "\U0001F7E2"  # green circle
    if colour == "y":
        return "\U0001F7E1"  # yellow circle
    return "\U0001F534"      # red circle


def show_heading(turn):
    print(f"\nTURN {turn}:")


def show_ending(solved, turn, correct_word):
    if solved:
        print(f"you've won! it took {turn} turns")
    else:
        print(f"Out of turns, the word was: {correct_word}")
