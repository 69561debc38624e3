print("1. Play\n2. Rules\n3. Quit")
c=input("Choose: ")
while c!="1":
    if c=="3": quit()
    print("Guess letters!")
    c=input("Choose: ")
word=input("Player 1, enter a word: ").lower()
print("\n"*33)
got=[]
miss=0
MAX=6
def mask():
    return " ".join(c if c in got else "_" for c in word)
while miss<MAX and not all(c in got for c in word):
    print(mask())
    print("Wrong guesses:",miss)
    g=input("Guess a letter: ").lower()
    got.append(g)
    if g in word:
        pass
    else:
        miss+=1
        pass
if miss<MAX:
    print("Player 2 wins!")
else:
    print("Player 1 wins! The word was",word)

