#include "writer.h"

gt_record *gt_new_record(unsigned code) {
  gt_record *record = g_array_sized_new(false, false, sizeof(uint64_t), 16);
  gt_add_field(record, code);
  return record;
}

void gt_add_field(gt_record *record, uint64_t field) { g_array_append_val(record, field); }

void gt_add_fields(gt_record *record, const uint64_t *fields, size_t count) {
  g_array_append_vals(record, fields, (unsigned)count);
}

void gt_add_characters(gt_record *record, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++)
    gt_add_field(record, (unsigned char)text[i]);
}

void gt_add_signed_field(gt_record *record, int64_t field) {
  gt_add_field(record, field < 0 ? -(uint64_t)field << 1 | 1 : (uint64_t)field << 1);
}

/* Its logarithm plus 1, and 0 for none. */
uint64_t gt_encode_alignment(unsigned bytes) { return bytes ? g_bit_storage(bytes) : 0; }

static void emit(gt_bitstream *stream, const gt_record *record) {
  const uint64_t *words = &g_array_index(record, uint64_t, 0);
  gt_bitstream_record(stream, (unsigned)words[0], words + 1, record->len - 1);
}

void gt_emit_record(gt_bitstream *stream, gt_record *record) {
  emit(stream, record);
  g_array_unref(record);
}

void gt_emit_block(gt_bitstream *stream, unsigned block, const GPtrArray *records) {
  if (!records->len)
    return;
  gt_bitstream_enter_block(stream, block);
  for (unsigned i = 0; i < records->len; i++)
    emit(stream, records->pdata[i]);
  gt_bitstream_exit_block(stream);
}

static void free_key(void *key) { g_string_free(key, true); }

/* Its keys are GStrings, as which a lookup needs to allocate nothing. */
gt_numbering gt_new_numbering(void) {
  return (gt_numbering){
      g_hash_table_new_full((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, free_key, NULL),
      g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
}

void gt_clear_numbering(gt_numbering *numbering) {
  g_hash_table_unref(numbering->numbers);
  g_ptr_array_unref(numbering->records);
}

bool gt_find_number(const gt_numbering *numbering, gt_key key, unsigned *number) {
  const GString bytes = {(char *)key.bytes, key.size};
  void *found = NULL;
  bool exists = g_hash_table_lookup_extended(numbering->numbers, &bytes, NULL, &found);
  *number = GPOINTER_TO_UINT(found);
  return exists;
}

unsigned gt_give_number(gt_numbering *numbering, gt_key key, gt_record *record) {
  g_hash_table_insert(numbering->numbers, g_string_new_len(key.bytes, (gssize)key.size),
                      GUINT_TO_POINTER(numbering->count));
  if (record)
    g_ptr_array_add(numbering->records, record);
  return numbering->count++;
}

void gt_cannot_write(gt_writer *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!writer->problem)
    writer->problem = g_strdup_vprintf(format, arguments);
  va_end(arguments);
}
