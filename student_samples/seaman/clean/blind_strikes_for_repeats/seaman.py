#eli dummy
#seaman, saying the same letter twice is a strike
print("SEAMAN")
print("ten strikes and youre out, repeats count too")
w=input("word> ").lower()
for n in range(100):
	print()
print("it has",len(w),"letters")
stars="*"*len(w)
used=""
strikes=0
toGo=len(w)
print(stars)
while toGo>0 and strikes<10:
	g=input("guess> ").lower()[:1]
	if g=="":
		continue
	if g in used:
		strikes+=1
		print("you said that before! strike",strikes)
	elif g not in w:
		strikes+=1
		print("nope! strike",strikes)
	else:
		print("yep")
		for n in range(len(w)):
			if w[n]==g:
				stars=stars[:n]+g+stars[n+1:]
				toGo-=1
	used+=g
	print(stars)
if toGo==0:
	print("guesser wins with",strikes,"strikes")
else:
	print("game over, the answer was",w)
