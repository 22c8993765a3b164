#include "cpu_features.h"

#include "passes/support/ir.h"
#include "tools/cli/clang_arguments.h"

#define OPTION "-target-feature"
#define ATTRIBUTE "target-features"

/* NULL unless this option turns one off. */
static const char *feature_turned_off(const GPtrArray *options, unsigned at) {
  bool is_feature = at + 1 < options->len && g_strcmp0(options->pdata[at], OPTION) == 0;
  return is_feature && g_str_has_prefix(options->pdata[at + 1], "-") ? options->pdata[at + 1]
                                                                     : NULL;
}

static char **features_of(LLVMValueRef function) {
  g_autofree char *list = gt_string_attribute(function, ATTRIBUTE);
  return g_strsplit(list ? list : "", ",", -1);
}

/* A function also names the features that depend on those of the options. */
static GHashTable *find_turned_off(const gt_cc1 *cc1, LLVMModuleRef module) {
  GHashTable *off = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < cc1->options->len; i++)
    if (feature_turned_off(cc1->options, i))
      g_hash_table_add(off, g_strdup(feature_turned_off(cc1->options, i)));
  if (!module || !g_hash_table_size(off))
    return off;
  GT_FOR_FUNCTIONS (function, module) {
    g_auto(GStrv) features = features_of(function);
    for (char **feature = features; *feature; feature++)
      if (**feature == '-')
        g_hash_table_add(off, g_strdup(*feature));
  }
  return off;
}

/* Only a target machine knows its features, so our Clang compiles an empty module with them. */
static void keep_the_unknown(GHashTable *features, const char *triple) {
  g_autoptr(GPtrArray) query = gt_new_arguments();
  g_ptr_array_add(query, gt_llvm_tool("clang"));
  gt_add_arguments(query, "-cc1", "-triple", triple, "-S", "-o", "-", "-x", "ir", "/dev/null",
                   NULL);
  g_autoptr(GList) names = g_hash_table_get_keys(features);
  for (const GList *name = names; name; name = name->next)
    gt_add_arguments(query, OPTION, name->data, NULL);
  g_autofree char *said = gt_messages_of(query, NULL);
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *complaint = g_strdup_printf("'%s' is not a recognized", (char *)name->data);
    if (!strstr(said, complaint))
      g_hash_table_remove(features, name->data);
  }
}

static void drop_from_function(LLVMValueRef function, GHashTable *unknown) {
  g_auto(GStrv) features = features_of(function);
  g_autoptr(GString) kept = g_string_new("");
  for (char **feature = features; *feature; feature++)
    if (!g_hash_table_contains(unknown, *feature))
      g_string_append_printf(kept, "%s%s", kept->len ? "," : "", *feature);
  if (*features)
    LLVMAddTargetDependentFunctionAttr(function, ATTRIBUTE, kept->str);
}

void gt_drop_unknown_features(gt_cc1 *cc1, LLVMModuleRef module) {
  const char *triple = gt_argument_value(cc1->options, "-triple", "-triple=");
  if (!triple || gt_is_device_compile(cc1->options))
    return;
  g_autoptr(GHashTable) features = find_turned_off(cc1, module);
  if (!g_hash_table_size(features))
    return;
  keep_the_unknown(features, triple);
  for (unsigned i = cc1->options->len; i--;) {
    const char *feature = feature_turned_off(cc1->options, i);
    if (feature && g_hash_table_contains(features, feature))
      g_ptr_array_remove_range(cc1->options, i, 2);
  }
  if (!module)
    return;
  GT_FOR_FUNCTIONS (function, module) {
    drop_from_function(function, features);
  }
}
