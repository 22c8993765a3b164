#include "formats.h"

#include "passes/support/rules.h"
#include "tools/cli/sarif.h"

enum { FORMAT = 1 };

static json_t *text_or_null(const char *text) { return text ? gt_json_text(text) : json_null(); }

json_t *gt_note_as_json(const gputoken_diagnostic *note) {
  return json_pack("{so so si si so}", "message", gt_json_text(note->message), "file",
                   text_or_null(note->file), "line", note->line, "column", note->column, "function",
                   text_or_null(note->function));
}

json_t *gt_finding_as_json(const gputoken_diagnostic *finding, const char *input) {
  json_t *object = json_pack("{ss ss so}", "rule", finding->rule ? finding->rule : "input",
                             "severity", finding->severity == GPUTOKEN_ERROR ? "error" : "warning",
                             "input", gt_json_text(input));
  json_object_update_new(object, gt_note_as_json(finding));
  json_object_set_new(object, "notes", json_array());
  return object;
}

json_t *gt_json_document(json_t *findings, json_t *failures) {
  return json_pack("{si sO sO}", "format", FORMAT, "findings", findings, "failures", failures);
}

json_t *gt_check_as_sarif(json_t *findings, json_t *failures) {
  json_auto_t *rules = json_object();
  for (const gt_rule *rule = gt_rules; rule->name; rule++)
    json_object_set_new(rules, rule->name, json_string(rule->summary));
  return gt_sarif_document(rules, findings, failures);
}
