#include "names.h"

#include "passes/support/ir.h"

char *gt_ptx_function_name(const char *symbol) {
  /* In relocatable code, nvcc puts the file's identity before a static function's symbol. */
  const char *mangled = g_str_has_prefix(symbol, "__nv_static_") ? strstr(symbol, "__Z") : NULL;
  const char *start = mangled ? mangled + 1 : symbol;
  /* A copy of a function has a suffix, which starts with a dot in IR and with "_$_" in PTX. */
  const char *suffix = strstr(start, "_$_");
  g_autofree char *original =
      g_strndup(start, suffix ? (size_t)(suffix - start) : strcspn(start, "."));
  g_autofree char *readable = gt_readable_name(original);
  /* nvcc puts static functions into a namespace that is named for the file, and Numba spells
   * a function's options in tags. Julia adds a number that differs from run to run. */
  g_auto(GStrv) parts = g_regex_split_simple(
      "\\b_INTERNAL_\\w+::|\\[abi:[^]]*]|^julia_(\\w+)_\\d+$", readable, G_REGEX_RAW, 0);
  return g_strjoinv("", parts);
}
