#include "module.h"

#include "forwarders.h"
#include "lines.h"
#include "runtime-gpu/abi.h"

typedef struct reader {
  gt_ptx_words words;
  gt_ptx_module *module;
  gt_ptx_lines *lines;
  gt_ptx_function *function; /* whose body is being read */
  GArray *statement;         /* the gt_ptx_word that were taken last */
  GHashTable *allocators;    /* those that have been declared, by name */
  GHashTable *constants;  /* the arguments of the next call that are, by their parameters' names */
  GHashTable *forwarders; /* see forwarders.h */
} reader;

/* Gives GT_PTX_END past the statement's end. */
static gt_ptx_word word(const reader *r, unsigned index) {
  return index < r->statement->len ? g_array_index(r->statement, gt_ptx_word, index)
                                   : (gt_ptx_word){GT_PTX_END, "", ""};
}

static unsigned find(const reader *r, unsigned from, const char *text) {
  while (from < r->statement->len && !gt_ptx_is(word(r, from), text))
    from++;
  return from;
}

static bool has(const reader *r, const char *text) { return find(r, 0, text) < r->statement->len; }

static void match_bracket(reader *r, GString *wanted, gt_ptx_word sign) {
  static const char opening[] = "([{";
  static const char closing[] = ")]}";
  const char *opens = strchr(opening, *sign.start);
  bool closes = strchr(closing, *sign.start);
  if (opens)
    g_string_append_c(wanted, closing[opens - opening]);
  else if (closes && !wanted->len)
    gt_ptx_fail(&r->words, sign, "expected ';' before '%c'", *sign.start);
  else if (closes && wanted->str[wanted->len - 1] == *sign.start)
    g_string_truncate(wanted, wanted->len - 1);
  else if (closes || *sign.start == ';')
    gt_ptx_fail(&r->words, sign, "expected '%c'", wanted->str[wanted->len - 1]);
}

/* Adds words to the statement up to its semicolon. Says whether it stopped at a function's body
 * instead. */
static bool take_statement(reader *r) {
  gt_ptx_words *words = &r->words;
  g_autoptr(GString) wanted = g_string_new("");
  bool is_function = false;
  while (wanted->len || !gt_ptx_accept(words, ";")) {
    if (is_function && !wanted->len && gt_ptx_is(words->next, "{"))
      return true;
    gt_ptx_word next = gt_ptx_take(words);
    g_array_append_val(r->statement, next);
    if (next.kind == GT_PTX_END) {
      gt_ptx_fail(words, word(r, 0), "the file ends within this statement");
      break;
    }
    if (next.kind == GT_PTX_SIGN)
      match_bracket(r, wanted, next);
    /* A kernel may have a .pragma, with its semicolon, before its body. */
    if (is_function && next.kind == GT_PTX_STRING)
      gt_ptx_accept(words, ";");
    is_function |= gt_ptx_is(next, ".func") || gt_ptx_is(next, ".entry");
  }
  return false;
}

static const gt_allocator *allocator_named(const reader *r, gt_ptx_word name) {
  if (name.kind != GT_PTX_NAME || *name.start == '%' || !g_hash_table_size(r->allocators))
    return NULL;
  g_autofree char *text = gt_ptx_text(name);
  return g_hash_table_lookup(r->allocators, text);
}

/* The first name from `from` on that is outside parentheses. That is what a declaration declares,
 * and what a call calls. */
static unsigned find_subject(const reader *r, unsigned from) {
  for (int depth = 0; from < r->statement->len; from++) {
    depth += gt_ptx_is(word(r, from), "(") - gt_ptx_is(word(r, from), ")");
    if (!depth && word(r, from).kind == GT_PTX_NAME)
      break;
  }
  return from;
}

static gt_ptx_use use_of(const reader *r, gt_ptx_word name, const gt_allocator *named) {
  const gt_allocator *end = g_hash_table_lookup(r->forwarders, named->name);
  return (gt_ptx_use){name, end ? end : named, .prototype = named};
}

static void note_addresses(reader *r) {
  for (unsigned i = 0; i < r->statement->len; i++) {
    const gt_allocator *allocator = allocator_named(r, word(r, i));
    if (!allocator)
      continue;
    gt_ptx_use use = use_of(r, word(r, i), allocator);
    g_array_append_val(r->module->uses, use);
  }
}

