#include "leeplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new LeePlayer(dictionary, numWords, name);
}
