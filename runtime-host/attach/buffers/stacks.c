#include "stacks.h"

#include "described.h"
#include "report/report.h"
#include "runtime-gpu/abi/site_text.h"
#include "runtime-host/attach/modules.h"

#include <execinfo.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

gt_stack gt_take_stack(void *first) {
  enum { OWN_FRAMES = 8 };
  void *frames[OWN_FRAMES + GT_STACK_FRAMES];
  int depth = backtrace(frames, GT_LENGTH_OF(frames));
  int at = 0;
  while (at < depth && frames[at] != first)
    at++;
  gt_stack stack = {1, {first}};
  while (++at < depth && stack.depth < GT_STACK_FRAMES)
    stack.frames[stack.depth++] = frames[at];
  return stack;
}

json_t *gt_keep_stack(const gt_stack *stack) {
  json_t *frames = json_array();
  for (size_t i = 0; i < stack->depth; i++) {
    uintptr_t offset = 0;
    /* A return address may belong to the line after the call. */
    GT_AUTOFREE char *path = gt_module_at((uintptr_t)stack->frames[i] - 1, &offset);
    json_array_append_new(frames, json_pack("{so so}", "module", json_string_nocheck(path),
                                            "offset", json_sprintf("0x%" PRIxPTR, offset)));
  }
  return frames;
}

/* addr2line */

/* NULL if it cannot be started. `offsets` is an object, whose keys are what is asked. */
static FILE *start_addr2line(const char *module, json_t *offsets, pid_t *child) {
  const char *start[] = {"addr2line",  "--addresses", "--functions", "--inlines",
                         "--demangle", "--exe",       module};
  size_t count = GT_LENGTH_OF(start);
  GT_AUTOFREE const char **arguments =
      gt_allocate_array(count + json_object_size(offsets) + 1, sizeof *arguments);
  memcpy(arguments, start, sizeof start);
  for (void *at = json_object_iter(offsets); at; at = json_object_iter_next(offsets, at))
    arguments[count++] = json_object_iter_key(at);

  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return NULL;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  /* With no environment, it loads none of the program's preloaded tools. */
  int error =
      posix_spawnp(child, arguments[0], &actions, NULL, (char **)arguments, (char *[]){NULL});
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error)
    close(ends[0]);
  return error ? NULL : fdopen(ends[0], "r");
}

/* `place` is "FILE:LINE", and may have a remark after that. */
static json_t *read_place(const char *function, const char *place) {
  const char *colon = strrchr(place, ':');
  size_t file = colon ? (size_t)(colon - place) : 0;
  return json_pack("{so so sI}", "function", gt_json_from_bytes(function, strlen(function)), "file",
                   gt_json_from_bytes(place, file), "line",
                   (json_int_t)(colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0));
}

/* Fills the list under each offset with its places, from the innermost inlined function out. For
 * each offset addr2line repeats that, and then gives pairs of lines: a function and a place. */
static void ask_addr2line(const char *module, json_t *offsets) {
  pid_t child = 0;
  FILE *answers = start_addr2line(module, offsets, &child);
  if (!answers)
    return;
  GT_AUTOFREE char *line = NULL;
  GT_AUTOFREE char *place = NULL;
  size_t line_room = 0;
  size_t place_room = 0;
  json_t *places = NULL;
  while (getline(&line, &line_room, answers) > 0) {
    if (strncmp(line, "0x", 2) == 0) {
      GT_AUTOFREE char *offset = gt_format("0x%llx", strtoull(line, NULL, 16));
      places = json_object_get(offsets, offset);
    } else if (getline(&place, &place_room, answers) > 0) {
      json_array_append_new(places, read_place(line, place));
    }
  }
  fclose(answers);
  waitpid(child, NULL, 0);
}

/* From places to a site */

