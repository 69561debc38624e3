// Dice, the course library's die with any number of sides.
#ifndef JOTTO_SUPPORT_DICE_H
#define JOTTO_SUPPORT_DICE_H

#include "rando.h"

class Dice
{
  public:
    Dice(int sides) : mySides(sides) {}

    int Roll()
    {
        myRolls++;
        return RandGen().RandInt(1, mySides);
    }

    int NumSides() const { return mySides; }
    int NumRolls() const { return myRolls; }

  private:
    int mySides;
    int myRolls = 0;
};

#endif
