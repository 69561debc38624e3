LIMIT = 2  # the figure has six parts


def masked(word, letters):
    return " ".join(c if c in letters else "_" for c in word)


word = input("Word for your friend: ").upper()
print("\n" * 40)
letters = set()
mistakes = 0
while mistakes < LIMIT and not set(word) <= letters:
    print(masked(word, letters), "   mistakes:", mistakes)
    letter = input("Next letter: ").upper()
    letters.add(letter)
    if letter not in word:
        mistakes += 1
print(masked(word, letters), "   mistakes:", mistakes)
print("The guesser loses." if mistakes == LIMIT else "The guesser wins.")
