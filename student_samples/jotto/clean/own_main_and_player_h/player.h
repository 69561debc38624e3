#ifndef _PLAYER_H
#define _PLAYER_H

#include <string>
using namespace std;

class Player
{
  public:
    virtual string getSecretWord() = 0;
    virtual string getGuess() = 0;
    virtual void makeNewSecret();
    virtual void processGuess(const string & word, int common, bool isSecret) = 0;
    virtual void debug() = 0;

    static const int SIZE;
    static const string ALL_DONE;
};

#endif
