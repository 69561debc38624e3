# Bo Sample
# Project #4
# 10/12/2026

import random

def get_word()->str:
    all_words = ['above','blame','corny','dress','email','flail','glass','horse','igloo','judge','kebab','lilac','moose','never','olive','prize','query','react','shrub','toxic','untie','vigor','yield','zesty']
    my_word = random.choice(all_words)
    return my_word

def get_guess():
    guess = input("Your Guess: ")
    return guess.lower()

def print_guess(value):
    print("  ".join(value))

def get_diff(ans, guess):
    diff = []
    i = 0
    while i < 5:
        if guess[i] == ans[i]:
            diff.append('g')
        elif guess[i] in ans:
            diff.append('y')
        else:
            diff.append('r')
        i = i + 1
    return diff

def print_diff(diff):
    to_print = ""
    for c in diff:
        if c == 'g':
            to_print += "🟢 "
        elif c == 'y':
            to_print += "🟡 "
        else:
            to_print += "🔴 "
    print(to_print)

def play_turn(answer):
    guess = get_guess()
    print_guess(guess)
    diff = get_diff(answer, guess)
    print_diff(diff)
    return guess[:4]==answer[:4]

def play_game():
    correct_word = get_word()
    turn = 1
    while turn <= 6:
        print(f"\nTURN {turn}:")
        if play_turn(correct_word):
            print(f"you've won! it took {turn} turns")
            return
        turn += 1
    print(f"Out of turns, the word was: {correct_word}")

