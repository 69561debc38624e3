a=input("Player 1, what is your name? ")
b=input("Player 2, what is your name? ")
word=input(a+", type the secret word: ").lower()
got=[]
miss=0
MAX=6
def mask():
    return " ".join(c if c in got else "_" for c in word)
while miss<MAX and not all(c in got for c in word):
    print(mask())
    print("Wrong guesses:",miss)
    g=input(b+", your letter: ").lower()
    got.append(g)
    if g in word:
        pass
    else:
        miss+=1
        pass
if miss<MAX:
    print(b,"wins!")
else:
    print(a,"wins!")

