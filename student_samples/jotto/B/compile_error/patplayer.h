#ifndef _PATPLAYER_H
#define _PATPLAYER_H

#include "player.h"

class PatPlayer : public Player
{
  public:
    PatPlayer(const Vector<string> & dictionary, int numWords, const string & name);
    string getSecretWord();
    string getGuess();
    void makeNewSecret();
    void processGuess(const string & word, int common, bool isSecret);
    void debug();

  private:
    Vector<string> myWords;     // the whole dictionary
    Vector<string> myLeft;      // words that could still be the secret
    int myCount;                // how many of those there are
    string myName;
    string mySecret;
};

#endif
