#include "debug_file.h"

/* A PDB is a file of blocks. Its header names the block that lists those of the directory, which has
 * the number of streams, the size of each, and then the blocks of each. LLVM reads this too, but
 * only through C++, and it trusts these numbers. */
static const char magic[] = "Microsoft C/C++ MSF 7.00\r\n\032DS";
enum { BLOCK_SIZE_AT = 32, DIRECTORY_SIZE_AT = 44, DIRECTORY_LIST_AT = 52 };
enum { SMALLEST_BLOCK = 512, CONTAINER_STREAM = 5 };
/* In the part ILDN, after its flags and its length. */
enum { NAME_AT = 4 };

char *gt_name_of_debug_file(const gt_container *container) {
  const GString *part = gt_find_part(container, "ILDN");
  bool is_needed = part && part->len > NAME_AT && !gt_find_part(container, "ILDB");
  return is_needed ? g_strdup(part->str + NAME_AT) : NULL;
}

/* Joins the blocks whose numbers start at `at` in `list`. NULL if the file lacks one. */
static GString *join_blocks(const GString *pdb, const GString *list, uint64_t at, uint32_t size) {
  uint64_t block_size = gt_word_at(pdb, BLOCK_SIZE_AT);
  g_autoptr(GString) joined = g_string_new("");
  for (; joined->len < size; at += GT_WORD) {
    uint64_t start = gt_word_at(list, at) * block_size;
    uint64_t length = MIN(block_size, size - joined->len);
    if (size > pdb->len || !gt_holds(list, at, GT_WORD) || !gt_holds(pdb, start, length))
      return NULL;
    g_string_append_len(joined, pdb->str + start, (gssize)length);
  }
  return g_steal_pointer(&joined);
}

static GString *read_stream(const GString *pdb, uint64_t stream) {
  uint64_t block_size = gt_word_at(pdb, BLOCK_SIZE_AT);
  if (!g_str_has_prefix(pdb->str, magic) || block_size < SMALLEST_BLOCK)
    return NULL;
  g_autoptr(GString) directory =
      join_blocks(pdb, pdb, gt_word_at(pdb, DIRECTORY_LIST_AT) * block_size,
                  gt_word_at(pdb, DIRECTORY_SIZE_AT));
  uint64_t count = directory ? gt_word_at(directory, 0) : 0;
  if (stream >= count)
    return NULL;
  uint64_t list_at = (1 + count) * GT_WORD;
  for (uint64_t i = 0; i < stream; i++)
    list_at += (gt_word_at(directory, (1 + i) * GT_WORD) + block_size - 1) / block_size * GT_WORD;
  return join_blocks(pdb, directory, list_at, gt_word_at(directory, (1 + stream) * GT_WORD));
}

const char *gt_embed_debug_file(gt_container *container, const GString *pdb) {
  g_autoptr(GString) stream = read_stream(pdb, CONTAINER_STREAM);
  g_autoptr(gt_container) inner =
      stream ? gt_read_any_container(stream->str, stream->len, "", &(gt_diagnostics){0}) : NULL;
  if (!inner)
    return "it is damaged, or is not a shader's PDB";
  const GString *own_hash = gt_find_part(container, "HASH");
  const GString *its_hash = gt_find_part(inner, "HASH");
  if (!own_hash || !its_hash || !g_string_equal(own_hash, its_hash))
    return "it is from another compile";
  const GString *program = gt_find_part(inner, "ILDB");
  if (!program)
    return "it has no lines; compile with -Zi and not -Zs";
  gt_add_part(container, "ILDB", program);
  return NULL;
}
