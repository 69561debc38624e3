# Gus Example
word = list(input("Word: "))
print("\n" * 30)
out = []
for x in word:
    out.append("_")
left = 6
while True:
    print(out)
    print("Tries left =", left)
    if out == word:
        print("You win")
        break
    if left == 0:
        print("You lose")
        break
    g = input("Letter: ")
    if word.count(g) == 0:
        left = left - 1
    for i in range(len(word)):
        if word[i] == g:
            out[i] = g
