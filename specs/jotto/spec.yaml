format: 1
title: Jotto
submit: [jfactory.cc, jfactory.cpp, jotto.py]
markers: [jotto, jFactory, getSecretWord, processGuess, makeNewSecret, ALL_DONE]
languages: [c++, python]

# A driver plays the student's class for the referee, so the secret never enters its process.
toolchains:
  c++:
    support: support
    driver: support/driver.cc
    # Not optimised: a function that lacks its `return` then runs as it did on a lab machine.
    # The driver is linked last, so that it can start before a student's own test program.
    build: >-
      {cxx} -std=gnu++17 -O0 -w -fpermissive -I. -Isupport -o {program}
      {sources} support/player.cc support/driver.cc
    hello: |
      #include "player.h"
      Player * jFactory(const Vector<string> &, int, const string &) { return 0; }
  python:
    support: support
    driver: support/driver.py

words: words.txt

# A player may think hard about its first guess.
limits: {cpu: 20 s, memory: 512 MB, budget: 10 min}

cases:
  finds the tournament's words:
    referee: plays_the_tournament
    # The weakest legal sample needs 26 guesses at worst.
    with: {games: 100, most guesses: 100}
  finds anagrams and words with repeated letters:
    referee: finds_awkward_words
    with: {most guesses: 100}
    needs: finds the tournament's words
  meets answers that no word fits:
    referee: meets_a_cheater
    needs: finds the tournament's words

rules:
  readme:
    includes: README
    hint: The handout asks for one; it costs nothing.

# The handout gives no penalties. This is our default policy, in the letters of Wordle's handout.
rubric:
  points: 12
  codes:
    B:
      cost: 100%
      means: The player does not build.
      for: [syntax]
      absorbs: true
    C:
      cost: 100%
      means: The player crashes or hangs.
      for: [crash, hang]
      absorbs: true
    D:
      cost: 100%
      means: The player runs, but never finds a word.
      for: [nothing works]
      absorbs: true
    E:
      cost: 50%
      means: The player breaks a rule of the game, or does not find every word.
      for: [broken rule]

# Ties share the better award, and the next place is skipped.
ranking:
  measure: mean_guesses
  best: lowest
  awards: [8, 4, 2]
  uncertainty: standard_error
  show: [total_guesses]
  unranked: [B, C, D, E]
