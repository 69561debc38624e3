#include "slowplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new SlowPlayer(dictionary, numWords, name);
}
