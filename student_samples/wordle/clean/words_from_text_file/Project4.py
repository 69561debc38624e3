########################################
# Name:       Dee Specimen             #
# Assignment: Project #4               #
# Date:       2024-10-13               #
########################################

import random


# words.txt has one word on each line
def load_words():
    words = []
    word_file = open("words.txt", "r")
    for line in word_file:
        word = line.strip().lower()
        if len(word) == 5:
            words.append(word)
    word_file.close()
    return words


def get_word() -> str:
    all_words = load_words()
    my_word = random.choice(all_words)
    return my_word


def get_guess() -> str:
    typed = input("Your Guess: ")
    return typed.lower()


def print_guess(value: str) -> None:
    spaced = ""
    for letter in value:
        spaced += letter + "  "
    print(spaced.rstrip())


def get_diff(ans: str, guess: str) -> list:
    # everything starts red and gets upgraded
    result = ["r"] * 5
    for i in range(len(ans)):
        if guess[i] in ans:
            result[i] = "y"
        if guess[i] == ans[i]:
            result[i] = "g"
    return result


def print_diff(result: list) -> None:
    line = " ".join(result)
    line = line.replace("g", "🟢")
    line = line.replace("y", "🟡")
    line = line.replace("r", "🔴")
    print(line)


def play_turn(answer: str) -> bool:
    guess = get_guess()
    print_guess(guess)
    result = get_diff(answer, guess)
    print_diff(result)
    return result.count("g") == 5


def play_game() -> None:
    correct_word = get_word()
    turn = 1
    while turn <= 6:
        print(f"\nTURN {turn}:")
        if play_turn(correct_word):
            break
        turn += 1

    if turn > 6:
        print(f"Out of turns, the word was: {correct_word}")
    else:
        print(f"you've won! it took {turn} turns")
