use std::cmp::Ordering;
use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::io::{self, Write};

fn ask(prompt: &str) -> io::Result<String> {
    print!("{}", prompt);
    io::stdout().flush()?;
    let mut line = String::new();
    match io::stdin().read_line(&mut line)? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(line.trim().to_owned()),
    }
}

/// The standard library has no generator, but every `RandomState` has fresh keys.
fn pick(limit: u64) -> u64 {
    RandomState::new().build_hasher().finish() % limit + 1
}

fn play(limit: u64) -> io::Result<u64> {
    let number = pick(limit);
    let mut tries = 0;
    println!("\nGuess my number between 1 and {}!\n", limit);
    loop {
        match ask("Guess: ")?.parse::<u64>() {
            Err(_) => println!("That's just plain wrong."),
            Ok(guess) if !(1..=limit).contains(&guess) => println!("Out of range."),
            Ok(guess) => {
                tries += 1;
                match guess.cmp(&number) {
                    Ordering::Less => println!("Too low!"),
                    Ordering::Greater => println!("Too high!"),
                    Ordering::Equal => return Ok(tries),
                }
            }
        }
    }
}

fn verdict(tries: u64, limit: u64) -> &'static str {
    let maximum = u64::from(64 - limit.leading_zeros());
    match tries.cmp(&maximum) {
        _ if tries == 1 => "You're one lucky bastard!",
        _ if tries > limit => "I find your lack of skill disturbing!",
        Ordering::Less => "You are the master of this game!",
        Ordering::Equal => "You are a machine!",
        Ordering::Greater if tries * 10 <= maximum * 11 => "Very good result!",
        Ordering::Greater => "Try harder, you can do better!",
    }
}

fn main() -> io::Result<()> {
    println!("Welcome to NumGuess Rust version!\n");
    let typed = ask("Enter your name: ")?;
    let name = if typed.is_empty() { "Player" } else { &typed };
    let limit = ask(&format!("\nWelcome {}, enter upper limit: ", name))?
        .parse::<u64>()
        .map_or(10, |n| n.max(10));
    loop {
        let tries = play(limit)?;
        let noun = if tries == 1 { "try" } else { "tries" };
        println!("\nWell done {}, you guessed my number from {} {}!", name, tries, noun);
        println!("{}", verdict(tries, limit));
        if !ask("Play again [y/N]? ")?.eq_ignore_ascii_case("y") {
            break;
        }
    }
    println!("\nOkay, bye.");
    Ok(())
}
