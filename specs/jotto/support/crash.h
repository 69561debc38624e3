// How the support code stops a player and says why.
#ifndef JOTTO_SUPPORT_CRASH_H
#define JOTTO_SUPPORT_CRASH_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

namespace jotto_support
{
// The driver discards standard error, and points this at the terminal instead.
inline int crashDescriptor = 2;
inline bool crashExplained = false;

[[noreturn]] __attribute__((cold, format(printf, 1, 2))) inline void crash(const char * format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vdprintf(crashDescriptor, format, arguments);
    va_end(arguments);
    dprintf(crashDescriptor, "\n");
    crashExplained = true;
    abort();
}
}

#endif
