// GPUTOKEN_ASSERT and GPUTOKEN_PRINTF.
//
// HLSL has no strings, so each statement has a number in place of its text. `gputoken dxc` first asks
// for the syntax tree with GPUTOKEN_LIST_TYPES defined, and finds the texts there. If it is going to
// instrument the shader, it then compiles with GPUTOKEN_CHECK_SPACE defined. Every form takes one
// __COUNTER__, so that all agree on the numbers.
#ifndef GPUTOKEN_CHECKS_STATEMENTS_HLSLI
#define GPUTOKEN_CHECKS_STATEMENTS_HLSLI

#define GPUTOKEN_ASSERT(...) GT_ASSERT(__COUNTER__, #__VA_ARGS__, __VA_ARGS__)
#define GPUTOKEN_PRINTF(...) GT_PRINTF(__COUNTER__, __VA_ARGS__)

#if defined(__hlsl_dx_compiler) && defined(GPUTOKEN_CHECK_SPACE) && __HLSL_VERSION < 2017
#error "under --checked, gputoken/debug.hlsli needs -HV 2017 or later"
#define GT_ASSERT(number, ...) (void)number
#define GT_PRINTF(number, ...) (void)number

#elif defined(__hlsl_dx_compiler) && defined(GPUTOKEN_CHECK_SPACE)
#define GT_HAS_CHECK_BUFFER 1
#include "record.hlsli"
#include "print.hlsli"

#define GT_ASSERT(number, text, ...)                                                               \
  do {                                                                                             \
    [branch] if (!all(__VA_ARGS__)) GT_RECORD_FAILURE(GTC_MARK_ASSERT, number);                    \
  } while (false)
#define GT_PRINTF(number, ...)                                                                     \
  do {                                                                                             \
    GT_MARK(GTC_MARK_PRINT, number);                                                               \
    gputoken::recording::print(gt_key GT_PRINTED(__VA_ARGS__));                                    \
  } while (false)

#elif defined(__hlsl_dx_compiler) && defined(GPUTOKEN_LIST_TYPES)
#define GT_LIST_TEXT(number, text, ...)                                                            \
  do {                                                                                             \
    _Static_assert(true, "gputoken text " #number ": " text);                                      \
  } while (false)
#define GT_ASSERT(number, ...) GT_LIST_TEXT(number, __VA_ARGS__, 0)
#define GT_PRINTF(number, ...) GT_LIST_TEXT(number, __VA_ARGS__, 0)

#elif !defined(__hlsl_dx_compiler) && defined(GPUTOKEN_CHECKED) && GPUTOKEN_CHECKED
#define GT_ASSERT(number, ...) _Pragma("GCC warning \"only DXC can check this\"")(void) number
#define GT_PRINTF(number, ...) _Pragma("GCC warning \"only DXC can print this\"")(void) number

#else
#define GT_ASSERT(number, ...) (void)number
#define GT_PRINTF(number, ...) (void)number
#endif

#endif
