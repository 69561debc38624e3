// <fstream.h> as it was before namespaces.
#ifndef JOTTO_SUPPORT_FSTREAM_H
#define JOTTO_SUPPORT_FSTREAM_H

#include <fstream>

#include "iostream.h"

using std::filebuf;
using std::fstream;
using std::ifstream;
using std::ofstream;

#endif
