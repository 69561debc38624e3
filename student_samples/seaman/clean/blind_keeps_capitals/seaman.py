# Seaman, written by Hana Sample
# Capitals in the word are kept, but a guess matches either case.

BODY = ["head", "spine", "left arm", "right arm", "left leg", "right leg"]


def reveal(word: str, display: str, letter: str) -> str:
    updated = ""
    for real, old in zip(word, display):
        updated += real if real.lower() == letter.lower() else old
    return updated


def play() -> None:
    word = input("Player One, please choose a word: ").strip()
    for _ in range(35):
        print("~")
    display = "-" * len(word)
    mistakes = 0
    print(f"Player Two, here is your puzzle: {display}")
    while True:
        letter = input("What letter would you like? ").strip()
        if len(letter) != 1:
            print("I need exactly one letter.")
            continue
        if letter.lower() in word.lower():
            display = reveal(word, display, letter)
            print("Correct.")
        else:
            print(f"Incorrect. The seaman gets his {BODY[mistakes]}.")
            mistakes += 1
        print(f"[{display}]  {mistakes} of {len(BODY)} mistakes made")
        if display == word:
            print("Well done, Player Two. You beat Player One!")
            return
        if mistakes == len(BODY):
            print(f'Bad luck, Player Two. Player One was thinking of "{word}".')
            return


play()
while input("Type yes for another game, or anything else to stop: ").lower() == "yes":
    play()
print("Thanks for playing.")
