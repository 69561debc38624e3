from rules import Round, to_int


def main():
    print("Welcome to NumGuess Python version!\n")
    name = input("Enter your name: ").strip() or "Player"
    limit = max(10, to_int(input(f"\nWelcome {name}, enter upper limit: "), 10))
    while True:
        game = Round(limit)
        print(f"\nGuess my number between 1 and {limit}!\n")
        while complaint := game.complaint(to_int(input("Guess: "))):
            print(complaint)
        print(f"\nWell done {name}, you guessed my number from {game.score()}!")
        print(game.verdict())
        if not input("Play again [y/N]? ").lower().startswith("y"):
            break
    print("\nOkay, bye.")


if __name__ == "__main__":
    main()
