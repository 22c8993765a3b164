#include "pipeline_state.h"

/* PSV0 has a header that starts with its size, and then the resources, of which UAVs come last. */
const char *gt_list_uav_for_pipeline(GString *part, gt_check_binding uav) {
  enum {
    RAW_UAV = 7,
    RAW_BUFFER = 11,
    SHORT_ROW = 16,
    LONG_ROW = 24,
    FIRST_HEADER_WITH_LONG_ROWS = 48
  };
  uint64_t count_at = GT_WORD + (uint64_t)gt_word_at(part, 0);
  if (!gt_holds(part, count_at, GT_WORD))
    return "its part PSV0 is damaged";
  uint32_t count = gt_word_at(part, count_at);
  uint32_t row_size = gt_word_at(part, 0) < FIRST_HEADER_WITH_LONG_ROWS ? SHORT_ROW : LONG_ROW;
  if (count)
    row_size = gt_word_at(part, count_at + GT_WORD);
  else
    gt_insert_words(part, count_at + GT_WORD, &row_size, 1);
  uint64_t end = count_at + 2 * sizeof count + (uint64_t)count * row_size;
  if ((row_size != SHORT_ROW && row_size != LONG_ROW) || end > part->len)
    return "its part PSV0 is damaged, or newer than gputoken knows";
  uint32_t row[LONG_ROW / GT_WORD] = {RAW_UAV, uav.space, uav.number, uav.number, RAW_BUFFER};
  gt_insert_words(part, end, row, row_size / GT_WORD);
  gt_set_word(part, count_at, count + 1);
  return NULL;
}
