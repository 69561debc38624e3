#include "maxplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new MaxPlayer(dictionary, numWords, name);
}