static bool has_64_bits(gt_ptx_word type) {
  return gt_ptx_is(type, ".b64") || gt_ptx_is(type, ".u64") || gt_ptx_is(type, ".s64");
}

/* st.param.b64 [param0+0], 16 */
static void note_argument(reader *r, unsigned opcode) {
  char *parameter = gt_ptx_text(word(r, find(r, opcode, "[") + 1));
  unsigned value = find(r, opcode, ",") + 1;
  uint64_t number = 0;
  bool is_constant = value + 1 == r->statement->len && gt_ptx_integer(word(r, value), &number) &&
                     has_64_bits(word(r, opcode + 2));
  r->function->does_more_than_call |= word(r, value).kind != GT_PTX_NAME;
  g_hash_table_insert(r->constants, parameter,
                      is_constant ? g_memdup2(&number, sizeof number) : NULL);
}

/* call.uni (retval0), malloc, (param0) */
static void note_call(reader *r, unsigned callee, const gt_allocator *allocator) {
  gt_ptx_use use = use_of(r, word(r, callee), allocator);
  use.frame = gt_ptx_current_frame(r->lines);
  unsigned first = find(r, callee, "(") + 1;
  size_t count = strlen(allocator->parameters);
  if (find(r, first, ")") != first + 2 * count - 1)
    gt_ptx_fail(&r->words, use.name, "'%s' takes %zu argument%s", allocator->name, count,
                count == 1 ? "" : "s");
  const char *size = strchr(allocator->parameters, 's');
  if (size) {
    unsigned index = (unsigned)(size - allocator->parameters);
    g_autofree char *parameter = gt_ptx_text(word(r, first + 2 * index));
    const uint64_t *constant = g_hash_table_lookup(r->constants, parameter);
    use.has_size = constant;
    use.size = constant ? *constant : 0;
  }
  g_array_append_val(r->module->uses, use);
}

static void note_runtime_call(reader *r, gt_ptx_word callee) {
  g_autofree char *name = gt_ptx_text(callee);
  if (!g_str_has_prefix(name, "gpu_"))
    return;
  GArray *calls = g_hash_table_lookup(r->module->runtime_calls, name);
  if (!calls) {
    calls = g_array_new(false, false, sizeof(gt_ptx_use));
    g_hash_table_insert(r->module->runtime_calls, g_steal_pointer(&name), calls);
  }
  g_array_append_vals(calls, &(gt_ptx_use){callee, .frame = gt_ptx_current_frame(r->lines)}, 1);
}

static bool is_runtimes_malloc(gt_ptx_word name) {
  return gt_ptx_is(name, "cudaMalloc") || gt_ptx_is(name, "__cudaCDP2Malloc");
}

static bool is_part_of_a_call(const reader *r) {
  gt_ptx_word first = word(r, 0);
  bool moves = gt_ptx_is(first, "ld") || gt_ptx_is(first, "st");
  return first.kind == GT_PTX_DIRECTIVE || gt_ptx_is(first, "call") || gt_ptx_is(first, "ret") ||
         (moves && gt_ptx_is(word(r, 1), ".param"));
}

static void note_instruction(reader *r) {
  bool is_guarded = gt_ptx_is(word(r, 0), "@");
  unsigned opcode = is_guarded ? find_subject(r, 0) + 1 : 0;
  r->function->does_more_than_call |= !is_part_of_a_call(r);
  if (gt_ptx_is(word(r, opcode), "call")) {
    unsigned callee = find_subject(r, opcode + 1);
    const gt_allocator *allocator = allocator_named(r, word(r, callee));
    r->function->uses_heap |= allocator != NULL;
    if (allocator)
      note_call(r, callee, allocator);
    g_ptr_array_add(r->function->callees, gt_ptx_text(word(r, callee)));
    note_runtime_call(r, word(r, callee));
    if (is_runtimes_malloc(word(r, callee)) && !r->module->runtime_allocation.start)
      r->module->runtime_allocation = word(r, callee);
    g_hash_table_remove_all(r->constants);
    return;
  }
  if (gt_ptx_is(word(r, opcode), "st") && gt_ptx_is(word(r, opcode + 1), ".param"))
    note_argument(r, opcode);
  note_addresses(r);
}

