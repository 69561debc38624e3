word = input("Enter a word: ")
print("\n" * 40)
board = ["_"] * len(word)
strikes = 0
while strikes < 6 and "_" in board:
    print("".join(board))
    print("Strikes:", strikes)
    letter = input("Enter a letter: ")
    if letter in word:
        for i, c in enumerate(word):
            if c == letter:
                board[i] = c
    else:
        strikes += 1
        print("No! That is strike " + strikes)  # text plus a number
print("You are out." if "_" in board else "You solved it!")
