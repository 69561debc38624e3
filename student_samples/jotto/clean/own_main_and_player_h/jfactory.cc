#include "kimplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new KimPlayer(dictionary, numWords, name);
}
