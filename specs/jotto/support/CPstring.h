// The course library's string header. std::string stands in for its class.
#ifndef JOTTO_SUPPORT_CPSTRING_H
#define JOTTO_SUPPORT_CPSTRING_H

#include "iostream.h"

#endif
