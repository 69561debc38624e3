name = input("Name: ")
print(f"Hello, {name}!")
1 / 0
