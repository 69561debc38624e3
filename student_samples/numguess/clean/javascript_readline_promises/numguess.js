const { randomInt } = require('node:crypto');
const readline = require('node:readline/promises');

const rl = readline.createInterface({ input: process.stdin, output: process.stdout });

async function askGuess(limit) {
  for (;;) {
    const guess = Number.parseInt(await rl.question('Guess: '), 10);
    if (Number.isNaN(guess)) console.log("That's just plain wrong.");
    else if (guess < 1 || guess > limit) console.log('Out of range.');
    else return guess;
  }
}

function verdict(tries, limit) {
  const maximum = Math.floor(Math.log2(limit)) + 1;
  return [
    [tries === 1, "You're one lucky bastard!"],
    [tries > limit, 'I find your lack of skill disturbing!'],
    [tries < maximum, 'You are the master of this game!'],
    [tries === maximum, 'You are a machine!'],
    [tries * 10 <= maximum * 11, 'Very good result!'],
    [true, 'Try harder, you can do better!'],
  ].find(([applies]) => applies)[1];
}

async function main() {
  console.log('Welcome to NumGuess Node.js version!\n');
  const name = (await rl.question('Enter your name: ')) || 'Player';
  console.log();
  const text = await rl.question(`Welcome ${name}, enter upper limit: `);
  const limit = Math.max(10, Number.parseInt(text, 10) || 10);
  do {
    const number = randomInt(limit) + 1;
    console.log(`\nGuess my number between 1 and ${limit}!\n`);
    let tries = 1;
    for (let guess; (guess = await askGuess(limit)) !== number; tries++) {
      console.log(guess < number ? 'Too low!' : 'Too high!');
    }
    const noun = tries === 1 ? 'try' : 'tries';
    console.log(`\nWell done ${name}, you guessed my number from ${tries} ${noun}!`);
    console.log(verdict(tries, limit));
  } while ((await rl.question('Play again [y/N]? ')).toLowerCase() === 'y');
  console.log('\nOkay, bye.');
}

main().finally(() => rl.close());
