#include "sarif.h"

#include "passes/support/ir.h"

static const char *text_at(const json_t *object, const char *key) {
  return json_string_value(json_object_get(object, key));
}

/* SARIF counts from 1, and leaves out what is not known. */
static json_t *number_at(const json_t *object, const char *key) {
  json_t *number = json_object_get(object, key);
  return json_integer_value(number) > 0 ? number : NULL;
}

/* In a SARIF message a brace starts a placeholder. A location has no field for an instruction, which
 * is all that a shader without lines gives. */
static json_t *sarif_message(const json_t *finding) {
  g_autoptr(GString) text = g_string_new(text_at(finding, "message"));
  if (number_at(finding, "instruction"))
    g_string_append_printf(text, " (instruction %" JSON_INTEGER_FORMAT ")",
                           json_integer_value(number_at(finding, "instruction")));
  g_string_replace(text, "{", "{{", 0);
  g_string_replace(text, "}", "}}", 0);
  return json_pack("{ss}", "text", text->str);
}

/* NULL if no file is known. */
static json_t *sarif_location(const json_t *finding, const char *input) {
  const char *file = text_at(finding, "file") ? text_at(finding, "file") : input;
  if (!file || !*file)
    return NULL;
  g_autofree char *path = g_uri_escape_string(file, "/", false);
  g_autofree char *uri = g_strconcat(g_path_is_absolute(file) ? "file://" : "", path, NULL);
  json_t *region = json_pack("{sO sO*}", "startLine", number_at(finding, "line"), "startColumn",
                             number_at(finding, "column"));
  json_t *location = json_pack("{s{s{ss} so*}}", "physicalLocation", "artifactLocation", "uri", uri,
                               "region", region);
  const char *symbol = text_at(finding, "function");
  g_autofree char *name = symbol ? gt_readable_name(symbol) : NULL;
  if (symbol)
    json_object_set_new(location, "logicalLocations",
                        json_pack("[{so ss ss}]", "fullyQualifiedName", gt_json_text(name),
                                  "decoratedName", symbol, "kind", "function"));
  return location;
}

/* What a result and a notification have in common. */
static json_t *sarif_report(const json_t *finding) {
  return json_pack("{ss so s[o*]}", "level", text_at(finding, "severity"), "message",
                   sarif_message(finding), "locations",
                   sarif_location(finding, text_at(finding, "input")));
}

static json_t *sarif_result(const json_t *finding, const json_t *rule_indices) {
  json_t *related = json_array();
  size_t index = 0;
  const json_t *note = NULL;
  json_array_foreach (json_object_get(finding, "notes"), index, note) {
    json_t *location = json_pack("{si so}", "id", (int)index, "message", sarif_message(note));
    json_object_update_new(location, sarif_location(note, text_at(finding, "input")));
    json_array_append_new(related, location);
  }
  const char *rule = text_at(finding, "rule");
  json_t *result =
      json_pack("{ss sO}", "ruleId", rule, "ruleIndex", json_object_get(rule_indices, rule));
  json_object_update_new(result, sarif_report(finding));
  json_object_set_new(result, "relatedLocations", related);
  return result;
}

static json_t *sarif_invocation(const json_t *notices) {
  json_t *notifications = json_array();
  bool has_failed = false;
  size_t index = 0;
  const json_t *notice = NULL;
  json_array_foreach (notices, index, notice) {
    json_array_append_new(notifications, sarif_report(notice));
    has_failed |= strcmp(text_at(notice, "severity"), "error") == 0;
  }
  return json_pack("{sb so}", "executionSuccessful", !has_failed, "toolExecutionNotifications",
                   notifications);
}

json_t *gt_sarif_document(json_t *rules, const json_t *findings, const json_t *notices) {
  json_t *descriptions = json_array();
  json_auto_t *indices = json_object();
  const char *name = NULL;
  json_t *summary = NULL;
  json_object_foreach (rules, name, summary) {
    json_object_set_new(indices, name, json_integer((json_int_t)json_array_size(descriptions)));
    json_array_append_new(descriptions,
                          json_pack("{ss s{sO}}", "id", name, "shortDescription", "text", summary));
  }
  json_t *results = json_array();
  for (size_t i = 0; i < json_array_size(findings); i++)
    json_array_append_new(results, sarif_result(json_array_get(findings, i), indices));
  json_t *tool = json_pack("{s{ss ss so}}", "driver", "name", "gputoken", "version",
                           gputoken_version(), "rules", descriptions);
  return json_pack("{ss ss s[{so s[o] so}]}", "$schema",
                   "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs",
                   "tool", tool, "invocations", sarif_invocation(notices), "results", results);
}
