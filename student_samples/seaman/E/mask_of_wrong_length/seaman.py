word = input("Which word? ").upper()
print("\n" * 40)
cells = ["_"] * (len(word) + 1)  # one blank too many
missing = set(word)
faults = 0
while missing and faults < 6:
    print("Puzzle:", " ".join(cells))
    print("Faults:", faults, "/ 6")
    letter = input("Which letter? ").upper()
    missing.discard(letter)
    if letter not in word:
        faults += 1
    for i in range(len(word)):
        if word[i] == letter:
            cells[i] = letter
print("Sunk! Better luck next time." if missing else "Solved! Well played.")
