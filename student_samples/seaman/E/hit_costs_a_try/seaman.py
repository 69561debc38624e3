word = input("Word? ").lower()
print("\033[2J\033[H", end="")
mask = "-" * len(word)
tries = 10
while tries > 0 and mask != word:
    print(f"{mask}   ({tries} tries left)")
    guess = input("Letter? ").lower()
    mask = "".join(w if w == guess else m for w, m in zip(word, mask))
    tries -= 1  # also after a hit
if mask == word:
    print("Congratulations, it was", word)
else:
    print("Out of tries, it was", word)
