#ifndef _DANAPLAYER_H
#define _DANAPLAYER_H

#include "player.h"

class DanaPlayer : public Player
{
  public:
    DanaPlayer(const Vector<string> & dictionary, int numWords, const string & name);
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
