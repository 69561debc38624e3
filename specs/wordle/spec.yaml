format: 1
title: Project 4, Wordle
submit: Project4.py
markers: [wordle, get_word, getwrd, get_guess, print_guess, get_diff, print_diff, play_turn,
          'Your Guess:', Out of turns, 'Project #4', Project 4]
languages: python

# The handout's emoji did not survive copying. Circles are the usual choice; squares are the game's.
placeholders:
  GREEN: {one of: [🟢, 🟩]}
  YELLOW: {one of: [🟡, 🟨]}
  RED: {one of: [🔴, 🟥]}

# Numbering the turns from 0 is a slip, not a broken game, as long as six are played.
labels: [TURN]

# Findings of the referee's own.
kinds: [short word list]

# get_guess may itself refuse invalid guesses, so required cases type only the starter's words.
# Only 'repeated letters' guesses a letter twice, so that one slip fails one case.
cases:
  get_word picks five lower-case letters:
    call: get_word()
    # One bad word among 25 escapes 400 draws less than once in ten million runs.
    repeat: 400
    referee: picks_words
    with: {starter size: 25}

  get_guess returns the guess:
    call: get_guess()
    transcript: |
      Your Guess: <<horse>>
    returns: horse

  get_guess makes it lower case:
    call: get_guess()
    transcript: |
      Your Guess: <<PriZE>>
    returns: prize
    hint: Return the guess after calling .lower() on it.

  print_guess spaces the letters:
    call: print_guess('hello')
    transcript: |
      h  e  l  l  o
    returns: None

  print_guess keeps the case it is given:
    call: print_guess('Query')
    transcript: |
      Q  u  e  r  y
    returns: None

  get_diff:
    table:
      get_diff('email', 'blame'): [r, y, g, y, y]
      get_diff('horse', 'horse'): [g, g, g, g, g]
      get_diff('judge', 'corny'): [r, r, r, r, r]
      get_diff('react', 'untie'): [r, r, y, r, y]
      get_diff('above', 'olive'): [y, r, r, g, g]
      get_diff('dress', 'prize'): [r, g, r, r, y]
    hint: >-
      The first argument is the answer and the second is the guess. For each letter of the guess:
      'g' if the answer has it in the same place, 'y' if it has it elsewhere, else 'r'.

  # The handout's rule is not the newspaper's: a letter is yellow wherever else the answer has it.
  get_diff with repeated letters:
    call: get_diff('horse', 'moose')
    returns: [r, g, y, g, g]
    mistakes:
      repeated letters are coloured as in the newspaper game: [r, g, r, g, g]
    hint: In this assignment a letter is 'y' whenever the answer has it elsewhere, even twice.

  print_diff shows each colour:
    call: print_diff(['g', 'y', 'r', 'r', 'g'])
    transcript: |
      GREEN YELLOW RED RED GREEN
    returns: None

  print_diff keeps the order:
    call: print_diff(['r', 'g', 'y', 'g', 'y'])
    transcript: |
      RED GREEN YELLOW GREEN YELLOW
    returns: None

  play_turn with a wrong guess:
    call: play_turn('above')
    transcript: |
      Your Guess: <<olive>>
      o  l  i  v  e
      YELLOW RED RED GREEN GREEN
    returns: False

  play_turn with only the first letter wrong:
    call: play_turn('flame')
    transcript: |
      Your Guess: <<blame>>
      b  l  a  m  e
      RED GREEN GREEN GREEN GREEN
    returns: False

  play_turn with only the last letter wrong:
    call: play_turn('shrug')
    transcript: |
      Your Guess: <<shrub>>
      s  h  r  u  b
      GREEN GREEN GREEN GREEN RED
    returns: False

  play_turn with the right letters in the wrong order:
    call: play_turn('trace')
    transcript: |
      Your Guess: <<react>>
      r  e  a  c  t
      YELLOW YELLOW GREEN GREEN YELLOW
    returns: False

  play_turn with the right guess:
    call: play_turn('shrub')
    transcript: |
      Your Guess: <<shrub>>
      s  h  r  u  b
      GREEN GREEN GREEN GREEN GREEN
    returns: True

  play_turn with a guess in capitals:
    call: play_turn('toxic')
    transcript: |
      Your Guess: <<TOXIC>>
      t  o  x  i  c
      GREEN GREEN GREEN GREEN GREEN
    returns: True

  a game won on turn 1:
    call: play_game()
    whole program: true
    given: {get_word: email}
    given once: true
    # "1 turns" is right: the handout gives this very print.
    transcript: |

      TURN 1:
      Your Guess: <<email>>
      e  m  a  i  l
      GREEN GREEN GREEN GREEN GREEN
      you've won! it took 1 turns
    # Extra credit 4 suggests returning the result.
    returns one of: &results [None, 1, 0, True, False]

  a game won on turn 3:
    call: play_game()
    whole program: true
    given: {get_word: prize}
    given once: true
    transcript: |

      TURN 1:
      Your Guess: <<corny>>
      c  o  r  n  y
      RED RED YELLOW RED RED

      TURN 2:
      Your Guess: <<olive>>
      o  l  i  v  e
      RED RED GREEN RED GREEN

      TURN 3:
      Your Guess: <<prize>>
      p  r  i  z  e
      GREEN GREEN GREEN GREEN GREEN
      you've won! it took 3 turns
    returns one of: *results

  a game won on turn 6:
    call: play_game()
    whole program: true
    given: {get_word: horse}
    given once: true
    transcript: |

      TURN 1:
      Your Guess: <<above>>
      a  b  o  v  e
      RED RED YELLOW RED GREEN

      TURN 2:
      Your Guess: <<corny>>
      c  o  r  n  y
      RED GREEN GREEN RED RED

      TURN 3:
      Your Guess: <<zesty>>
      z  e  s  t  y
      RED YELLOW YELLOW RED RED

      TURN 4:
      Your Guess: <<shrub>>
      s  h  r  u  b
      YELLOW YELLOW GREEN RED RED

      TURN 5:
      Your Guess: <<vigor>>
      v  i  g  o  r
      RED RED RED YELLOW YELLOW

      TURN 6:
      Your Guess: <<horse>>
      h  o  r  s  e
      GREEN GREEN GREEN GREEN GREEN
      you've won! it took 6 turns
    returns one of: *results

  a lost game:
    call: play_game()
    whole program: true
    given: {get_word: judge}
    given once: true
    transcript: |

      TURN 1:
      Your Guess: <<blame>>
      b  l  a  m  e
      RED RED RED RED GREEN

      TURN 2:
      Your Guess: <<query>>
      q  u  e  r  y
      RED GREEN YELLOW RED RED

      TURN 3:
      Your Guess: <<toxic>>
      t  o  x  i  c
      RED RED RED RED RED

      TURN 4:
      Your Guess: <<yield>>
      y  i  e  l  d
      RED RED YELLOW RED YELLOW

      TURN 5:
      Your Guess: <<vigor>>
      v  i  g  o  r
      RED RED YELLOW RED RED

      TURN 6:
      Your Guess: <<untie>>
      u  n  t  i  e
      YELLOW RED RED RED GREEN
      Out of turns, the word was: judge
    returns one of: *results

  # The cases above are skipped for a game that never calls get_word. This one plays any game.
  games on whatever word the program picks:
    call: play_game()
    whole program: true
    given: {get_word: react}
    given once: true
    referee: plays_its_own_word

  extra 1, get_guess_extra refuses invalid guesses:
    call: get_guess_extra()
    extra: 1
    # An unfinished attempt is often an empty `while True`, which need not be waited out for long.
    limits: &brief {cpu: 0.5 s}
    referee: extras.refuses_invalid_guesses

  extra 3, a new game follows each one:
    call: play_infinite_game()
    given: {get_word: react}
    extra: 3
    limits: *brief
    referee: extras.plays_on

  extra 4, games are counted:
    call: play_infinite_game4()
    given: {get_word: react}
    extra: 4
    limits: *brief
    referee: extras.counts_games

  extra 5, one player picks the word:
    call: play_game_2_player()
    extra: 5
    limits: *brief
    referee: extras.takes_a_secret_word

