/* The check buffer, in which checked shaders record what they find. This is both C and HLSL, so
 * that host and device agree. Indices count words.
 *
 *   | header | tally | tally | ... | log of printf | shadow | shadow | ... |
 *
 * Its size is fixed, so a shader never asks for it, and it may be a root UAV. All zeros is an empty
 * buffer.
 *
 * A site is one check in one shader. Its key is a hash of the shader plus the site's number, so
 * shaders that were compiled apart can share a buffer. A site that fails takes one of two tallies,
 * and no lane waits for another:
 *
 *   tally = gtc_first_tally(key);   owner = compare_exchange(tally + GTC_KEY, 0, key);
 *   if (owner != 0 && owner != key) {
 *     tally = gtc_second_tally(key);  owner = compare_exchange(tally + GTC_KEY, 0, key);
 *   }
 *   if (owner != 0 && owner != key)
 *     tally = GTC_LOST;
 *   if (fetch_add(tally + GTC_COUNT, 1) == 0)
 *     store the details at tally + GTC_DETAILS;
 *
 * The second exchange may be made unconditionally, on whichever tally the first one chose. */
#ifndef GPUTOKEN_CHECKS_ABI_H
#define GPUTOKEN_CHECKS_ABI_H

#ifndef __HLSL_VERSION
#include <stdint.h>
#endif

/* The default binding: register(u0, space7001) in Direct3D 12, and binding 0 of set 7 in Vulkan. */
enum { GTC_DEFAULT_REGISTER = 0, GTC_DEFAULT_SPACE = 7001, GTC_DEFAULT_SET = 7 };

/* The format of the layout beside a shader that uses this buffer. It stands for all of this file. */
enum { GTC_LAYOUT_FORMAT = 2 };

/* What our headers ask of the instrumenter. A marker is a compare-and-swap that changes nothing:
 *
 *   gputoken_checks.InterlockedCompareExchange(4 * (GTC_MARKERS + kind), number, number, key);
 *
 * The instrumenter makes a site for it, and puts the site's key in place of its result. The header's
 * own code does the recording. Where no instrumenter has run, the key is 0. */
enum {
  GTC_MARK_ASSERT,    /* the number is that of its text */
  GTC_MARK_PRINT,     /* likewise */
  GTC_MARK_UNWRITTEN, /* a load from a heap block; the number is the type's token */
  GTC_MARK_NULL,      /* a store through an invalid reference; likewise */
  GTC_MARKER_KINDS,
};

enum {
  /* A tally. The details are the first failure's: for each dimension, an index and then a size. A
   * race has the element, and then the tag of the other site. A NaN has the index and its bits. */
  GTC_KEY = 0,
  GTC_COUNT = 1,
  GTC_DETAILS = 2,
  GTC_DETAIL_WORDS = 6,
  GTC_TALLY_WORDS = 8,

  /* The header. */
  GTC_LOST = 0,            /* a tally for the sites that found both of theirs taken */
  GTC_LOG_END = 8,         /* words of the log that were asked for, which may be more than it has */
  GTC_NEXT_SHADOW = 9,     /* counts the groups that asked for a shadow */
  GTC_WITHOUT_SHADOW = 10, /* groups that found theirs in use, and ran without */
  GTC_OUT_OF_EPOCHS = 11,  /* groups that passed more barriers than a shadow can count */
  GTC_MARKERS = 16,        /* a word for each kind of marker, which stays zero */
  GTC_HEADER_WORDS = 64,

  GTC_TALLIES = GTC_HEADER_WORDS,
  GTC_TALLY_BITS = 15,
  GTC_TALLY_COUNT = 1U << GTC_TALLY_BITS,

  /* A message in the log: the site's key, its length in words, and then each argument as a word
   * for its type and the words of its value. One that does not fit is left out. */
  GTC_LOG = GTC_TALLIES + GTC_TALLY_WORDS * GTC_TALLY_COUNT,
  GTC_LOG_WORDS = 1 << 18,
  GTC_MESSAGE_KEY = 0,
  GTC_MESSAGE_LENGTH = 1,
  GTC_MESSAGE_ARGUMENTS = 2,
  GTC_SIGNED = 0, /* an argument's type is one of these, */
  GTC_UNSIGNED = 1,
  GTC_FLOATING = 2,
  GTC_WIDE = 4,            /* with this if each component has two words, */
  GTC_COMPONENT_SHIFT = 3, /* and the number of components above them */

  /* The host reads only what lies before the shadows. */
  GTC_SNAPSHOT_WORDS = GTC_LOG + GTC_LOG_WORDS,

  /* A running group borrows a shadow, to follow the accesses to its shared memory. */
  GTC_SHADOWS = GTC_SNAPSHOT_WORDS,
  GTC_SHADOW_COUNT = 64,
  GTC_SHADOW_USERS = 0, /* the threads that have yet to return; 0 if the shadow is free */
  GTC_SHADOW_CELLS = 16,
  GTC_SHADOW_CELL_WORDS = 3 << 14, /* in all the cells of one shadow */
  GTC_SHADOW_WORDS = GTC_SHADOW_CELLS + GTC_SHADOW_CELL_WORDS,

  GTC_BUFFER_WORDS = GTC_SHADOWS + GTC_SHADOW_COUNT * GTC_SHADOW_WORDS,
};

/* DXC cannot make SPIR-V of a static assertion. */
#ifndef __HLSL_VERSION
_Static_assert(GTC_DETAILS + GTC_DETAIL_WORDS == GTC_TALLY_WORDS, "the details fill a tally");
_Static_assert(GTC_LOST + GTC_TALLY_WORDS <= GTC_LOG_END, "the lost have a whole tally");
_Static_assert(GTC_MARKERS + (uint32_t)GTC_MARKER_KINDS <= (uint32_t)GTC_HEADER_WORDS,
               "the markers lie in the header");
_Static_assert((GTC_FLOATING | GTC_WIDE) < 1U << GTC_COMPONENT_SHIFT, "a type's fields lie apart");
#endif

/* 2^32 divided by the golden ratio, which scatters neighbouring keys. */
#define GTC_SCATTER 0x9e3779b1U

#ifdef __HLSL_VERSION
#define GT_FUNCTION inline
#else
#define GT_FUNCTION static inline
#endif

/* The sites of one shader have consecutive keys, and so never share a first tally. */
GT_FUNCTION uint32_t gtc_first_tally(uint32_t key) {
  return GTC_TALLIES + key % GTC_TALLY_COUNT * GTC_TALLY_WORDS;
}

GT_FUNCTION uint32_t gtc_second_tally(uint32_t key) {
  return GTC_TALLIES + (key * GTC_SCATTER >> (32 - GTC_TALLY_BITS)) * GTC_TALLY_WORDS;
}

#undef GT_FUNCTION

#endif
