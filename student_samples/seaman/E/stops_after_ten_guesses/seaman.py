word = input("Secret word: ")
found, lives = set(), 6
for turn in range(10):
    letter = input("Guess a letter: ")
    found.add(letter)
    lives -= letter not in word
    print(" ".join(c if c in found else "_" for c in word), " lives:", lives)
    if lives == 0 or set(word) <= found:
        break
print("You win" if set(word) <= found else "You lose")
