format: 1
title: Seaman
submit: seaman.*
markers: [seaman, guessWd, nLets, theWord, a letter, secret word, misses, sailboat,
          stick figure, hangman, 'letter:', '"_"', "'_'"]

# A program may wait while the players change seats, and is started once for each trial and game.
limits: {wall: 12 s, budget: 5 min}

toolchains:
  kitchen:
    title: Kitchen English
    suffixes: [.eng]
    # A .txt file is taken for it by its commands, so that a faulty program still gets its B.
    recognise: '(?i:^\s*let\s+\w+\s*=[\s\S]*^\s*(?:repeat|input)\b|^\s*input\s+\w+[\s\S]*^\s*next\b)'
    support: kitchen
    build: '{python} -S -m kitchen --check {main}'
    run: '{python} -S -m kitchen {main}'

# The handout fixes no wording, so every case judges behaviour. Output that cannot be read is
# inconclusive: it goes to a grader, not to a penalty.
cases:
  a word is entered and shown as blanks:
    referee: shows_a_mask
    # The misses that a game may allow: six body parts, or more with shoulders, feet and a hat.
    with: {fewest: 5, most: 13}
  hits reveal letters until the word is full:
    referee: is_won
    needs: &readable a word is entered and shown as blanks
  misses reveal nothing and end the game:
    referee: is_lost
    needs: *readable
  hits cost nothing:
    referee: spares_hits
    needs: &lost misses reveal nothing and end the game
  the number of misses is fixed:
    referee: keeps_its_limit
    needs: hits cost nothing
  misses advance a count or a drawing:
    referee: shows_the_score
    needs: hits cost nothing
  a longer word is won with one miss to spare:
    referee: is_won_narrowly
    needs: [hits reveal letters until the word is full, the number of misses is fixed]
  the two endings differ:
    referee: tells_the_endings_apart
    needs: [hits reveal letters until the word is full, *lost]
  # The handout's own counting wins early on a repeated hit, so this gives a note at most.
  a letter is guessed twice:
    referee: meets_a_repeated_hit
    needs: *readable

# The handout gives no penalties. This is our default policy, in the letters of Wordle's handout.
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
      means: The program breaks a rule of the game.
      for: [broken rule, wrong flow]
