#include "anaplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new AnaPlayer(dictionary, numWords, name);
}
