# Fay Testperson
# Seaman. My sailor has a hat, so there are seven parts.

# row, column, character
PARTS = [(1, 9, "O"), (2, 9, "|"), (2, 8, "/"), (2, 10, "\\"),
         (3, 8, "/"), (3, 10, "\\"), (0, 9, "^")]
BOAT = ["    /|       ",
        "   / |       ",
        "  /__|       ",
        "     |       ",
        "\\===========/"]


def status(blanks, errors):
    grid = []
    for line in BOAT:
        grid.append(list(line))
    for row, col, mark in PARTS[:errors]:
        grid[row][col] = mark
    for line in grid:
        print("".join(line).rstrip())
    print("So far:", *blanks)
    print("Errors:", errors, "  Chances remaining:", len(PARTS) - errors)


print("Welcome aboard!")
print("Chooser: give one letter at a time, then just press Enter.")
letters = []
entry = input("Letter #1: ").strip()
while entry != "":
    letters.append(entry[0].upper())
    entry = input("Letter #" + str(len(letters) + 1) + ": ").strip()
print("\n" * 40)

blanks = ["_"] * len(letters)
wrong = []
status(blanks, 0)
while blanks != letters and len(wrong) < len(PARTS):
    entry = input("Guesser, which letter? ").strip().upper()
    if entry in letters:
        for k in range(len(letters)):
            if letters[k] == entry:
                blanks[k] = entry
    elif entry not in wrong:
        wrong.append(entry)
    status(blanks, len(wrong))

if blanks == letters:
    print("The guesser is the winner.")
else:
    print("The chooser is the winner. The word: " + "".join(letters))
