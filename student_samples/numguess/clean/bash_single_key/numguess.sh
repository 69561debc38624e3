#!/usr/bin/env bash

# ask PROMPT VARIABLE
ask() {
  printf '%s' "$1"
  read -r "$2" || exit 0
}

verdict() {
  local tries=$1 limit=$2 maximum
  for ((maximum = 1; limit >> maximum; maximum++)); do :; done
  if ((tries == 1)); then echo "You're one lucky bastard!"
  elif ((tries > limit)); then echo 'I find your lack of skill disturbing!'
  elif ((tries < maximum)); then echo 'You are the master of this game!'
  elif ((tries == maximum)); then echo 'You are a machine!'
  elif ((tries * 10 <= maximum * 11)); then echo 'Very good result!'
  else echo 'Try harder, you can do better!'
  fi
}

printf 'Welcome to NumGuess Bash version!\n\n'
ask 'Enter your name: ' name
: "${name:=Player}"
echo
ask "Welcome $name, enter upper limit: " limit
[[ $limit =~ ^[1-9][0-9]{1,17}$ ]] || limit=10

answer=y
while [[ $answer == [yY] ]]; do
  number=$(((RANDOM << 15 | RANDOM) % limit + 1)) tries=0
  printf '\nGuess my number between 1 and %d!\n\n' "$limit"
  while ask 'Guess: ' guess; do
    if [[ ! $guess =~ ^[0-9]{1,18}$ ]]; then
      echo "That's just plain wrong."
    elif ((guess = 10#$guess, guess < 1 || guess > limit)); then
      echo 'Out of range.'
    else
      ((++tries))
      ((guess == number)) && break
      if ((guess > number)); then echo 'Too high!'; else echo 'Too low!'; fi
    fi
  done
  noun=tries
  ((tries == 1)) && noun=try
  printf '\nWell done %s, you guessed my number from %d %s!\n' "$name" "$tries" "$noun"
  verdict "$tries" "$limit"
  read -r -n 1 -p 'Play again [y/N]? ' answer
  [[ -z $answer ]] || echo
done
printf '\nOkay, bye.\n'
