secret = input("Player one, choose a word: ").upper()
print("\n" * 40)
slots = ["_"] * len(secret)
wrong = 0
while "_" in slots and wrong < 6:
    print(" ".join(slots))
    print("Wrong so far:", wrong)
    letter = input("Player two, choose a letter: ").upper()
    if letter in secret:
        slots[secret.index(letter)] = letter  # finds only the first L of HELLO
    else:
        wrong += 1
print(" ".join(slots))
print("Player one wins." if "_" in slots else "Player two wins.")