# What the referees expect of a game. The prints are the handout's.
messages:
  turn: "\nTURN {turn}:\nYour Guess: "
  won: "you've won! it took {turn} turns"
  lost: 'Out of turns, the word was: {word}'

rules:
  # Only the name is charged; a missing date or project number is a note.
  unsigned:
    header: [name, 'Project #4', date]
    hint: 'Start the file with a comment that gives your name, "Project #4" and the date.'
  # Extra-credit code is not looked at, since an attempt must never cost anything.
  advanced:
    avoid: [class, lambda, decorator, yield, walrus, match, import]
    allow: [random]
  restructured:
    keeps functions: most
  repeated work:
    calls:
      play_turn: [[get_guess, get_guess_extra], print_guess, get_diff, print_diff]
      play_game: [get_word, play_turn]
  shortcut:
    loop in: get_diff
    hint: Follow the handout's flowchart, with a `while` or `for` loop.

# The handout has no code I. To mark out of 10, add `rescale to: 10`.
rubric:
  points: 100
  codes:
    A:
      cost: 10
      means: Your name is missing from the top of the program.
      for: [unsigned]
      always: true
    # B, C and D leave nothing else to charge, so the first that applies stands alone.
    B:
      cost: 100
      means: A syntax error keeps the program from running.
      for: [syntax]
      absorbs: true
    C:
      cost: 100
      means: The program crashes before it finishes.
      for: [crash, hang]
      absorbs: true
    D:
      cost: 100
      means: The program runs, but does not solve the intended problem.
      for: [nothing works]
      absorbs: true
    E:
      cost: 50
      means: The program runs, but does not solve all of the assigned problems.
      for: [missing, wrong value, wrong output, wrong flow, broken rule, function crash,
            function hang]
    # F and G cost half the points on a judgement, so a grader decides. `for` would charge them.
    F:
      cost: 50
      means: The program uses advanced methods that the class has not covered.
      review: [advanced]
    G:
      cost: 50
      means: The program works, but by changing the assignment in a major way.
      review: [restructured]
      supersedes: [E]
    H:
      cost: 10
      means: The solution strays too far from the one described.
      for: [unguarded, extra output, shifted label, repeated work,
            repeated letters are coloured as in the newspaper game]
    J:
      cost: 10
      means: Required code or text is mistyped, or left out in whole or in part.
      for: [wording, omitted output, misnamed]
    K:
      cost: 10
      means: The starter code was changed so that the program does less.
      for: [short word list]
    L:
      cost: 10
      means: A shortcut makes part of the starter code redundant.
      for: [shortcut]
      supersedes: [F]
  most extras: 3
  extras:
    1: {points: 3.33, means: get_guess_extra asks again after an invalid guess.}
    # Its text is missing from the handout, so no case can verify it.
    2: {points: 3.33, means: Awarded by a grader.}
    3: {points: 3.33, means: play_infinite_game starts a new game after each one.}
    4: {points: 3.33, means: play_infinite_game4 counts the games played and won., needs: [3]}
    5: {points: 3.33, means: play_game_2_player lets one player pick the word.}
