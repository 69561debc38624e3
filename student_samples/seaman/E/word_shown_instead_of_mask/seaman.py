word = input("Please enter a word: ")
print("\n" * 40)
hidden = "_" * len(word)
wrong = 0
while hidden != word and wrong < 6:
    print("So far:", word)  # should print hidden
    print("Wrong guesses:", wrong)
    guess = input("Please guess a letter: ")
    hidden = "".join(w if w == guess else h for w, h in zip(word, hidden))
    if guess not in word:
        wrong += 1
print("Hooray, you won!" if hidden == word else "Sorry, you lost.")
