#include "joplayer.h"

Player * jFactory(const Vector<string> & dictionary, int numWords,
                  const string & name)
{
    return new JoPlayer(dictionary, numWords, name);
}
