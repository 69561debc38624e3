# Survivors that should keep their marks: they behave the same, or the handout allows them.
# The reasons are model-labelled. A mutant is its line in the Python reference, then what that became.
wordle:
  - why: play_game may return None, 0 or 1. Only extra credit 4 uses the result.
    mutants: |
      74: return 0
      76: dropped
      76: return 1

numguess: []

jotto:
  - why: Which of the possible words a player guesses is its own strategy.
    mutants: |
      20: self._guess_picker = random.Random(-1)
      20: self._guess_picker = random.Random(1)
  - why: The handout's Player has a default makeNewSecret, so a player need not write one.
    mutants: |
      26: dropped
  - why: What debug prints is free.
    mutants: |
      39: dropped
      39: print(f"{self._name}X: words still possible: {len(self._candidates)}")

seaman:
  - why: It behaves the same, as the two pictures are of one length.
    mutants: |
      38: for character, miss in zip(PICTURE, DRAWN_AT_MISS, strict=False)
  - why: The handout fixes no wording.
    mutants: |
      44: print("XWord:", " ".join(letter if letter in guesses else "_" for letter in word))
      45: print(f"XMisses: {misses} of {MISS_LIMIT}")
      45: print(f"Misses: {misses} Xof {MISS_LIMIT}")
      49: word = input("XPlayer 1, type the secret word: ").upper()
      55: guess = input("XPlayer 2, guess a letter: ").upper()
      61: print("XThe word is complete. Player 2 wins!")
      63: print(f"XThe seaman is fully drawn. Player 1 wins! The word was {word}.")
      63: print(f"The seaman is fully drawn. Player 1 wins! The word was {word}X.")
  - why: The handout fixes no closing message, and the other ending still has one.
    mutants: |
      61: dropped
      63: dropped
  - why: The handout does not fix the number of misses. The count shown is right for 5 and for 7.
    mutants: |
      3: MISS_LIMIT = 5
      3: MISS_LIMIT = 7
  - why: The drawing is optional, and the count of misses is still shown.
    mutants: |
      36: dropped
      36: return "X".join(
      37: "X " if miss.isdigit() and int(miss) > misses else character
      37: " " if miss.isdigit() and int(miss) <= misses else character
      37: " " if miss.isdigit() and int(miss) >= misses else character
      43: dropped
  - why: The drawing still shows the misses, in place of a count.
    mutants: |
      45: dropped
  - why: The word still scrolls out of sight, as the handout itself prints 33 lines.
    mutants: |
      50: print("X\n" * 40)  # Scrolls the word out of player 2's sight.
      50: print("\n" * 39)  # Scrolls the word out of player 2's sight.
      50: print("\n" * 41)  # Scrolls the word out of player 2's sight.
