// <strstream.h> as it was before namespaces.
#ifndef JOTTO_SUPPORT_STRSTREAM_H
#define JOTTO_SUPPORT_STRSTREAM_H

#include <strstream>

#include "iostream.h"

using std::istrstream;
using std::ostrstream;
using std::strstream;

#endif
