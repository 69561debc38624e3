word = input("Type the word to guess: ").upper()
print("\n" * 40)
blanks = "_" * len(word)
misses = 0
print(blanks)
print("Misses:", misses)
while blanks != word and misses < 6:
    guess = input("Your guess: ").upper()
    blanks = "".join(w if w == guess else b for w, b in zip(word, blanks))
    if guess not in word:
        misses += 1
    print(blanks)
    print("Misses:", misses)
print("You guessed the word. You win!")  # whichever way the loop ended
