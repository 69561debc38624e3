// NumGuess asks the player to find a secret number.
package main

import (
	"bufio"
	"fmt"
	"math/bits"
	"math/rand"
	"os"
	"strconv"
	"strings"
	"time"
)

var (
	input = bufio.NewScanner(os.Stdin)
	rng   = rand.New(rand.NewSource(time.Now().UnixNano()))
)

func ask(prompt string) string {
	fmt.Print(prompt)
	if !input.Scan() {
		os.Exit(0)
	}
	return strings.TrimSpace(input.Text())
}

func play(limit int) (tries int) {
	number := rng.Intn(limit) + 1
	fmt.Printf("\nGuess my number between 1 and %d!\n\n", limit)
	for {
		switch guess, err := strconv.Atoi(ask("Guess: ")); {
		case err != nil:
			fmt.Println("That's just plain wrong.")
		case guess < 1 || guess > limit:
			fmt.Println("Out of range.")
		case guess < number:
			tries++
			fmt.Println("Too low!")
		case guess > number:
			tries++
			fmt.Println("Too high!")
		default:
			return tries + 1
		}
	}
}

func verdict(tries, limit int) string {
	switch maximum := bits.Len(uint(limit)); {
	case tries == 1:
		return "You're one lucky bastard!"
	case tries > limit:
		return "I find your lack of skill disturbing!"
	case tries < maximum:
		return "You are the master of this game!"
	case tries == maximum:
		return "You are a machine!"
	case tries*10 <= maximum*11:
		return "Very good result!"
	default:
		return "Try harder, you can do better!"
	}
}

func main() {
	fmt.Print("Welcome to NumGuess Go version!\n\n")
	name := ask("Enter your name: ")
	if name == "" {
		name = "Player"
	}
	limit, err := strconv.Atoi(ask("\nWelcome " + name + ", enter upper limit: "))
	if err != nil || limit < 10 {
		limit = 10
	}
	for again := true; again; again = strings.EqualFold(ask("Play again [y/N]? "), "y") {
		tries, noun := play(limit), "tries"
		if tries == 1 {
			noun = "try"
		}
		fmt.Printf("\nWell done %s, you guessed my number from %d %s!\n", name, tries, noun)
		fmt.Println(verdict(tries, limit))
	}
	fmt.Println("\nOkay, bye.")
}
