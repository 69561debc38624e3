// RandGen, the course library's random numbers.
#ifndef JOTTO_SUPPORT_RANDO_H
#define JOTTO_SUPPORT_RANDO_H

#include <limits.h>
#include <stdlib.h>

// Never seeded from the clock, so that grading twice gives the same result.
class RandGen
{
  public:
    RandGen() {}
    RandGen(int seed) { srand(seed); }

    // From 0 up to `limit`, which is left out.
    int RandInt(int limit = INT_MAX) { return int(RandReal() * limit); }

    // Both ends are included.
    int RandInt(int low, int high) { return low + RandInt(high - low + 1); }

    double RandReal() { return rand() / (RAND_MAX + 1.0); }
};

#endif