/* The statement is the function's head. */
static void add_function(reader *r, gt_ptx_word name) {
  r->function = g_new(gt_ptx_function, 1);
  *r->function =
      (gt_ptx_function){.span.start = word(r, 0).start,
                        .body = r->words.next.start,
                        .is_kernel = has(r, ".entry"),
                        .is_visible = has(r, ".visible") || has(r, ".weak"),
                        .has_limit = has(r, ".maxnreg") || has(r, ".maxntid") || has(r, ".reqntid"),
                        .callees = g_ptr_array_new_with_free_func(g_free)};
  g_hash_table_insert(r->module->functions, gt_ptx_text(name), r->function);
}

static void dispose_function(void *function) {
  g_ptr_array_unref(((gt_ptx_function *)function)->callees);
  g_free(function);
}

static void read_body(reader *r, gt_ptx_word function) {
  gt_ptx_words *words = &r->words;
  add_function(r, function);
  gt_ptx_enter_function(r->lines, function);
  gt_ptx_expect(words, "{");
  for (size_t depth = 1; depth && !words->failed;) {
    if (gt_ptx_accept_line_info(r->lines)) {
      r->function->does_more_than_call = true;
      continue;
    }
    gt_ptx_word first = gt_ptx_take(words);
    if (first.kind == GT_PTX_END) {
      gt_ptx_fail(words, function, "the file ends within this function");
    } else if (gt_ptx_is(first, "{")) {
      depth++;
    } else if (gt_ptx_is(first, "}")) {
      depth--;
    } else if (first.kind == GT_PTX_NAME && gt_ptx_accept(words, ":")) {
      /* Another way leads to a label, and may have stored other arguments. */
      g_hash_table_remove_all(r->constants);
    } else if (first.kind == GT_PTX_NAME || first.kind == GT_PTX_DIRECTIVE ||
               gt_ptx_is(first, "@")) {
      g_array_set_size(r->statement, 0);
      g_array_append_val(r->statement, first);
      take_statement(r);
      note_instruction(r);
    } else if (!gt_ptx_is(first, ";")) {
      gt_ptx_fail(words, first, "expected an instruction");
    }
  }
  r->function->span.end = words->taken_end;
}

/* Every parameter of every allocator has 64 bits. */
static bool has_parameters_of(const reader *r, unsigned name, const gt_allocator *allocator) {
  size_t all = 0;
  size_t wide = 0;
  for (unsigned i = name; i < r->statement->len; i++) {
    all += gt_ptx_is(word(r, i), ".param") || gt_ptx_is(word(r, i), ".reg");
    wide += gt_ptx_is(word(r, i), ".param") && has_64_bits(word(r, i + 1));
  }
  return all == strlen(allocator->parameters) && wide == all;
}

static void note_external_function(reader *r, unsigned name) {
  g_autofree char *text = gt_ptx_text(word(r, name));
  const gt_allocator *allocator = gt_find_allocator(&gt_target_nvptx, text);
  if (!allocator || allocator->operation == GT_FOREIGN)
    return;
  if (!has_parameters_of(r, name, allocator))
    gt_ptx_fail(&r->words, word(r, name), "'%s' must be declared with %zu of .param .b64", text,
                strlen(allocator->parameters));
  g_hash_table_insert(r->allocators, (void *)allocator->name, (void *)allocator);
  g_array_append_vals(r->module->declarations, &(gt_ptx_span){word(r, 0).start, r->words.taken_end},
                      1);
}

/* The statement is its head. */
static void drop_forwarder(reader *r, unsigned name, bool has_body) {
  const char *start = word(r, 0).start;
  unsigned earlier_uses = r->module->uses->len;
  if (has_body)
    read_body(r, word(r, name));
  g_array_set_size(r->module->uses, earlier_uses);
  g_array_append_vals(r->module->declarations, &(gt_ptx_span){start, r->words.taken_end}, 1);
}

static bool is_forwarder(const reader *r, gt_ptx_word name) {
  const gt_allocator *allocator = allocator_named(r, name);
  return allocator && g_hash_table_contains(r->forwarders, allocator->name);
}

