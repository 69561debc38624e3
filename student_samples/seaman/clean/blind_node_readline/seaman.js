// Seaman - Kit Sample
const readline = require("readline");
const rl = readline.createInterface({ input: process.stdin });

const ALLOWED = 9;
let stage = "word";
let word = "";
let guesses = [];
let remaining = ALLOWED;

function masked() {
  return word.split("").map((c) => (guesses.includes(c) ? c : "_")).join(" ");
}

function report() {
  console.log(`${masked()}  (misses to spare: ${remaining})`);
}

function takeGuess(letter) {
  if (!/^[a-z]$/.test(letter)) {
    console.log("That's not a letter.");
  } else if (guesses.includes(letter)) {
    console.log("Seen that one already.");
  } else {
    guesses.push(letter);
    if (!word.includes(letter)) remaining--;
  }
  report();
  if (!masked().includes("_")) {
    console.log("Solved! Smooth sailing.");
    stage = "again";
  } else if (remaining === 0) {
    console.log(`You lost. The hidden word was ${word}.`);
    stage = "again";
  }
}

const prompts = {
  word: "Set a word for your opponent: ",
  guess: "Next letter: ",
  again: "Rematch? [y/N] ",
};

process.stdout.write(prompts.word);
rl.on("line", (line) => {
  const text = line.trim().toLowerCase();
  if (stage === "word") {
    if (/^[a-z]+$/.test(text)) {
      word = text;
      guesses = [];
      remaining = ALLOWED;
      console.clear();
      report();
      stage = "guess";
    }
  } else if (stage === "guess") {
    takeGuess(text);
  } else if (text === "y") {
    stage = "word";
  } else {
    console.log("See you!");
    process.exit(0);
  }
  process.stdout.write(prompts[stage]);
});
