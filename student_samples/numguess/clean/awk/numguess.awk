# Each input line answers the last prompt; `state` says which prompt that was.

function ask(prompt, new_state) {
    printf "%s", prompt
    fflush()
    state = new_state
}

function ask_guess(message) {
    ask(message "\nGuess: ", "guess")
}

function new_round() {
    number = int(rand() * limit) + 1
    tries = 0
    ask_guess("\nGuess my number between 1 and " limit "!\n")
}

function verdict(    maximum) {
    for (maximum = 1; 2 ^ maximum <= limit; maximum++)
        continue
    if (tries == 1) return "You're one lucky bastard!"
    if (tries > limit) return "I find your lack of skill disturbing!"
    if (tries < maximum) return "You are the master of this game!"
    if (tries == maximum) return "You are a machine!"
    if (tries * 10 <= maximum * 11) return "Very good result!"
    return "Try harder, you can do better!"
}

BEGIN {
    srand()
    ask("Welcome to NumGuess AWK version!\n\nEnter your name: ", "name")
}

state == "name" {
    name = NF ? $0 : "Player"
    ask("\nWelcome " name ", enter upper limit: ", "limit")
    next
}

state == "limit" {
    limit = (/^ *[0-9]+ *$/ && $1 + 0 >= 10) ? $1 + 0 : 10
    new_round()
    next
}

state == "again" && /^[yY]$/ { new_round(); next }
state == "again"             { print "\nOkay, bye."; exit }

!/^ *[-+]?[0-9]+ *$/         { ask_guess("That's just plain wrong."); next }
                             { guess = $1 + 0 }
guess < 1 || guess > limit   { ask_guess("Out of range."); next }
                             { tries++ }
guess < number               { ask_guess("Too low!"); next }
guess > number               { ask_guess("Too high!"); next }

{
    noun = tries == 1 ? "try" : "tries"
    printf "\nWell done %s, you guessed my number from %d %s!\n", name, tries, noun
    print verdict()
    ask("Play again [y/N]? ", "again")
}
