"""Seaman: keeps the score while one player guesses another's word."""

MISS_LIMIT = 6

PICTURE = r"""
        /|     _
       / |    ( )
      /  |    _|_
     /   |   / | \
    /    |  /  |  \
   /     |     |
  /      |    / \
 /       |   /   \
/________| _/     \_
______________________
\                    /
"""

# A digit is the miss that draws the character at the same place in PICTURE.
DRAWN_AT_MISS = """
        00     1
       0 0    1 1
      0  0    324
     0   0   3 2 4
    0    0  3  2  4
   0     0     2
  0      0    5 6
 0       0   5   6
0000000000 55     66
0000000000000000000000
0                    0
"""


def draw(misses: int) -> str:
    return "".join(
        " " if miss.isdigit() and int(miss) > misses else character
        for character, miss in zip(PICTURE, DRAWN_AT_MISS, strict=True)
    )


def show(word: str, guesses: set[str], misses: int) -> None:
    print(draw(misses))
    print("Word:", " ".join(letter if letter in guesses else "_" for letter in word))
    print(f"Misses: {misses} of {MISS_LIMIT}")


def play() -> None:
    word = input("Player 1, type the secret word: ").upper()
    print("\n" * 40)  # Scrolls the word out of player 2's sight.
    guesses: set[str] = set()
    misses = 0
    show(word, guesses, misses)
    while misses < MISS_LIMIT:
        guess = input("Player 2, guess a letter: ").upper()
        guesses.add(guess)
        if guess not in word:
            misses += 1
        show(word, guesses, misses)
        if guesses.issuperset(word):
            print("The word is complete. Player 2 wins!")
            return
    print(f"The seaman is fully drawn. Player 1 wins! The word was {word}.")


if __name__ == "__main__":
    play()
