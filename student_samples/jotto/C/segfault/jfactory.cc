#include "robinplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new RobinPlayer(dictionary, numWords, name);
}
