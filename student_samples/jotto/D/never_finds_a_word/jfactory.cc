#include "chrisplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new ChrisPlayer(dictionary, numWords, name);
}