static bool is_library_file(const char *file) {
  static const char *const patterns[] = {GT_LIBRARY_FILES};
  for (size_t i = 0; i < GT_LENGTH_OF(patterns); i++)
    if (fnmatch(patterns[i], file, 0) == 0)
      return true;
  return false;
}

/* The T of a function such as cudaMalloc<T> or vector_base<T, A>::allocate, or NULL. */
static json_t *type_in(const char *function) {
  static const char *const templates[] = {"Malloc<",      "MallocManaged<", "MallocAsync<",
                                          "MallocPitch<", "MallocHost<",    "HostAlloc<",
                                          "vector_base<"};
  for (size_t i = 0; i < GT_LENGTH_OF(templates); i++) {
    const char *start = strstr(function, templates[i]);
    if (!start)
      continue;
    start += strlen(templates[i]);
    size_t length = 0;
    for (int depth = 0; start[length] && (depth || !strchr(",>", start[length])); length++)
      depth += !!strchr("<(", start[length]) - !!strchr(">)", start[length]);
    while (length && start[length - 1] == ' ')
      length--;
    return strncmp(start, "void>", strlen("void>")) ? gt_json_from_bytes(start, length) : NULL;
  }
  return NULL;
}

static void name_by_offset(json_t *site, const json_t *frame) {
  GT_AUTOFREE char *name =
      gt_format("%s+%s", basename(gt_text_at(frame, "module")), gt_text_at(frame, "offset"));
  json_object_set_new(site, "file", gt_json_from_bytes(name, strlen(name)));
}

/* `modules` leads from a module to its offsets, and from those to their places. */
static void resolve_site(json_t *site, const json_t *modules) {
  GT_FOR_REPORT_ROWS (frame, site, "stack") {
    const json_t *offsets = json_object_get(modules, gt_text_at(frame, "module"));
    name_by_offset(site, frame);
    if (!gt_has_rows(offsets, gt_text_at(frame, "offset")))
      return;
    GT_FOR_REPORT_ROWS (place, offsets, gt_text_at(frame, "offset")) {
      bool has_line = gt_number_at(place, "line");
      bool is_users = has_line && !is_library_file(gt_text_at(place, "file"));
      json_t *type = is_users ? NULL : type_in(gt_text_at(place, "function"));
      if (type)
        json_object_set_new(site, "type", type);
      if (is_users) {
        json_object_set(site, "file", json_object_get(place, "file"));
        json_object_set(site, "line", json_object_get(place, "line"));
      }
      if (is_users || !(has_line || type))
        return;
    }
  }
}

static json_t *users_places(const json_t *site, const json_t *modules) {
  json_t *places = json_array();
  GT_FOR_REPORT_ROWS (frame, site, "stack") {
    const json_t *offsets = json_object_get(modules, gt_text_at(frame, "module"));
    GT_FOR_REPORT_ROWS (place, offsets, gt_text_at(frame, "offset")) {
      if (!gt_number_at(place, "line"))
        return places;
      if (!is_library_file(gt_text_at(place, "file")))
        json_array_append(places, place);
    }
  }
  return places;
}

void gt_resolve_stacks(json_t *sites) {
  json_auto_t *modules = json_object();
  size_t index = 0;
  json_t *site = NULL;
  json_array_foreach (sites, index, site) {
    GT_FOR_REPORT_ROWS (frame, site, "stack") {
      const char *module = gt_text_at(frame, "module");
      if (!json_object_get(modules, module))
        json_object_set_new_nocheck(modules, module, json_object());
      json_object_set_new(json_object_get(modules, module), gt_text_at(frame, "offset"),
                          json_array());
    }
  }
  const char *module = NULL;
  json_t *offsets = NULL;
  json_object_foreach (modules, module, offsets) {
    ask_addr2line(module, offsets);
  }
  json_array_foreach (sites, index, site) {
    resolve_site(site, modules);
    json_auto_t *places = users_places(site, modules);
    gt_apply_description(site, places);
    json_object_del(site, "stack");
  }
}
