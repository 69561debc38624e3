#include "alexplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new AlexPlayer(dictionary, numWords, name);
}
