#!/usr/bin/env tclsh

proc ask {prompt} {
    puts -nonewline $prompt
    flush stdout
    if {[gets stdin line] < 0} exit
    string trim $line
}

proc play {limit} {
    set number [expr {int(rand() * $limit) + 1}]
    puts "\nGuess my number between 1 and $limit!\n"
    while 1 {
        set guess [ask "Guess: "]
        if {![string is integer -strict $guess]} {
            puts "That's just plain wrong."
        } elseif {$guess < 1 || $guess > $limit} {
            puts "Out of range."
        } else {
            incr tries
            if {$guess == $number} {return $tries}
            puts [expr {$guess > $number ? "Too high!" : "Too low!"}]
        }
    }
}

proc verdict {tries limit} {
    set maximum [string length [format %b $limit]]
    if {$tries == 1} {return "You're one lucky bastard!"}
    if {$tries > $limit} {return "I find your lack of skill disturbing!"}
    if {$tries < $maximum} {return "You are the master of this game!"}
    if {$tries == $maximum} {return "You are a machine!"}
    if {$tries * 10 <= $maximum * 11} {return "Very good result!"}
    return "Try harder, you can do better!"
}

puts "Welcome to NumGuess Tcl version!\n"
set name [ask "Enter your name: "]
if {$name eq ""} {set name Player}
if {[scan [ask "\nWelcome $name, enter upper limit: "] %d limit] != 1 || $limit < 10} {
    set limit 10
}

while 1 {
    set tries [play $limit]
    set noun [expr {$tries == 1 ? "try" : "tries"}]
    puts "\nWell done $name, you guessed my number from $tries $noun!"
    puts [verdict $tries $limit]
    if {![string equal -nocase [ask {Play again [y/N]? }] y]} break
}
puts "\nOkay, bye."
