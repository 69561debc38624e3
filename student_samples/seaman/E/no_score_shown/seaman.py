answer = input("Give me a word: ")
print("\n" * 40)
tried = []
bad = 0  # counted, but never printed or drawn
while True:
    view = "".join(c if c in tried else "_" for c in answer)
    print(view)
    if view == answer:
        print("You win!")
        break
    if bad == 6:
        print("You lose!")
        break
    letter = input("Give me a letter: ")
    tried.append(letter)
    if letter not in answer:
        bad += 1
