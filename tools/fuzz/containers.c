/* A DXIL container, each part of it that we read ourselves, and a PDB. LLVM reads the bitcode. */
#include "binaries/dxil/debug_file.h"
#include "binaries/dxil/pipeline_state.h"
#include "binaries/dxil/runtime_data.h"
#include "fuzz.h"

static const gt_check_binding buffer = {'u', GTC_DEFAULT_SPACE, GTC_DEFAULT_REGISTER};

static void edit_signature(GString *part) {
  g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(gt_check_binding));
  bool is_damaged = gt_list_root_descriptors(part, bindings) != NULL;
  bool is_refused = gt_add_root_uav(part, buffer) != NULL;
  g_assert(is_refused || !is_damaged);
}

static void edit_library(GString *part) {
  g_autoptr(GArray) bindings = g_array_new(false, false, sizeof(gt_check_binding));
  gt_list_subobjects_descriptors(part, bindings);
  g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
  g_hash_table_add(users, "main");
  gt_update_runtime_data(part, &(gt_library_change){buffer, true, 1, true, users, users});
}

static void edit_pipeline(GString *part) { gt_list_uav_for_pipeline(part, buffer); }

void fuzz_container(const char *bytes, size_t size) {
  static const struct {
    const char *part;
    void (*edit)(GString *);
  } editors[] = {{"RTS0", edit_signature}, {"RDAT", edit_library}, {"PSV0", edit_pipeline}};
  gt_is_root_uav(bytes, size, 0, 0);
  gt_diagnostics diagnostics = {0};
  g_autoptr(gt_container) container = gt_read_any_container(bytes, size, "shader", &diagnostics);
  g_assert(!container == (diagnostics.errors > 0));
  if (!container)
    return;
  g_free(gt_name_of_debug_file(container));
  for (size_t i = 0; i < G_N_ELEMENTS(editors); i++)
    if (gt_find_part(container, editors[i].part))
      editors[i].edit(gt_find_part(container, editors[i].part));

  g_autoptr(GString) written = g_string_new("");
  gt_write_container(container, written);
  g_autoptr(gt_container) again =
      gt_read_any_container(written->str, written->len, "", &diagnostics);
  g_assert(again && !again->has_wrong_signature && again->parts->len == container->parts->len);
}

/* The empty container has no hash, so no PDB is its own. */
void fuzz_pdb(const char *bytes, size_t size) {
  g_autoptr(GArray) parts = g_array_new(false, false, sizeof(gt_part));
  const char *problem =
      gt_embed_debug_file(&(gt_container){parts}, &(GString){(char *)bytes, size});
  g_assert(problem);
}
