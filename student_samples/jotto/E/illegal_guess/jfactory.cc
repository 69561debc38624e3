#include "valplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new ValPlayer(dictionary, numWords, name);
}
