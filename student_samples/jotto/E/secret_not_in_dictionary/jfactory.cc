#include "zedplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new ZedPlayer(dictionary, numWords, name);
}
