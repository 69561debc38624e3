# Ann Example
# Project #4
# 10/14/2026

import random

correct_word = random.choice(['above', 'blame', 'corny', 'dress', 'email', 'horse', 'olive'])
won = False
turn = 0
while turn < 6 and not won:
    turn += 1
    print(f"\nTURN {turn}:")
    guess = input("Your Guess: ").lower()
    print("  ".join(guess))
    for i in range(5):
        if guess[i] == correct_word[i]:
            print("🟢", end=" ")
        elif guess[i] in correct_word:
            print("🟡", end=" ")
        else:
            print("🔴", end=" ")
    print()
    won = guess == correct_word
if won:
    print(f"you've won! it took {turn} turns")
else:
    print(f"Out of turns, the word was: {correct_word}")
