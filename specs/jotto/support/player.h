// The class that every Jotto player derives from.
#ifndef JOTTO_SUPPORT_PLAYER_H
#define JOTTO_SUPPORT_PLAYER_H

#include <string>

#include "vector.h"

// Never the whole of std: that would clash with a student's own count, size or data.
using std::string;

// Keep these virtual functions in the handout's order and add none, not even a destructor, so
// that code built against a student's copy of the handout's class has the same layout.
class Player
{
  public:
    virtual string getSecretWord() = 0;
    virtual string getGuess() = 0;
    virtual void makeNewSecret();

    // `word` shares `common` letters with the opponent's secret. An anagram shares all five,
    // so only `isSecret` announces a win.
    virtual void processGuess(const string & word, int common, bool isSecret) = 0;

    virtual void debug() = 0;

    static const int SIZE;         // letters in a word
    static const string ALL_DONE;  // the guess to make when no word fits the answers
};

#endif
