// <iomanip.h> as it was before namespaces.
#ifndef JOTTO_SUPPORT_IOMANIP_H
#define JOTTO_SUPPORT_IOMANIP_H

#include <iomanip>

#include "iostream.h"

using std::resetiosflags;
using std::setbase;
using std::setfill;
using std::setiosflags;
using std::setprecision;
using std::setw;

#endif
