#include "report_conditions.h"

static bool read_condition(gt_invocation *invocation, const char *word, gt_conditions *conditions) {
  const struct {
    const char *name;
    bool *field;
  } known[] = {{"error", &conditions->error},
               {"warning", &conditions->warning},
               {"exhaustion", &conditions->exhaustion},
               {gt_accounts[GT_BLOCKS].leak_rule, &conditions->leak[GT_BLOCKS]},
               {gt_accounts[GT_BUFFERS].leak_rule, &conditions->leak[GT_BUFFERS]},
               {gt_accounts[GT_BLOCKS].growth_rule, &conditions->growth[GT_BLOCKS]},
               {gt_accounts[GT_BUFFERS].growth_rule, &conditions->growth[GT_BUFFERS]}};
  gt_suggestion suggestion = {.typed = word};
  for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
    if (g_ascii_strcasecmp(word, known[i].name) == 0)
      return *known[i].field = true;
    gt_consider(&suggestion, known[i].name);
  }
  g_autofree char *hint = gt_suggest(&suggestion, "");
  return !gt_usage_error(invocation,
                         "--fail-on takes error, warning, leak, growth, exhaustion, buffer-leak or "
                         "buffer-growth, not '%s'%s",
                         word, hint);
}

bool gt_read_conditions(gt_invocation *invocation, gt_conditions *conditions) {
  *conditions = (gt_conditions){0};
  g_autoptr(GPtrArray) lists = gt_switch_values(invocation, "fail-on");
  g_autofree char *list = g_strjoinv(",", (char **)lists->pdata);
  g_auto(GStrv) words = g_strsplit(list, ",", -1);
  for (char **word = words; *word; word++)
    if (!read_condition(invocation, g_strstrip(*word), conditions))
      return false;
  for (size_t i = 0; i < GT_ACCOUNTS; i++)
    if (conditions->growth[i] && !gt_switch_value(invocation, "baseline"))
      return !gt_usage_error(invocation, "--fail-on=%s needs a --baseline",
                             gt_accounts[i].growth_rule);

  const char *tolerance = gt_switch_value(invocation, "tolerance");
  if (!tolerance)
    return true;
  if (!conditions->growth[GT_BLOCKS] && !conditions->growth[GT_BUFFERS])
    return !gt_usage_error(invocation, "--tolerance is for --fail-on=growth");
  if (!g_regex_match_simple("^\\d+(\\.\\d+)? ?%$", tolerance, G_REGEX_RAW, 0))
    return !gt_usage_error(invocation, "--tolerance takes a share such as 5%% or 0.5%%, not '%s'",
                           tolerance);
  conditions->tolerance = g_ascii_strtod(tolerance, NULL);
  return true;
}

/* Takes `text` and frees it. `place` may be NULL. */
static void say(gt_diagnostics *diagnostics, gputoken_severity severity, const char *rule,
                const json_t *place, char *text) {
  g_autofree char *message = gt_printable(text);
  g_autofree char *file = place ? gt_printable(gt_describe_place(place)) : NULL;
  g_autofree char *name = gt_printable(g_strdup(rule));
  gt_report(diagnostics, (gputoken_diagnostic){severity, name, .file = file}, "%s", message);
}

static json_int_t counter(const json_t *pair, const char *side, const char *key) {
  return gt_number_at(json_object_get(pair, side), key);
}

/* What the baseline leaves behind too is a leak that is known. */
static void check_leak(size_t account, const char *type, const json_t *pair,
                       const json_t *live_sites, gt_diagnostics *diagnostics) {
  json_int_t known = counter(pair, "before", "live");
  if (counter(pair, "after", "live") <= known &&
      counter(pair, "after", "live_bytes") <= counter(pair, "before", "live_bytes"))
    return;
  g_autofree char *leak =
      gt_describe_leak(&gt_accounts[account], type, counter(pair, "after", "live"),
                       counter(pair, "after", "live_bytes"));
  g_autofree char *known_bytes = gt_format_bytes(counter(pair, "before", "live_bytes"));
  say(diagnostics, GPUTOKEN_ERROR, gt_accounts[account].leak_rule, NULL,
      known ? g_strdup_printf("%s, against %lld (%s) in the baseline", leak, known, known_bytes)
            : g_strdup(leak));
  GT_FOR_REPORT_ROWS (site, live_sites, type) {
    say(diagnostics, GPUTOKEN_NOTE, gt_accounts[account].leak_rule, site,
        g_strdup_printf("%lld of them allocated here", gt_number_at(site, "live")));
  }
}

static void check_growth(size_t account, const char *type, const json_t *pair, double tolerance,
                         gt_diagnostics *diagnostics) {
  json_int_t before = counter(pair, "before", "peak_bytes");
  json_int_t after = counter(pair, "after", "peak_bytes");
  if (100 * (double)(after - before) <= tolerance * (double)before)
    return;
  g_autofree char *from = gt_format_bytes(before);
  g_autofree char *to = gt_format_bytes(after);
  say(diagnostics, GPUTOKEN_ERROR, gt_accounts[account].growth_rule, NULL,
      before ? g_strdup_printf("the peak of '%s' grew by %.1f%%, from %s to %s", type,
                               100 * (double)(after - before) / (double)before, from, to)
             : g_strdup_printf("'%s' has a peak of %s, and had none in the baseline", type, to));
}

static void check_account(const gt_conditions *conditions, size_t account, const json_t *report,
                          json_t *comparison, gt_diagnostics *diagnostics) {
  g_autoptr(json_t) live_sites = json_object();
  GT_FOR_REPORT_ROWS (site, report, gt_accounts[account].sites) {
    if (gt_number_at(site, "live"))
      gt_add_to_group(live_sites, gt_text_at(site, "type"), site);
  }
  json_t *changes = json_object_get(comparison, gt_accounts[account].types);
  const char *name = NULL;
  const json_t *pair = NULL;
  json_object_foreach (changes, name, pair) {
    if (conditions->leak[account])
      check_leak(account, name, pair, live_sites, diagnostics);
    if (conditions->growth[account])
      check_growth(account, name, pair, conditions->tolerance, diagnostics);
  }
}

static void tell_of_error(const json_t *error, gt_diagnostics *diagnostics) {
  g_autoptr(json_t) finding = gt_error_finding(error);
  const char *rule = gt_text_at(finding, "rule");
  say(diagnostics, GPUTOKEN_ERROR, rule, finding, g_strdup(gt_text_at(finding, "message")));
  GT_FOR_REPORT_ROWS (note, finding, "notes") {
    say(diagnostics, GPUTOKEN_NOTE, rule, note, g_strdup(gt_text_at(note, "message")));
  }
}

void gt_hold_to_conditions(const gt_conditions *conditions, const json_t *report,
                           json_t *comparison, gt_diagnostics *diagnostics) {
  for (size_t account = 0; account < GT_ACCOUNTS; account++)
    check_account(conditions, account, report, comparison, diagnostics);
  GT_FOR_REPORT_ROWS (error, report, "errors") {
    if (gt_is_warning(error) ? conditions->warning : conditions->error)
      tell_of_error(error, diagnostics);
  }
  GT_FOR_REPORT_ROWS (type, report, "types") {
    if (conditions->exhaustion && gt_number_at(type, "failed"))
      say(diagnostics, GPUTOKEN_ERROR, "exhaustion", NULL, gt_describe_failures(type));
  }
}
