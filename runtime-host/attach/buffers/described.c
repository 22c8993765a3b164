#include "described.h"

#include "report/from_profile.h"
#include "report/report.h"
#include "runtime-gpu/abi/described_calls.h"

typedef struct described_call {
  gt_statement_lines innermost, caller;
  char *function, *file;
  json_t *row; /* as the report is to show it */
  const struct described_call *next;
} described_call;

static const described_call *calls;

static json_t *row_of(const gt_host_site *site, const char *text) {
  json_auto_t *report = json_pack("{s[]}", "sites");
  gt_add_site_row(report, &(gt_call_names){text, site->text_size, site->line},
                  &(gt_counters){.token = site->token});
  return json_incref(json_array_get(json_object_get(report, "sites"), 0));
}

void gt_add_description(unsigned format, size_t size, const char *bytes) {
  /* The calls of a later release's object still get their lines from their stacks. */
  if (format != GT_DESCRIPTION_FORMAT)
    return;
  for (const char *at = bytes; at < bytes + size;) {
    gt_described_call record;
    memcpy(&record, at, sizeof record);
    const char *text = at + sizeof record;
    const char *function = text + record.site.text_size;
    const char *file = function + strlen(function) + 1;
    at = file + strlen(file) + 1;

    described_call *call = gt_allocate_array(1, sizeof *call);
    *call = (described_call){record.innermost,           record.caller,
                             gt_format("%s", function),  gt_format("%s", file),
                             row_of(&record.site, text), calls};
    calls = call;
  }
}

/* The two compilers reach one file through different folders. */
static bool is_at(const json_t *place, const char *file, gt_statement_lines lines) {
  json_int_t line = gt_number_at(place, "line");
  return line >= lines.first && line <= lines.last &&
         strcmp(basename(gt_text_at(place, "file")), basename(file)) == 0;
}

static bool has_type(const json_t *row) { return strcmp(gt_text_at(row, "type"), GT_UNTYPED) != 0; }

/* How well a call fits as one that is charged to places[at], where 0 is not at all. The instances of a
 * template share their lines, and so do two calls on one line, so names decide between those. */
static int fit_of(const described_call *call, const json_t *site, const json_t *places, size_t at) {
  const json_t *charged = json_array_get(places, at);
  if (!is_at(json_array_get(places, 0), call->file, call->innermost))
    return 0;
  if (at ? !is_at(charged, gt_text_at(call->row, "file"), call->caller) : call->caller.last)
    return 0;
  bool same_function = strstr(gt_text_at(charged, "function"), call->function);
  bool same_type =
      has_type(site) && strcmp(gt_text_at(site, "type"), gt_text_at(call->row, "type")) == 0;
  return 1 + 2 * same_function + same_type;
}

/* Says whether any call is charged to places[at]. A wrong type would be worse than none, so calls that
 * fit equally well must agree on it. */
static bool charge_to(json_t *site, const json_t *places, size_t at) {
  json_t *best = NULL;
  int best_fit = 0;
  bool all_agree = true;
  for (const described_call *call = calls; call; call = call->next) {
    int fit = fit_of(call, site, places, at);
    if (fit > best_fit) {
      best = call->row;
      best_fit = fit;
      all_agree = true;
    } else if (fit && fit == best_fit) {
      all_agree &= strcmp(gt_text_at(call->row, "type"), gt_text_at(best, "type")) == 0;
    }
  }
  if (!best)
    return false;
  /* Otherwise the site keeps any type that its stack has shown. */
  if (all_agree && has_type(best))
    json_object_update_new(site, json_deep_copy(best));
  json_object_set(site, "file", json_object_get(best, "file"));
  json_object_set(site, "line", json_object_get(best, "line"));
  return true;
}

/* addr2line writes every path in full. A free or a copy should name its file as the allocations do. */
static void shorten_file(json_t *site) {
  for (const described_call *call = calls; call; call = call->next) {
    GT_AUTOFREE char *end = gt_format("/%s", gt_text_at(call->row, "file"));
    if (gt_ends_with(gt_text_at(site, "file"), end)) {
      json_object_set(site, "file", json_object_get(call->row, "file"));
      return;
    }
  }
}

void gt_apply_description(json_t *site, const json_t *places) {
  if (!json_array_size(places))
    return;
  /* A helper is also described for its own line, for the callers that other sources have. */
  for (size_t at = 1; at < json_array_size(places); at++)
    if (charge_to(site, places, at))
      return;
  if (!charge_to(site, places, 0))
    shorten_file(site);
}
