#ifndef _MAXPLAYER_H
#define _MAXPLAYER_H

#include "player.h"

class MaxPlayer : public Player
{
  public:
    MaxPlayer(const Vector<string> & dictionary, int numWords, const string & name);
    ~MaxPlayer();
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
    int * myScores;             // the answers so far, counted by value
};

#endif
