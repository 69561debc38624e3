#include "danaplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new DanaPlayer(dictionary, numWords, name);
}
