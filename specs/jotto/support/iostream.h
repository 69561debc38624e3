// <iostream.h> as it was before namespaces. Later names such as left, right and fixed stay in
// std, because code of the period may use them for its own variables.
#ifndef JOTTO_SUPPORT_IOSTREAM_H
#define JOTTO_SUPPORT_IOSTREAM_H

#include <iostream>
#include <string>

using std::cerr;
using std::cin;
using std::clog;
using std::cout;
using std::dec;
using std::endl;
using std::ends;
using std::flush;
using std::hex;
using std::ios;
using std::iostream;
using std::istream;
using std::oct;
using std::ostream;
using std::streambuf;
using std::string;
using std::ws;

#endif
