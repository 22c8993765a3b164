/* Puts a report's errors and leaks into words, for the terminal, the page and SARIF alike. */
#include "report.h"

typedef struct error_kind {
  const char *name, *summary;
  /* The message is `before`, the object, and `after`. */
  const char *before, *after;
} error_kind;

static const error_kind kinds[] = {
    {"overflow", "an access outside the object that its pointer or index belongs to",
     "access past the end of ", ""},
    {"use-after-free", "an access to memory that has been freed", "use of ", ""},
    {"double-free", "a free of memory that has been freed already", "second free of ", ""},
    {"invalid-free", "a free of an address that no allocation gave",
     "free of an address that is not the start of ", ""},
    {"mismatched-free", "a free that is not the partner of its allocation", "mismatched free of ",
     ""},
    {"wrong-type", "a reference that leads to no object of its type", "access to what is not ", ""},
    {"uninitialized", "a read of memory that nothing has written", "read of part of ",
     " that nothing wrote"},
    {"race", "two threads' accesses, one of them a write, with no barrier between them", "race on ",
     ""},
    {"nan", "a store of a NaN", "NaN stored in ", ""},
    {"assert", "an assertion that failed", "assertion failed", ""},
    {"leak", "a block of the device heap that was never freed", "leak of ", ""},
    {"buffer-leak", "a buffer that the host never freed", "leak of ", ""},
};

static const error_kind *find_kind(const char *name) {
  for (size_t i = 0; i < GT_LENGTH_OF(kinds); i++)
    if (strcmp(name, kinds[i].name) == 0)
      return &kinds[i];
  return NULL;
}

const char *gt_summary_of_rule(const char *rule) {
  return find_kind(rule) ? find_kind(rule)->summary : rule;
}

typedef struct memory_sort {
  const char *name, *noun;
  bool is_allocated; /* and so known by its type; the others are declared, and have names */
} memory_sort;

/* The first is that of a row that names none. */
static const memory_sort sorts[] = {{"heap", "block", true},    {"buffer", "buffer", true},
                                    {"shared", "shared array"}, {"local", "local"},
                                    {"global", "global"},       {"resource", "resource"}};

static const memory_sort *sort_of(const json_t *error) {
  static const memory_sort unknown = {"", "piece of memory"};
  const char *name = gt_text_at(error, "memory");
  for (size_t i = 0; i < GT_LENGTH_OF(sorts); i++)
    if (!*name || strcmp(name, sorts[i].name) == 0)
      return &sorts[i];
  return &unknown;
}

static bool is_kind(const json_t *error, const char *kind) {
  return strcmp(gt_text_at(error, "kind"), kind) == 0;
}

/* Such as "a freed block of 'Node'", or "the shared array 'tile'". */
static char *describe_object(const json_t *error) {
  const memory_sort *sort = sort_of(error);
  const char *name = gt_text_at(error, "type");
  const char *state = is_kind(error, "use-after-free") ? "freed " : "";
  if (!*name)
    return gt_format("a %s%s", state, sort->noun);
  return sort->is_allocated ? gt_format("a %s%s of '%s'", state, sort->noun, name)
                            : gt_format("the %s%s '%s'", state, sort->noun, name);
}

static char *describe_fault(const json_t *error) {
  const error_kind *kind = find_kind(gt_text_at(error, "kind"));
  bool has_object = *gt_text_at(error, "type") || *gt_text_at(error, "memory");
  GT_AUTOFREE char *object = describe_object(error);
  if (!kind)
    return gt_format("%s%s%s", gt_text_at(error, "kind"), has_object ? " in " : "",
                     has_object ? object : "");
  if (is_kind(error, "assert"))
    return gt_format("%s", kind->before);
  if (is_kind(error, "nan") && !has_object)
    return gt_format("NaN stored");
  if (is_kind(error, "invalid-free") && sort_of(error) == sorts && !*gt_text_at(error, "type"))
    return gt_format("free of an address that the heap did not hand out");
  if (is_kind(error, "overflow") && gt_number_at(error, "offset") < 0)
    return gt_format("access before the start of %s", object);
  return gt_format("%s%s%s", kind->before, object, kind->after);
}

static char *describe_error(const json_t *error) {
  GT_AUTOFREE char *fault = describe_fault(error);
  json_int_t count = gt_number_at(error, "count");
  return count > 1 ? gt_format("%s, %lld times", fault, count) : gt_format("%s", fault);
}

static void write_amount(FILE *text, const json_t *error, const char *key) {
  const char *unit = *gt_text_at(error, "unit") ? gt_text_at(error, "unit") : "byte";
  fprintf(text, "%lld %s%s", gt_number_at(error, key), unit, gt_plural(gt_number_at(error, key)));
}

