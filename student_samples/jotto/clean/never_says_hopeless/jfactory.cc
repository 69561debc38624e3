#include "sunnyplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new SunnyPlayer(dictionary, numWords, name);
}
