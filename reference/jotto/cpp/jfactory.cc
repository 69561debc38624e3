#include "entropyplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords, const string & name)
{
    return new EntropyPlayer(dictionary, numWords, name);
}
