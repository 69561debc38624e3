#!/usr/bin/env perl
use strict;
use warnings;
use feature 'say';

$| = 1;

sub ask {
    print @_;
    defined(my $line = <STDIN>) or exit;
    return $line =~ s/^\s+|\s+$//gr;
}

sub verdict {
    my ($tries, $limit) = @_;
    my $maximum = length sprintf '%b', $limit;
    return $tries == 1                  ? "You're one lucky bastard!"
         : $tries > $limit              ? 'I find your lack of skill disturbing!'
         : $tries < $maximum            ? 'You are the master of this game!'
         : $tries == $maximum           ? 'You are a machine!'
         : $tries * 10 <= $maximum * 11 ? 'Very good result!'
         :                                'Try harder, you can do better!';
}

say "Welcome to NumGuess Perl version!\n";
my $name = ask 'Enter your name: ';
$name = 'Player' unless length $name;
my $limit = ask "\nWelcome $name, enter upper limit: ";
$limit = $limit =~ /^\d+$/ && $limit >= 10 ? 0 + $limit : 10;

do {
    my ($number, $tries) = (1 + int(rand $limit), 0);
    say "\nGuess my number between 1 and $limit!\n";
    while (1) {
        my $guess = ask 'Guess: ';
        if ($guess !~ /^[-+]?\d+$/)        { say "That's just plain wrong."; next }
        if ($guess < 1 or $guess > $limit) { say 'Out of range.';            next }
        $tries++;
        last if $guess == $number;
        say $guess > $number ? 'Too high!' : 'Too low!';
    }
    say "\nWell done $name, you guessed my number from $tries ", $tries == 1 ? 'try!' : 'tries!';
    say verdict($tries, $limit);
} while (ask('Play again [y/N]? ') =~ /^y/i);

say "\nOkay, bye.";
