/* Adds up snapshots of the check buffer. A shader may have written anything there. */
#include "checks.h"
#include "messages.h"

static void read_tally(gputoken_shader_checks *checks, const uint32_t *tally) {
  GT_AUTOFREE char *key = gt_format("%u", tally[GTC_KEY]);
  json_t *failure = json_object_get(checks->failures, key);
  if (!failure) {
    json_t *details = json_array();
    for (unsigned i = 0; i < GTC_DETAIL_WORDS; i++)
      json_array_append_new(details, json_integer(tally[GTC_DETAILS + i]));
    failure = json_pack("{so}", "details", details);
    json_object_set_new(checks->failures, key, failure);
  }
  json_int_t count = gt_add_counts(gt_number_at(failure, "count"), tally[GTC_COUNT]);
  json_object_set_new(failure, "count", json_integer(count));
}

/* Only `gputoken dxc` sees a printf's format. Without one, the line starts with its place. */
static void read_message(gputoken_shader_checks *checks, const uint32_t *message) {
  GT_AUTOFREE char *key = gt_format("%u", message[GTC_MESSAGE_KEY]);
  const json_t *site = json_object_get(checks->sites, key);
  if (!json_object_get(site, "text")) {
    GT_AUTOFREE char *place = gt_describe_place(site);
    fprintf(checks->printed.stream, "%s:", gt_printable(place));
  }
  gt_write_message(checks->printed.stream, gt_text_at(site, "text"),
                   message + GTC_MESSAGE_ARGUMENTS,
                   message[GTC_MESSAGE_LENGTH] - GTC_MESSAGE_ARGUMENTS);
}

static void read_log(gputoken_shader_checks *checks, const uint32_t *words) {
  const uint32_t *log = words + GTC_LOG;
  uint32_t at = 0;
  while (at < words[GTC_LOG_END] && at + GTC_MESSAGE_ARGUMENTS <= GTC_LOG_WORDS) {
    uint32_t length = log[at + GTC_MESSAGE_LENGTH];
    if (length < GTC_MESSAGE_ARGUMENTS || length > GTC_LOG_WORDS - at)
      break;
    read_message(checks, log + at);
    at += length;
  }
  if (at < words[GTC_LOG_END])
    fprintf(checks->printed.stream,
            "gputoken: later messages are left out, since the log holds only %d MiB\n",
            GTC_LOG_WORDS * 4 >> 20);
}

bool gputoken_shader_checks_read(gputoken_shader_checks *checks, const void *snapshot,
                                 size_t size) {
  if (size < GPUTOKEN_CHECK_SNAPSHOT_BYTES)
    return gt_checks_fail(checks, gt_format("the snapshot has %zu bytes, and must have %d", size,
                                            GPUTOKEN_CHECK_SNAPSHOT_BYTES));
  GT_AUTOFREE uint32_t *words = memcpy(gt_allocate_array(GTC_SNAPSHOT_WORDS, sizeof *words),
                                       snapshot, GPUTOKEN_CHECK_SNAPSHOT_BYTES);
  for (const uint32_t *tally = words + GTC_TALLIES; tally < words + GTC_LOG;
       tally += GTC_TALLY_WORDS)
    if (tally[GTC_KEY] || tally[GTC_COUNT])
      read_tally(checks, tally);
  checks->lost = gt_add_counts(checks->lost, words[GTC_LOST + GTC_COUNT]);
  checks->without_shadow = gt_add_counts(checks->without_shadow, words[GTC_WITHOUT_SHADOW]);
  checks->out_of_epochs = gt_add_counts(checks->out_of_epochs, words[GTC_OUT_OF_EPOCHS]);
  read_log(checks, words);
  return true;
}

char *gputoken_shader_checks_printed(gputoken_shader_checks *checks) {
  char *text = gt_finish_writing(&checks->printed);
  gt_start_writing(&checks->printed);
  return text;
}
