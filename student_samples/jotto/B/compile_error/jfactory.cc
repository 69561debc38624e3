#include "patplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new PatPlayer(dictionary, numWords, name);
}
