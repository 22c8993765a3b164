/* A model of how long an NVIDIA H100 takes. Times are nanoseconds from the start of a launch.
 *
 *   wave -> its multiprocessor: issue, port, near cache -> a slice of the shared cache
 *
 * Issue, port and slice each serve one request at a time, in order of arrival. Each 512 bytes of
 * memory belong to one slice, so atomics on one word, or on words that lie close, form one queue. */
#ifndef GPUTOKEN_SIMULATOR_CARD_H
#define GPUTOKEN_SIMULATOR_CARD_H

#include "worker.h"

enum { GT_MULTIPROCESSORS = 132, GT_LANES_PER_MULTIPROCESSOR = 2048 };

typedef struct gt_card gt_card;
/* The seed chooses which slice each piece of memory belongs to. */
gt_card *gt_create_card(uint32_t seed);
void gt_destroy_card(gt_card *card);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_card, gt_destroy_card)

/* Each of these takes the time at which a wave starts something, and gives that at which the wave
 * can go on. */

double gt_card_compute(gt_card *card, uint32_t multiprocessor, double now, uint64_t instructions);
/* The atomic operation at which the wave's ready lanes stand. */
double gt_card_atomic(gt_card *card, uint32_t multiprocessor, double now, const gt_wave *wave);
/* A plain load by one lane, or with `waits` false a store. */
double gt_card_access(gt_card *card, uint32_t multiprocessor, double now, uint64_t address,
                      bool waits);
/* A fence for the whole device, or a sleep. */
double gt_card_pause(double now);

/* The time of the whole launch, given that at which its last wave ended. */
double gt_card_finish(const gt_card *card, double now);
/* For g_free. */
char *gt_describe_busiest_words(const gt_card *card);

#endif
