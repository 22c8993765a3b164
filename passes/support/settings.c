#include "settings.h"

#include "files.h"
#include "ir.h"
#include "rules.h"

enum { FORMAT = 1, SIZE_LIMIT = 1 << 20 };

struct gt_settings {
  json_t *root;
};

/* Each list holds names, or objects with these keys. An object has one of the keys that name. */
static const char *const naming_keys[] = {"name", "prefix", "rule", NULL};
static const struct {
  const char *name;
  const char *keys[3];
} lists[] = {
    {"allocators", {"name", "token_form"}}, {"wrappers", {"name"}},
    {"uniform", {"name", "prefix"}},        {"blocking", {"name", "prefix"}},
    {"silence", {"rule", "function"}},      {"silence_reads", {"name", "prefix"}},
};

static const char *text_at(const json_t *entry, const char *key) {
  return json_string_value(json_object_get(entry, key));
}

static const char *name_of(const json_t *entry) {
  for (const char *const *key = naming_keys; *key; key++)
    if (text_at(entry, *key))
      return text_at(entry, *key);
  return json_string_value(entry);
}

static bool reject_key(gt_suggestion *suggestion, const char *path, gputoken_diagnostic where,
                       gt_diagnostics *diagnostics) {
  g_autofree char *hint = gt_suggest(suggestion, "");
  return gt_report(diagnostics, where, "unknown key '%s' at $%s%s", suggestion->typed, path, hint);
}

static bool check_entry(json_t *entry, const char *const *keys, const char *path,
                        gputoken_diagnostic where, gt_diagnostics *diagnostics) {
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (entry, key, value) {
    gt_suggestion suggestion = {.typed = key};
    for (const char *const *known = keys; *known; known++)
      gt_consider(&suggestion, *known);
    if (!g_strv_contains(keys, key))
      return reject_key(&suggestion, path, where, diagnostics);
    if (!json_string_length(value))
      return gt_report(diagnostics, where, "$%s.%s must be a name", path, key);
  }
  const char *name = name_of(entry);
  if (!name || !*name)
    return gt_report(diagnostics, where, "$%s must be a name, or an object with a \"%s\"", path,
                     keys[0]);
  if (text_at(entry, "name") && text_at(entry, "prefix"))
    return gt_report(diagnostics, where, "$%s has a name and a prefix; give one", path);
  if (strspn(name, " \t") || g_ascii_isspace(name[strlen(name) - 1]))
    return gt_report(diagnostics, where, "$%s has spaces around its name, '%s'", path, name);
  if (strcmp(keys[0], "rule") != 0)
    return true;
  g_autofree char *place = g_strconcat(" at $", path, NULL);
  return gt_check_rule_name(name, place, where, diagnostics);
}

static bool check_list(const char *key, json_t *list, gputoken_diagnostic where,
                       gt_diagnostics *diagnostics) {
  gt_suggestion suggestion = {.typed = key};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
    gt_consider(&suggestion, lists[i].name);
    if (strcmp(key, lists[i].name) != 0)
      continue;
    if (!json_is_array(list))
      return gt_report(diagnostics, where, "$.%s must be a list", key);
    for (size_t n = 0; n < json_array_size(list); n++) {
      g_autofree char *path = g_strdup_printf(".%s[%zu]", key, n);
      if (!check_entry(json_array_get(list, n), lists[i].keys, path, where, diagnostics))
        return false;
    }
    return true;
  }
  return reject_key(&suggestion, "", where, diagnostics);
}

static bool check(const gt_settings *settings, const char *path, gt_diagnostics *diagnostics) {
  gputoken_diagnostic where = {.file = path, .rule = "settings"};
  const char *key = NULL;
  json_t *value = NULL;
  json_object_foreach (settings->root, key, value) {
    if (strcmp(key, "format") != 0 && !check_list(key, value, where, diagnostics))
      return false;
  }
  size_t index = 0;
  json_array_foreach (json_object_get(settings->root, "wrappers"), index, value) {
    if (gt_settings_list(settings, "allocators", name_of(value)))
      return gt_report(diagnostics, where, "'%s' is both an allocator and a wrapper; choose one",
                       name_of(value));
  }
  return true;
}

gt_settings *gt_read_settings(const char *source, gt_diagnostics *diagnostics) {
  bool inline_json = *source == '{';
  const char *path = inline_json ? "<settings>" : source;
  g_autoptr(GString) text =
      inline_json ? g_string_new(source) : gt_read_file(source, SIZE_LIMIT, diagnostics);
  if (!text)
    return NULL;
  gt_settings *settings = g_new(gt_settings, 1);
  settings->root = gt_parse_json(text->str, text->len, path, "settings", FORMAT, diagnostics);
  if (settings->root && check(settings, path, diagnostics))
    return settings;
  gt_settings_dispose(settings);
  return NULL;
}

char *gt_write_settings(const gt_settings *settings) {
  return json_dumps(settings->root, JSON_COMPACT | JSON_SORT_KEYS);
}

void gt_settings_dispose(gt_settings *settings) {
  if (settings)
    json_decref(settings->root);
  g_free(settings);
}

/* A C++ function goes by its symbol or by its qualified name. */
static bool is_called(const char *symbol, const char *qualified, const char *name, bool prefix) {
  return prefix ? g_str_has_prefix(symbol, name) || g_str_has_prefix(qualified, name)
                : strcmp(symbol, name) == 0 || strcmp(qualified, name) == 0;
}

static const json_t *list_in(const gt_settings *settings, const char *list) {
  return settings ? json_object_get(settings->root, list) : NULL;
}

static const json_t *find(const gt_settings *settings, const char *list, const char *symbol) {
  if (!list_in(settings, list))
    return NULL;
  g_autofree char *qualified = gt_readable_name(symbol);
  size_t index = 0;
  const json_t *entry = NULL;
  json_array_foreach (list_in(settings, list), index, entry) {
    if (is_called(symbol, qualified, name_of(entry), text_at(entry, "prefix")))
      return entry;
  }
  return NULL;
}

bool gt_settings_list(const gt_settings *settings, const char *list, const char *symbol) {
  return find(settings, list, symbol);
}

const char *gt_settings_token_form(const gt_settings *settings, const char *symbol) {
  return text_at(find(settings, "allocators", symbol), "token_form");
}

bool gt_settings_is_token_form(const gt_settings *settings, const char *symbol) {
  size_t index = 0;
  const json_t *entry = NULL;
  json_array_foreach (list_in(settings, "allocators"), index, entry) {
    if (g_strcmp0(text_at(entry, "token_form"), symbol) == 0)
      return true;
  }
  return false;
}

bool gt_settings_silence(const gt_settings *settings, const char *rule, const char *function) {
  g_autofree char *qualified = function ? gt_readable_name(function) : NULL;
  size_t index = 0;
  const json_t *entry = NULL;
  json_array_foreach (list_in(settings, "silence"), index, entry) {
    const char *only = text_at(entry, "function");
    if (strcmp(name_of(entry), rule) == 0 &&
        (!only || (function && is_called(function, qualified, only, false))))
      return true;
  }
  return false;
}

bool gt_settings_silence_reads(const gt_settings *settings, const char *resource) {
  return resource && find(settings, "silence_reads", resource);
}