static void read_declaration(reader *r) {
  if (r->words.next.kind != GT_PTX_DIRECTIVE)
    gt_ptx_fail(&r->words, r->words.next, "expected a directive, such as .entry or .global");
  g_array_set_size(r->statement, 0);
  bool has_body = take_statement(r);
  unsigned name = find_subject(r, 0);
  if (has_body && name == r->statement->len)
    gt_ptx_fail(&r->words, word(r, 0), "this function has no name");
  if (r->words.failed)
    return;
  r->module->has_descriptor |= gt_ptx_is(word(r, name), GT_DESCRIPTOR_NAME) ||
                               gt_ptx_is(word(r, name), GT_LAYOUT_DESCRIPTOR_NAME);
  if (has(r, ".func") && is_forwarder(r, word(r, name)))
    drop_forwarder(r, name, has_body);
  else if (has_body)
    read_body(r, word(r, name));
  else if (has(r, ".extern") && has(r, ".func"))
    note_external_function(r, name);
  else
    note_addresses(r);
}

static void read_header(reader *r) {
  gt_ptx_words *words = &r->words;
  gt_ptx_expect(words, ".version");
  r->module->version = gt_ptx_expect_kind(words, GT_PTX_NUMBER, "a version, such as 8.0");
  gt_ptx_expect(words, ".target");
  r->module->target = gt_ptx_expect_kind(words, GT_PTX_NAME, "a processor, such as sm_80");
  while (gt_ptx_accept(words, ","))
    gt_ptx_expect_kind(words, GT_PTX_NAME, "an option of the target");
  r->module->address_size =
      gt_ptx_accept(words, ".address_size") ? gt_ptx_expect_number(words, "32 or 64") : 32;
  r->module->header_end = words->taken_end;
}

static void declare_forwarder(void *name, void *end, void *allocators) {
  (void)end;
  g_hash_table_insert(allocators, name, (void *)gt_find_allocator(&gt_target_nvptx, name));
}

static gt_ptx_module *read_module(const GString *text, const char *name, GHashTable *forwarders,
                                  gt_diagnostics *diagnostics) {
  g_autoptr(gt_ptx_module) module = g_new(gt_ptx_module, 1);
  *module = (gt_ptx_module){
      .uses = g_array_new(false, false, sizeof(gt_ptx_use)),
      .declarations = g_array_new(false, false, sizeof(gt_ptx_span)),
      .line_info = g_array_new(false, false, sizeof(gt_ptx_span)),
      .functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, dispose_function),
      .runtime_calls =
          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
      .owned = g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GArray) statement = g_array_new(false, false, sizeof(gt_ptx_word));
  g_autoptr(GHashTable) allocators = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_hash_table_foreach(forwarders, declare_forwarder, allocators);
  reader r = {gt_ptx_start(text, name, diagnostics),
              module,
              NULL,
              NULL,
              statement,
              allocators,
              constants,
              forwarders};
  r.lines = gt_ptx_start_lines(&r.words, module);
  read_header(&r);
  while (r.words.next.kind != GT_PTX_END)
    if (!gt_ptx_accept_line_info(r.lines))
      read_declaration(&r);
  gt_ptx_finish_lines(r.lines);
  return r.words.failed ? NULL : g_steal_pointer(&module);
}

/* A forwarder's body may come after its calls, so a module that has one is read twice. */
gt_ptx_module *gt_ptx_read(const GString *text, const char *name, gt_diagnostics *diagnostics) {
  g_autoptr(GHashTable) none = g_hash_table_new(g_str_hash, g_str_equal);
  gt_ptx_module *module = read_module(text, name, none, diagnostics);
  g_autoptr(GHashTable) forwarders = module ? gt_ptx_find_forwarders(module->functions) : NULL;
  if (!module || !g_hash_table_size(forwarders))
    return module;
  gt_ptx_dispose(module);
  return read_module(text, name, forwarders, diagnostics);
}

void gt_ptx_dispose(gt_ptx_module *module) {
  g_array_unref(module->uses);
  g_array_unref(module->declarations);
  g_array_unref(module->line_info);
  g_hash_table_unref(module->functions);
  g_hash_table_unref(module->runtime_calls);
  g_ptr_array_unref(module->owned);
  g_free(module);
}
