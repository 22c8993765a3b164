/* What Debian unstable's LLVM takes from version 2.38 of the C library, which Debian 12 lacks. The
 * new versions differ only in reading "0b" as a prefix, and in how fmod reports an error. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define CONVERSION(type, name)                                                                     \
  type __isoc23_##name(const char *text, char **end, int base) { return name(text, end, base); }

CONVERSION(long, strtol)
CONVERSION(long long, strtoll)
CONVERSION(unsigned long, strtoul)
CONVERSION(unsigned long long, strtoull)

int __isoc23_sscanf(const char *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int count = vsscanf(text, format, arguments);
  va_end(arguments);
  return count;
}

int __isoc23_scanf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int count = vscanf(format, arguments);
  va_end(arguments);
  return count;
}

/* A remainder is exact, so a wider type gives the same one. */
double fmod(double x, double y) { return (double)fmodl(x, y); }
float fmodf(float x, float y) { return (float)fmodl(x, y); }
