#include "player.h"

// All weak, so that a student's own copy of this file can be linked beside it.

// Built early, because a student's global variables may be initialised from it.
__attribute__((weak, init_priority(102))) const string Player::ALL_DONE = "hopeless";

__attribute__((weak)) const int Player::SIZE = 5;

__attribute__((weak)) void Player::makeNewSecret() {}
