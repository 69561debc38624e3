#include "loudplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new LoudPlayer(dictionary, numWords, name);
}
