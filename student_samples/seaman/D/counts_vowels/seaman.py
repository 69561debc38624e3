# Another exercise, handed in by mistake.
text = input("Type something: ")
vowels = sum(1 for c in text.lower() if c in "aeiou")
print("That has", vowels, "vowels. Goodbye!")
