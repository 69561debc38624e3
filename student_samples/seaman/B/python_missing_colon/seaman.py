word = input("Secret word: ")
print("\n" * 40)
found = ["_"] * len(word)
wrong = 0
while wrong < 6 and "_" in found:
    print(" ".join(found), "  wrong:", wrong)
    letter = input("Letter: ")
    if letter not in word
        wrong += 1
    for i in range(len(word)):
        if word[i] == letter:
            found[i] = letter
print("You lose." if "_" in found else "You win!")
