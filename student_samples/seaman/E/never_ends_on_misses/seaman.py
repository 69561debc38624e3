word = input("Captain, enter the word: ").upper()
print("\n" * 40)
known = ["_" for _ in word]
errors = 0
while "_" in known:  # the errors are never checked here
    print(known)
    print("Errors:", errors)
    letter = input("Sailor, enter a letter: ").upper()
    if letter not in word:
        errors += 1
    for i in range(len(word)):
        if word[i] == letter:
            known[i] = letter
print(known)
print("The sailor wins!")
