'use strict';

const readline = require('readline');

const toInteger = (text) => (/^\s*[-+]?\d+\s*$/.test(text) ? Number(text) : null);

function verdict(tries, limit) {
  const maximum = limit.toString(2).length;
  if (tries === 1) return "You're one lucky bastard!";
  if (tries > limit) return 'I find your lack of skill disturbing!';
  if (tries < maximum) return 'You are the master of this game!';
  if (tries === maximum) return 'You are a machine!';
  if (tries * 10 <= maximum * 11) return 'Very good result!';
  return 'Try harder, you can do better!';
}

// Each yield hands out a prompt and gets back the player's line.
function* round(limit) {
  const number = Math.floor(Math.random() * limit) + 1;
  console.log(`\nGuess my number between 1 and ${limit}!\n`);
  for (let tries = 0; ; ) {
    const guess = toInteger(yield 'Guess: ');
    if (guess === null) {
      console.log("That's just plain wrong.");
    } else if (guess < 1 || guess > limit) {
      console.log('Out of range.');
    } else {
      tries += 1;
      if (guess === number) return tries;
      console.log(guess > number ? 'Too high!' : 'Too low!');
    }
  }
}

function* game() {
  console.log('Welcome to NumGuess JavaScript version!\n');
  const name = (yield 'Enter your name: ') || 'Player';
  const limit = Math.max(10, toInteger(yield `\nWelcome ${name}, enter upper limit: `) ?? 10);
  do {
    const tries = yield* round(limit);
    const noun = tries === 1 ? 'try' : 'tries';
    console.log(`\nWell done ${name}, you guessed my number from ${tries} ${noun}!`);
    console.log(verdict(tries, limit));
  } while (/^y$/i.test(yield 'Play again [y/N]? '));
  console.log('\nOkay, bye.');
}

const prompts = game();
const lines = readline.createInterface({ input: process.stdin });

function advance(line) {
  const { value, done } = prompts.next(line);
  if (done) lines.close();
  else process.stdout.write(value);
}

lines.on('line', advance);
advance();
