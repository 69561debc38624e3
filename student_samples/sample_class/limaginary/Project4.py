# Lu Imaginary
# Project #4
# 10/14/2024

import random

# TODO 1
def get_word()->str:
    all_words = ['above','blame','corny','dress','email','flail','glass','horse','igloo','judge','kebab','lilac','moose','never','olive','prize','query','react','shrub','toxic','untie','vigor','world','yield','zesty']
    my_word = random.choice(all_words)
    return my_word

# TODO 2
def get_guess()->str:
    guess = input("Your Guess: ")
    guess = guess.lower()
    return guess

# TODO 3
def print_guess(value:str)->None:
    to_print = ""
    i = 0
    while i < len(value):
        to_print = to_print + value[i]
        if i < len(value) - 1:
            to_print = to_print + "  "
        i = i + 1
    print(to_print)

# TODO 4
def get_diff(ans:str, guess:str)->list:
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

# TODO 5
def print_diff(diff:list)->None:
    to_print = ""
    i = 0
    while i < len(diff):
        if diff[i] == 'g':
            to_print = to_print + "🟢 "
        elif diff[i] == 'y':
            to_print = to_print + "🟡 "
        else:
            to_print = to_print + "🔴 "
        i = i + 1
    print(to_print)

# TODO 6
def play_turn(answer:str)->bool:
    guess = get_guess()
    print_guess(guess)
    diff = get_diff(answer, guess)
    print_diff(diff)
    if guess == answer:
        return True
    else:
        return False

# TODO 7
def play_game()->None:
    correct_word = get_word()
    turn = 0
    won = False
    while turn < 6 and won == False:
        turn = turn + 1
        print(f"\nTURN {turn}:")
        won = play_turn(correct_word)
    if won == True:
        print(f"you've won! it took {turn} turns")
    else:
        print(f"Out of turns, the word was: {correct_word}")

#if __name__ == '__main__':
#    random.seed(1)
#    print(get_word())
#    play_game()
