format: 1
title: NumGuess
submit: numguess.*
markers: [numguess, Guess my number, enter upper limit, Too high, Too low, just plain wrong,
          'Play again [y/N]', 'Okay, bye']

placeholders:
  # Any text will do, such as "Java terminal" or "C++".
  LANGUAGE: {match: '\S.*'}

# The referee takes all of its wording from here.
messages:
  example: |
    Welcome to NumGuess LANGUAGE version!

    Enter your name: <<PLAYER NAME>>

    Welcome PLAYER NAME, enter upper limit: <<10>>

    Guess my number between 1 and 10!

    Guess: <<5>>
    Too high!
    Guess: <<3>>
    Too low!
    Guess: <<4>>

    Well done PLAYER NAME, you guessed my number from 3 tries!
    CUSTOM MESSAGE
    Play again [y/N]? <<N>>

    Okay, bye.
  default name: Player
  one try: 1 try
  not a number: That's just plain wrong.
  out of range: Out of range.
  one guess: You're one lucky bastard!
  under the maximum: You are the master of this game!
  the maximum: You are a machine!
  a little over: Very good result!
  far over: Try harder, you can do better!
  over the limit: I find your lack of skill disturbing!

# Implementations that follow the guidelines disagree on limits such as 12abc, 25.5 or 020, on
# guesses such as 3.5, -1 or an empty line, and on "yes" at the last prompt. None of them is typed.
cases:
  one game:
    referee: plays_one_game
  y and Y play again:
    referee: replays
    needs: one game
  a name with spaces:
    referee: greets
    # Short, since the guidelines set no length that a C array must hold.
    with: {typed: Ann B Lee}
    needs: one game
  a blank name:
    referee: greets
    with: {typed: ''}
    needs: one game
  a limit under 10:
    referee: takes_limits
    with: {typed: ['3', '9'], limit: 10}
    needs: one game
  a limit that is not a number:
    referee: takes_limits
    with: {typed: [abc], limit: 10}
    needs: one game
  a limit over 10:
    referee: takes_limits
    with: {typed: ['11'], limit: 11}
    needs: one game
  a guess that is not a number:
    referee: refuses
    with: {guesses: [abc], message: not a number}
    hint: &refused Refuse such a guess with its own message, and do not count it as a try.
    needs: one game
  a guess out of range:
    referee: refuses
    with: {guesses: ['0', '51'], message: out of range}
    hint: *refused
    needs: one game
  anything but y quits:
    referee: quits
    with: {answers: [N, '', n, x]}
    needs: one game
  each game has a new number:
    referee: draws_anew
    needs: y and Y play again

  # The maximum is floor(log2(limit)) + 1. Each list holds both sides of a boundary.
  closing messages at limit 10:
    referee: closes
    with: {limit: 10, tries: [1, 2, 3, 4, 5, 10, 11]}
    hint: At limit 10 the maximum is 4 tries, and ten tries are not yet more than the limit.
    needs: y and Y play again
  closing messages at a power of two:
    referee: closes
    with: {limit: 16, tries: [4, 5, 6]}
    hint: At limit 16 the maximum is 5 tries. Round the logarithm down, then add one.
    needs: y and Y play again
  closing messages at limit 1000:
    referee: closes
    # Under limit 512 no count is "very good".
    with: {limit: 1000, tries: [9, 10, 11, 12]}
    hint: At limit 1000 the maximum is 10 tries, so 11 is exactly 10% over.
    needs: y and Y play again

  the number can be 1 or the limit, and nothing beyond:
    referee: covers_the_range
    needs: each game has a new number
  the number follows the limit:
    referee: follows_the_limit
    needs: each game has a new number

rules:
  # The guidelines say "usually", so this is only a note.
  variable names:
    mentions: [limit, num or number, guess, tries]
    hint: The guidelines suggest it; it costs nothing.

# The guidelines give no penalties. This is our default policy, in the letters of Wordle's handout.
rubric:
  points: 100
  codes:
    B:
      cost: 100%
      means: The program does not compile.
      for: [syntax]
      absorbs: true
    C:
      cost: 100%
      means: The program crashes or hangs.
      for: [crash, hang]
      absorbs: true
    D:
      cost: 100%
      means: The program runs, but it is not this game.
      for: [nothing works]
      absorbs: true
    E:
      cost: 50%
      means: The program breaks a rule of the guidelines.
      for: [wrong output, wrong flow, broken rule]
    H:
      cost: 10%
      means: The program prints more than the guidelines show.
      for: [extra output]
    J:
      cost: 10%
      means: The output is not exactly as the guidelines show it.
      for: [wording, omitted output]
