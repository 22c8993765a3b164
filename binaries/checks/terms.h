/* A model of how a shader computes its indices, which each form builds from its own instructions and
 * cases.h reasons about.
 *
 * A *term* is a word that is computed from constants, the thread's place in its group and the
 * counters of loops. A condition is a term that is 0 or 1. NULL stands for a value that is not known,
 * such as one from memory, and may be given wherever a term is wanted.
 *
 * A *way* lists the conditions that hold, and the loops that have been entered, whenever a thread is at
 * some point. Each of them dominates the point, so the list is about the values that are current there.
 * NULL is the way of which nothing is known. */
#ifndef GPUTOKEN_BINARIES_CHECKS_TERMS_H
#define GPUTOKEN_BINARIES_CHECKS_TERMS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum gt_term_kind {
  GT_TERM_CONSTANT,
  GT_TERM_THREAD, /* the thread's number in its group */
  GT_TERM_COUNTER,
  GT_TERM_CHOICE,

  /* These have two operands, and wrap. */
  GT_TERM_ADD,
  GT_TERM_SUBTRACT,
  GT_TERM_MULTIPLY,
  GT_TERM_DIVIDE,
  GT_TERM_REMAINDER,
  GT_TERM_SIGNED_DIVIDE,
  GT_TERM_SIGNED_REMAINDER,
  GT_TERM_SHIFT_LEFT,
  GT_TERM_SHIFT_RIGHT,
  GT_TERM_SIGNED_SHIFT_RIGHT,
  GT_TERM_AND,
  GT_TERM_OR,
  GT_TERM_XOR,
  GT_TERM_MINIMUM,
  GT_TERM_MAXIMUM,
  GT_TERM_SIGNED_MINIMUM,
  GT_TERM_SIGNED_MAXIMUM,
  GT_TERM_EQUAL,
  GT_TERM_BELOW,
  GT_TERM_SIGNED_BELOW,
  GT_TERM_EITHER, /* of two conditions */
} gt_term_kind;

typedef struct gt_way gt_way;
typedef struct gt_term gt_term;

enum { GT_TERM_OPERANDS = 3 };

struct gt_term {
  gt_term_kind kind;
  uint32_t word; /* a constant's value, or how many threads the group has */
  gt_term *operands[GT_TERM_OPERANDS];
  unsigned height; /* of the tree of its operands */

  /* Of a counter: its loop, and its values on entry and after going round. The form sets `next`. */
  gt_way *loop;
  gt_term *first, *next;

  /* For cases.c. */
  uint64_t needed_in, computed_at;
  int64_t value;
};

/* The latest entry of the list, which is a condition or else a loop. */
struct gt_way {
  gt_way *earlier;
  unsigned length;
  gt_term *condition;
  gt_way *back; /* of a loop: the way along its one back edge, which the form sets */
};

/* Owns terms and ways. */
typedef struct gt_terms {
  GPtrArray *owned;

  /* For cases.c. */
  uint64_t clock, steps_taken;
} gt_terms;

gt_terms gt_start_terms(void);
void gt_clear_terms(gt_terms *terms);

gt_term *gt_term_constant(gt_terms *terms, uint32_t word);
gt_term *gt_term_compute(gt_terms *terms, gt_term_kind kind, gt_term *left, gt_term *right);
gt_term *gt_term_not(gt_terms *terms, gt_term *condition);
gt_term *gt_term_choose(gt_terms *terms, gt_term *condition, gt_term *if_true, gt_term *if_false);
/* The thread's place along an axis of a group of this size, or with GT_ALL_AXES its flat number. An
 * extent of 0 is not known. */
enum { GT_ALL_AXES = 3 };
gt_term *gt_term_thread(gt_terms *terms, const uint32_t group[3], unsigned axis);
/* A value that a loop's header takes from its entry or from its back edge. */
gt_term *gt_term_counter(gt_terms *terms, gt_way *loop, gt_term *first);

/* The way along an edge that is taken if a condition has this outcome. */
gt_way *gt_way_if(gt_terms *terms, gt_way *from, gt_term *condition, bool outcome);
/* The way at the header of a loop that has one entry and one back edge. It stands for the loop. */
gt_way *gt_way_into_loop(gt_terms *terms, gt_way *entry);
/* The way where two edges join. */
gt_way *gt_way_after_either(gt_way *one, gt_way *other);

#endif
