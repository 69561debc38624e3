# CS 101, Section 2
# Student: Inés María Ejemplo
# Turned in on Monday, October 14, 2024
# This is Project #4 (Wordle). You get six tries to find a hidden word.

import random as rand


# Input: nothing
# Output: the hidden word
def get_word() -> str:
    # the words from class
    all_words: list = ['above', 'blame', 'corny', 'dress', 'email', 'flail', 'glass', 'horse', 'igloo', 'judge', 'kebab', 'lilac', 'moose', 'never', 'olive', 'prize', 'query', 'react', 'shrub', 'toxic', 'untie', 'vigor', 'water', 'yield', 'zesty']
    # draw one of them
    my_word: str = rand.choice(all_words)
    return my_word


# Input: nothing
# Output: what the player typed, without capitals
def get_guess() -> str:
    player_text: str = input("Your Guess: ")
    small_text: str = ""
    # shrink the letters one by one
    for character in player_text:
        small_text = small_text + character.lower()
    return small_text


# Input: a word
# Output: nothing, it only prints
def print_guess(value: str) -> None:
    for index in range(len(value)):
        # the first letter has no gap in front
        if index > 0:
            print("  ", end="")
        print(value[index], end="")
    # finish the line
    print("")


# Input: the hidden word and the player's word
# Output: five color letters
def get_diff(answer_word: str, guessed_word: str) -> list:
    answer_letters: list = list(answer_word)
    feedback: list = []
    index: int = 0
    for character in guessed_word:
        same_spot: bool = character == answer_letters[index]
        somewhere: bool = character in answer_letters
        if same_spot:
            feedback = feedback + ["g"]   # perfect
        elif somewhere:
            feedback = feedback + ["y"]   # needs to move
        else:
            feedback = feedback + ["r"]   # not used
        index = index + 1
    return feedback


# Input: five color letters
# Output: nothing, it only prints
def print_diff(feedback: list) -> None:
    circles: list = feedback.copy()   # so the original is not changed
    for index in range(len(circles)):
        if circles[index] == "g":
            circles[index] = "🟢"
        elif circles[index] == "y":
            circles[index] = "🟡"
        else:
            circles[index] = "🔴"
    print(f"{circles[0]} {circles[1]} {circles[2]} {circles[3]} {circles[4]}")


# Input: the hidden word
# Output: True when the player found it
def play_turn(answer: str) -> bool:
    guessed_word: str = get_guess()
    print_guess(guessed_word)
    feedback: list = get_diff(answer, guessed_word)
    print_diff(feedback)
    return True if guessed_word == answer else False


# Input: nothing
# Output: nothing, it plays the game
def play_game() -> None:
    correct_word: str = get_word()
    winning_turn: int = 0   # stays 0 until they win
    for turn in [1, 2, 3, 4, 5, 6]:
        if winning_turn == 0:
            print()
            print("TURN ", turn, ":", sep="")
            if play_turn(correct_word):
                winning_turn = turn
    # tell them how it went
    if winning_turn == 0:
        print("Out of turns, the word was:", correct_word)
    else:
        print("you've won! it took", winning_turn, "turns")


def main() -> None:
    play_game()


if __name__ == "__main__":
    # main()
    pass
