#include "terryplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new TerryPlayer(dictionary, numWords, name);
}
