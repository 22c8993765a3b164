/* The sentences that the terminal and the page share. */
#include "report.h"

#include <inttypes.h>

char *gt_format_bytes(json_int_t bytes) {
  if (bytes < 1024)
    return gt_format("%lld B", bytes);
  unsigned unit = (63 - (unsigned)__builtin_clzll((uint64_t)bytes)) / 10;
  return gt_format("%.1f %ciB", (double)bytes / (double)(1LL << 10 * unit), " KMGTPE"[unit]);
}

const char *gt_spell_size(uint64_t bytes, char text[GT_SIZE_TEXT]) {
  static const char *const units[] = {"", "K", "M", "G"};
  size_t unit = 0;
  for (; bytes && bytes % 1024 == 0 && unit + 1 < GT_LENGTH_OF(units); unit++)
    bytes /= 1024;
  snprintf(text, GT_SIZE_TEXT, "%" PRIu64 "%s", bytes, units[unit]);
  return text;
}

char *gt_describe_place(const json_t *row) {
  const char *file = *gt_text_at(row, "file") ? gt_text_at(row, "file") : "(unknown)";
  if (gt_number_at(row, "line"))
    return gt_format("%s:%lld", file, gt_number_at(row, "line"));
  if (json_object_get(row, "instruction"))
    return gt_format("%s (instruction %lld)", file, gt_number_at(row, "instruction"));
  return gt_format("%s", file);
}

char *gt_describe_heaps(const json_t *report) {
  const json_t *heaps = json_object_get(report, "heaps");
  GT_AUTOFREE char *claimed = gt_format_bytes(gt_total_of(report, "heaps", "claimed_bytes"));
  GT_AUTOFREE char *size = gt_format_bytes(gt_total_of(report, "heaps", "bytes"));
  const json_t *first = json_array_get(heaps, 0);
  if (json_array_size(heaps) == 1)
    return gt_format("Device heap on %s: %s of %s given to types", gt_text_at(first, "device"),
                     gt_flag_at(first, "unread") ? "an unknown part" : claimed, size);
  return json_array_size(heaps) ? gt_format("%zu device heaps: %s of %s given to types",
                                            json_array_size(heaps), claimed, size)
                                : gt_format("%s", "");
}

char *gt_describe_leak(const gt_account *account, const char *type, json_int_t count,
                       json_int_t bytes) {
  GT_AUTOFREE char *size = gt_format_bytes(bytes);
  return gt_format("%lld %s%s of '%s' (%s) %s never freed", count, account->noun, gt_plural(count),
                   type, size, count == 1 ? "was" : "were");
}

char *gt_describe_failures(const json_t *type) {
  json_int_t failed = gt_number_at(type, "failed");
  GT_AUTOFREE char *wanted = gt_format_bytes(gt_number_at(type, "wanted_bytes"));
  GT_AUTOFREE char *cure = json_object_get(type, "wanted_bytes")
                               ? gt_format(", which wanted %s in all", wanted)
                               : gt_format("; raise --heap-size");
  return gt_format("the heap had no room for %lld allocation%s of '%s'%s", failed,
                   gt_plural(failed), gt_text_at(type, "name"), cure);
}
