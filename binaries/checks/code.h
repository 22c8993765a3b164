/* How the checks that DXIL and SPIR-V share are written once: each form fills a gt_code with
 * functions that emit its own instructions, at the place that it has chosen.
 *
 * Control flow is structured, and no value is used after the `if` or the loop that made it. What
 * must last longer is kept in a thread's variables. */
#ifndef GPUTOKEN_BINARIES_CHECKS_CODE_H
#define GPUTOKEN_BINARIES_CHECKS_CODE_H

#include <stdbool.h>
#include <stdint.h>

/* A word, which is an unsigned integer of 32 bits, or a condition. */
typedef union gt_value {
  void *pointer; /* for a form whose values are objects */
  uint32_t id;   /* and for one that numbers them */
} gt_value;

typedef enum gt_operator {
  /* From two words to a word. */
  GT_OP_ADD,
  GT_OP_MULTIPLY,
  GT_OP_REMAINDER,
  GT_OP_AND,
  GT_OP_OR,
  GT_OP_XOR,
  GT_OP_SHIFT_LEFT,
  GT_OP_SHIFT_RIGHT,
  /* From two words to a condition. */
  GT_OP_EQUAL,
  GT_OP_UNEQUAL,
  GT_OP_BELOW,
  /* From two conditions to a condition. */
  GT_OP_BOTH,
  GT_OP_EITHER,
} gt_operator;

typedef enum gt_atomic { GT_ATOMIC_ADD, GT_ATOMIC_MAX, GT_ATOMIC_EXCHANGE } gt_atomic;

/* Each thread has these words, which start as 0 and are the same in all its functions. A form may keep
 * those of held.h apart for each function, if it records them before each call and return. */
typedef enum gt_variable {
  GT_VARIABLE_SLOT,
  GT_VARIABLE_WHO,
  GT_VARIABLE_EPOCH,
  GT_VARIABLE_STORED,
  GT_VARIABLE_HELD, /* the first of those of held.h */
} gt_variable;
enum { GT_HELD_VARIABLES = 16, GT_VARIABLES = GT_VARIABLE_HELD + GT_HELD_VARIABLES };

/* A form puts this at the start of a struct of its own. */
typedef struct gt_code gt_code;
struct gt_code {
  gt_value (*constant)(gt_code *code, uint32_t word);
  gt_value (*compute)(gt_code *code, gt_operator op, gt_value left, gt_value right);
  /* Chooses between two words. */
  gt_value (*select)(gt_code *code, gt_value condition, gt_value if_true, gt_value if_false);

  void (*begin_if)(gt_code *code, gt_value condition);
  void (*end_if)(gt_code *code);
  /* for (i = first; i < end; i += step). Gives i. */
  gt_value (*begin_loop)(gt_code *code, gt_value first, gt_value end, gt_value step);
  void (*end_loop)(gt_code *code);

  gt_value (*get)(gt_code *code, gt_variable variable);
  void (*set)(gt_code *code, gt_variable variable, gt_value word);

  /* The check buffer, which is coherent across the device. `at` counts words. Atomics are unsigned,
   * and give the old word. */
  gt_value (*load)(gt_code *code, gt_value at);
  void (*store)(gt_code *code, gt_value at, gt_value word);
  gt_value (*atomic)(gt_code *code, gt_atomic op, gt_value at, gt_value word);
  gt_value (*compare_exchange)(gt_code *code, gt_value at, gt_value expected, gt_value word);

  /* A barrier of the whole group, which also orders its accesses to the check buffer. */
  void (*barrier)(gt_code *code);
  /* Gives every thread of the group the word, below 2048, of the one in which `is_first` holds. It
   * is used only before the shader's own code, so it may borrow any group-shared memory, but it
   * must have finished with that when it returns. */
  gt_value (*share)(gt_code *code, gt_value is_first, gt_value word);
};

static inline gt_value gt_word(gt_code *code, uint32_t word) { return code->constant(code, word); }

/* An operator whose right operand is a constant. */
static inline gt_value gt_with(gt_code *code, gt_value left, gt_operator op, uint32_t right) {
  return code->compute(code, op, left, gt_word(code, right));
}

#endif
