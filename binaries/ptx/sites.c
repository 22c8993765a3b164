#include "sites.h"

#include "names.h"

#include <inttypes.h>

static const char *keep(gt_ptx_sites *all, char *text) {
  const char *kept = g_string_chunk_insert_const(all->texts, text);
  g_free(text);
  return kept;
}

/* nvcc writes every path in full, where Clang leaves out the working folder. */
static const char *as_clang_names(const char *file) {
  g_autofree char *folder = g_get_current_dir();
  size_t length = strlen(folder);
  return strncmp(file, folder, length) == 0 && file[length] == '/' ? file + length + 1 : file;
}

/* A call in a library's header belongs to the line of the user's that led there. */
static const gt_ptx_frame *users_frame(const gt_ptx_frame *frame) {
  while (frame->outer && gt_is_library_file(frame->file))
    frame = frame->outer;
  return frame;
}

static gt_ptx_site place(gt_ptx_sites *all, const gt_ptx_use *use, const char *name,
                         bool is_temporary) {
  gt_ptx_site site = {.use = use, .function = use->allocator->name, .file = name};
  if (!use->frame)
    return site;
  const gt_ptx_frame *frame = users_frame(use->frame);
  site.function = frame->function;
  if (frame->file) {
    site.file = keep(all, g_strdup(as_clang_names(frame->file)));
    site.line = frame->line;
    site.column = frame->column;
  } else if (!is_temporary) {
    site.line = use->name.line;
  }
  return site;
}

static char *describe(const gt_ptx_site *site) {
  if (!site->use->frame)
    return g_strdup_printf("pointer to %s in %s", site->function, basename(site->file));
  g_autofree char *function = gt_ptx_function_name(site->function);
  return site->line ? g_strdup_printf("%s at %s:%u", function, basename(site->file), site->line)
                    : g_strdup_printf("%s in %s", function, basename(site->file));
}

static char *add_column(const gt_ptx_site *site) {
  return g_strdup_printf("%s:%u", site->type.origin.type, site->column);
}

static char *add_size(const gt_ptx_site *site) {
  return site->use->has_size
             ? g_strdup_printf("%s (%" PRIu64 " B)", site->type.origin.type, site->use->size)
             : g_strdup(site->type.origin.type);
}

/* Lengthens the names that several sites share, where that tells some of them apart. */
static void tell_apart(gt_ptx_sites *all, const GPtrArray *untyped,
                       char *(*lengthen)(const gt_ptx_site *)) {
  /* Kept texts are equal just when their addresses are. */
  g_autoptr(GHashTable) first_longer = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < untyped->len; i++) {
    const gt_ptx_site *site = untyped->pdata[i];
    void *name = (void *)site->type.origin.type;
    void *longer = (void *)keep(all, lengthen(site));
    if (!g_hash_table_contains(first_longer, name))
      g_hash_table_insert(first_longer, name, longer);
    else if (g_hash_table_lookup(first_longer, name) != longer)
      g_hash_table_add(shared, name);
  }
  for (unsigned i = 0; i < untyped->len; i++) {
    gt_ptx_site *site = untyped->pdata[i];
    if (g_hash_table_contains(shared, site->type.origin.type))
      site->type.origin.type = keep(all, lengthen(site));
  }
}

static void name_untyped(gt_ptx_sites *all) {
  g_autoptr(GPtrArray) untyped = g_ptr_array_new();
  for (unsigned i = 0; i < all->sites->len; i++) {
    gt_ptx_site *site = &g_array_index(all->sites, gt_ptx_site, i);
    if (*site->type.origin.type || site->use->allocator->operation == GT_RELEASE)
      continue;
    site->type.origin.type = keep(all, describe(site));
    g_ptr_array_add(untyped, site);
  }
  tell_apart(all, untyped, add_column);
  /* One inlined wrapper serves many types, and their sizes are all that is left of them. */
  tell_apart(all, untyped, add_size);
}

static void give_type(gt_ptx_site *site, const gt_ptx_type *type) {
  site->type = type && type->origin.type ? *type : (gt_ptx_type){{.type = "", .home = ""}};
  gt_origin *origin = &site->type.origin;
  if (!origin->file)
    *origin = (gt_origin){origin->type, origin->home, site->file, site->line, ""};
}

static char *identity_of(const gt_ptx_site *site) {
  const gt_origin *origin = &site->type.origin;
  return g_strdup_printf("%s\n%d %" PRIu64 "\n%s\n%s:%u:%u\n%s\n%s\n%s:%u\n%s",
                         site->use->prototype->name, site->use->has_size, site->use->size,
                         site->function, site->file, site->line, site->column, origin->type,
                         origin->home, origin->file, origin->line, origin->chain);
}

gt_ptx_sites *gt_ptx_find_sites(const GArray *uses, const gt_ptx_type *types, const char *name,
                                bool is_temporary) {
  gt_ptx_sites *all = g_new(gt_ptx_sites, 1);
  *all = (gt_ptx_sites){g_array_new(false, false, sizeof(gt_ptx_site)), g_new(unsigned, uses->len),
                        g_string_chunk_new(1024)};
  g_autoptr(GHashTable) indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < uses->len; i++) {
    gt_ptx_site site = place(all, &g_array_index(uses, gt_ptx_use, i), name, is_temporary);
    give_type(&site, types ? &types[i] : NULL);
    g_autofree char *identity = identity_of(&site);
    if (!g_hash_table_contains(indices, identity)) {
      g_hash_table_insert(indices, g_strdup(identity), GUINT_TO_POINTER(all->sites->len));
      g_array_append_val(all->sites, site);
    }
    all->of_use[i] = GPOINTER_TO_UINT(g_hash_table_lookup(indices, identity));
  }
  name_untyped(all);
  return all;
}

void gt_ptx_dispose_sites(gt_ptx_sites *sites) {
  g_array_unref(sites->sites);
  g_free(sites->of_use);
  g_string_chunk_free(sites->texts);
  g_free(sites);
}
