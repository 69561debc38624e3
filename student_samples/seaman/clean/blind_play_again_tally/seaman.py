# Seaman
# Dee Specimen

LIMIT = 7


def ask_word():
    word = input("First player, enter a word: ").strip()
    while not word.isalpha():
        word = input("Letters only. Enter a word: ").strip()
    return word.lower()


def show(word, good, bad):
    row = [c if c in good else "-" for c in word]
    print(" ".join(row) + f"    Misses: {len(bad)}/{LIMIT}")
    if bad:
        print("Not in it: " + ", ".join(bad))


def one_game():
    word = ask_word()
    print("\033[2J\033[H", end="")
    good = set()
    bad = []
    show(word, good, bad)
    while len(bad) < LIMIT:
        letter = input("Second player, enter a letter: ").strip().lower()
        if len(letter) != 1:
            continue
        if letter in good or letter in bad:
            print("That is a repeat, choose a new one.")
            continue
        if letter in word:
            good.add(letter)
        else:
            bad.append(letter)
        show(word, good, bad)
        if good == set(word):
            print("Second player takes the round!")
            return 1
    print(f"First player takes the round with '{word}'.")
    return 0


def main():
    rounds = [0, 0]
    again = "y"
    while again.startswith("y"):
        rounds[one_game()] += 1
        again = input("Play again? (y/n) ").strip().lower()
    print(f"Final tally: {rounds[0]} to {rounds[1]}. Bye!")


if __name__ == "__main__":
    main()
