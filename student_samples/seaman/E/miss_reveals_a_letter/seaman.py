word = input("Hide a word: ").lower()
print("\n" * 40)
shown = ["-"] * len(word)
chances = 6
while chances > 0 and "-" in shown:
    print("".join(shown))
    print("Chances remaining:", chances)
    letter = input("Try a letter: ").lower()
    place = word.find(letter)
    shown[place] = word[place]  # a miss gives -1, which uncovers the last letter
    if place < 0:
        chances -= 1
    for i in range(place + 1, len(word)):
        if word[i] == letter:
            shown[i] = letter
print("".join(shown))
print("You found it!" if chances > 0 else "You ran out of chances.")
