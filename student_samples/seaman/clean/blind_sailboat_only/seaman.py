"""Seaman with a picture instead of numbers. Cy Placeholder"""


def draw(misses):
    hair = head = neck = chest = waist = hips = shins = ""
    if misses >= 1:
        hair = "  _"
        head = " ( )"
    if misses >= 2:
        neck = "  |"
        chest = "  |"
        waist = "  |"
    if misses >= 3:
        neck = " _|"
        chest = "/ |"
    if misses >= 4:
        neck = " _|_"
        chest = "/ | \\"
    if misses >= 5:
        hips = " /"
        shins = "/"
    if misses >= 6:
        hips = " / \\"
        shins = "/   \\"
    print("       /|   " + hair)
    print("      / |   " + head)
    print("     /  |   " + neck)
    print("    /   |   " + chest)
    print("   /    |   " + waist)
    print("  /_____|   " + hips)
    print("        |   " + shins)
    print(" ___________________")
    print(" \\_________________/")


def hide(word, letters):
    shown = ""
    for c in word:
        if c in letters:
            shown += c
        else:
            shown += "-"
    return shown


word = input("Captain, what is the word? ").upper()
print("\n" * 50)
letters = []
misses = 0
draw(misses)
print(hide(word, letters))
while misses < 6 and hide(word, letters) != word:
    call = input("Sailor, call a letter: ").upper()
    letters.append(call)
    if call not in word:
        misses += 1
    draw(misses)
    print(hide(word, letters))

if misses == 6:
    print("The seaman is all aboard, so the captain wins.")
else:
    print("The sailor spelled it and wins!")