/* Such as "it is a write of 4 bytes at offset 64, and the buffer has 64 bytes"; NULL if the row says
 * none of that. */
static char *describe_extent(const json_t *error) {
  const char *access = gt_text_at(error, "access");
  bool has_offset = json_object_get(error, "offset");
  bool has_access = *access || has_offset || json_object_get(error, "size");
  if (!has_access && !json_object_get(error, "object_size"))
    return NULL;
  gt_writer text;
  gt_start_writing(&text);
  if (has_access)
    fputs(gt_number_at(error, "count") > 1 ? "one of them is" : "it is", text.stream);
  if (*access)
    fprintf(text.stream, " a %s", access);
  if (json_object_get(error, "size")) {
    fputs(*access ? " of " : " an access of ", text.stream);
    write_amount(text.stream, error, "size");
  }
  if (has_offset)
    fprintf(text.stream, " at %s %lld", *gt_text_at(error, "unit") ? "index" : "offset",
            gt_number_at(error, "offset"));
  if (json_object_get(error, "object_size")) {
    fprintf(text.stream, "%sthe %s has ", has_access ? ", and " : "", sort_of(error)->noun);
    write_amount(text.stream, error, "object_size");
  }
  return gt_finish_writing(&text);
}

/* An object with that message, which it takes and frees, and that place. */
static json_t *statement(const json_t *place, char *message) {
  json_t *made =
      json_pack("{ss ss sI sO*}", "message", message, "file", gt_text_at(place, "file"), "line",
                gt_number_at(place, "line"), "instruction", json_object_get(place, "instruction"));
  free(message);
  return made;
}

static void add_line_note(json_t *notes, const json_t *place, const char *caption, char *message) {
  json_t *note = statement(place, message);
  json_object_set_new(note, "caption", json_string(caption));
  json_array_append_new(notes, note);
}

static json_t *notes_on(const json_t *error) {
  json_t *notes = json_array();
  const json_t *allocated = json_object_get(error, "allocated");
  const json_t *freed = json_object_get(error, "freed");
  const json_t *other = json_object_get(error, "other");
  if (other)
    add_line_note(notes, other, "Other access at",
                  *gt_text_at(other, "access")
                      ? gt_format("the other access, a %s, is here", gt_text_at(other, "access"))
                      : gt_format("the other access is here"));
  if (allocated && sort_of(error)->is_allocated)
    add_line_note(notes, allocated, "Allocated at", gt_format("it was allocated here"));
  else if (allocated)
    add_line_note(notes, allocated, "Declared at", gt_format("it was declared here"));
  if (freed)
    add_line_note(notes, freed, "Freed at", gt_format("it was freed here"));
  char *extent = describe_extent(error);
  if (extent)
    json_array_append_new(notes, statement(error, extent));
  if (*gt_text_at(error, "detail"))
    json_array_append_new(notes, statement(error, gt_format("%s", gt_text_at(error, "detail"))));
  return notes;
}

json_t *gt_error_finding(const json_t *error) {
  json_t *finding = statement(error, describe_error(error));
  json_object_update_new(finding,
                         json_pack("{ss ss ss so}", "rule", gt_text_at(error, "kind"), "severity",
                                   gt_is_warning(error) ? "warning" : "error", "type",
                                   gt_text_at(error, "type"), "notes", notes_on(error)));
  return finding;
}

json_t *gt_error_findings(const json_t *report) {
  json_t *findings = json_array();
  GT_FOR_REPORT_ROWS (error, report, "errors") {
    json_array_append_new(findings, gt_error_finding(error));
  }
  return findings;
}

static json_t *leak_finding(const gt_account *account, const json_t *site) {
  const char *type = gt_text_at(site, "type");
  json_int_t bytes = gt_number_at(site, "leaked_bytes");
  json_t *finding =
      statement(site, gt_describe_leak(account, type, gt_number_at(site, "leaked"), bytes));
  json_object_update_new(finding,
                         json_pack("{ss ss ss s[] sI}", "rule", account->leak_rule, "severity",
                                   "warning", "type", type, "notes", "bytes", bytes));
  return finding;
}

json_t *gt_leak_findings(const json_t *report) {
  json_t *findings = json_array();
  for (const gt_account *account = gt_accounts; account < gt_accounts + GT_ACCOUNTS; account++) {
    GT_FOR_REPORT_ROWS (site, report, account->sites) {
      if (gt_number_at(site, "leaked"))
        json_array_append_new(findings, leak_finding(account, site));
    }
  }
  return findings;
}
