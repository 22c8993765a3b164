/* What the checks of stored floats share. They test the bits, since a compiler that takes arithmetic
 * to be fast lets a driver assume that no float is a NaN or an infinity. */
#ifndef GPUTOKEN_BINARIES_CHECKS_FLOATS_H
#define GPUTOKEN_BINARIES_CHECKS_FLOATS_H

#include "code.h"
#include "sites.h"

/* Without its sign, a NaN has greater bits than an infinity, and a number has lesser ones. A double's
 * are those of its high word. */
enum { GT_FLOAT_INFINITY = 0x7f800000, GT_DOUBLE_INFINITY = 0x7ff00000 };

/* What the source may have asked for, with a constant or by taking bits as a float, so that it is no
 * bug. Each allows more than the one before it. */
typedef enum gt_float_intent {
  GT_MEANS_A_NUMBER,
  GT_MAY_MEAN_INFINITY,
  GT_MAY_MEAN_ANY_BITS
} gt_float_intent;

/* Lists as unchecked what such an intent lets a shader store in the memory with this name. */
void gt_note_float_intent(gt_shader_checks *checks, gt_float_intent intent, const char *name);

/* What has been found in the parts of one store. It starts as zeros. */
typedef struct gt_float_finding {
  bool is_tested;
  gt_value is_bad; /* a condition */
  gt_value bits;   /* of a part that is bad, as a float's */
} gt_float_finding;

/* Tests one more part. `word` has the bits of a float, or the high word of a double. */
void gt_test_float(gt_code *code, gt_float_finding *found, gt_value word, bool is_double,
                   gt_float_intent intent);

#endif
