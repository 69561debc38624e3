print("Temperature converter")
text = input("Degrees Celsius: ")
try:
    print(f"That is {float(text) * 9 / 5 + 32:.1f} degrees Fahrenheit.")
except ValueError:
    print("Please type a number next time.")
