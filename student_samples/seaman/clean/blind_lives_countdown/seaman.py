# Bo Sample - Seaman
import os

secret = input("Type the secret word while your friend looks away: ").strip().lower()
os.system("cls" if os.name == "nt" else "clear")

lives = 8
tried = []
board = ["_"] * len(secret)

while lives > 0 and "_" in board:
    print()
    print("Word: " + " ".join(board))
    print(f"You have {lives} {'life' if lives == 1 else 'lives'} left.")
    pick = input("Pick a letter: ").strip().lower()
    if len(pick) != 1 or not pick.isalpha():
        print("One letter only, please.")
    elif pick in tried:
        print(f"You already tried {pick}. That one is free.")
    else:
        tried.append(pick)
        if pick in secret:
            print("Nice one!")
            for i in range(len(secret)):
                if secret[i] == pick:
                    board[i] = pick
        else:
            print(f"Sorry, there is no {pick}.")
            lives -= 1

print()
print("Word: " + " ".join(board))
if lives > 0:
    print("You got it, congratulations!")
else:
    print(f"0 lives left. You lose! It was {secret}.")
