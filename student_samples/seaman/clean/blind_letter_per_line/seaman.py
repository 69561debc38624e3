# Seaman by Ann Example
theWord = ""
guessWd = ""
nLets = 0
print("Player 1, spell your word one letter on each line. An empty line ends it.")
while True:
    letter = input("Letter: ")
    if letter < "A":
        break
    theWord = theWord + letter
    guessWd = guessWd + "_"
    nLets = nLets + 1
for i in range(33):
    print(" ")

nerrs = 0
while True:
    print(guessWd)
    print("Wrong guesses:", nerrs)
    if guessWd == theWord or nerrs == 6:
        break
    letter = input("Player 2, your guess? ")
    nuly = ""
    seen = 0
    for offs in range(nLets):
        if theWord[offs] == letter:
            nuly = nuly + letter
            seen = seen + 1
        else:
            nuly = nuly + guessWd[offs]
    guessWd = nuly
    if seen == 0:
        nerrs = nerrs + 1

if nerrs == 6:
    print("Player 1 wins")
else:
    print("Player 2 wins")
