word = input("Secret: ").lower()
print("\n" * 40)
progress = ["-"] * len(word)
lives = 7
while lives > 0:
    print(" ".join(progress), "| lives:", lives)
    if progress == word:  # a list never equals a string
        break
    guess = input("> ").lower()
    if guess not in word:
        lives -= 1
    for i, letter in enumerate(word):
        if letter == guess:
            progress[i] = letter
print("Victory!" if lives > 0 else "No lives left. Game over.")
