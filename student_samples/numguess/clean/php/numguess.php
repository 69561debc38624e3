<?php

declare(strict_types=1);

function ask(string $prompt): string
{
    echo $prompt;
    $line = fgets(STDIN);
    if ($line === false) {
        exit;
    }
    return trim($line);
}

function play(int $limit): int
{
    $number = random_int(1, $limit);
    $tries = 0;
    echo "\nGuess my number between 1 and {$limit}!\n\n";
    do {
        $guess = filter_var(ask('Guess: '), FILTER_VALIDATE_INT);
        if ($guess === false) {
            echo "That's just plain wrong.\n";
        } elseif ($guess < 1 || $guess > $limit) {
            echo "Out of range.\n";
        } else {
            $tries++;
            echo match ($guess <=> $number) {
                -1 => "Too low!\n",
                1 => "Too high!\n",
                0 => "\n",
            };
        }
    } while ($guess !== $number);
    return $tries;
}

function verdict(int $tries, int $limit): string
{
    $maximum = strlen(decbin($limit));
    return match (true) {
        $tries === 1 => "You're one lucky bastard!",
        $tries > $limit => 'I find your lack of skill disturbing!',
        $tries < $maximum => 'You are the master of this game!',
        $tries === $maximum => 'You are a machine!',
        $tries * 10 <= $maximum * 11 => 'Very good result!',
        default => 'Try harder, you can do better!',
    };
}

echo "Welcome to NumGuess PHP version!\n\n";
$name = ask('Enter your name: ');
if ($name === '') {
    $name = 'Player';
}
$limit = filter_var(
    ask("\nWelcome {$name}, enter upper limit: "),
    FILTER_VALIDATE_INT,
    ['options' => ['min_range' => 10, 'default' => 10]],
);

do {
    $tries = play($limit);
    $noun = $tries === 1 ? 'try' : 'tries';
    echo "Well done {$name}, you guessed my number from {$tries} {$noun}!\n";
    echo verdict($tries, $limit), "\n";
} while (strcasecmp(ask('Play again [y/N]? '), 'y') === 0);

echo "\nOkay, bye.\n";
