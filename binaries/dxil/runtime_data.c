/* RDAT has *tables* of rows of words. A word may be an offset into one of three *pools*: of strings,
 * of lists of words, and of bytes. The validator makes the part again from the module and compares
 * every byte. So the pools are filled here in the order of DXC's DxilRDATWriter, and as there, equal
 * things are stored once. */
#include "runtime_data.h"

#include "container.h"

enum { VERSION = 0x10, COUNT_AT = 4, TABLE_HEADER_SIZE = 8, NO_LIST = -1 };
typedef enum piece {
  STRINGS = 1,
  LISTS,
  RESOURCES,
  FUNCTIONS,
  BYTES,
  SUBOBJECTS,
  NODE_IDS,
  PORT_ATTRIBUTES,
  NODE_ATTRIBUTES,
  PORTS, /* a node's inputs and outputs */
  NODES,
  PIECES
} piece;

/* The columns of each table that matter here, and values that they hold. */
enum { CLASS = 0, RESOURCE_NAME = 6, RESOURCE_COLUMNS = 8 };
enum { UAV = 1, RAW_BUFFER = 11, COHERENT = 1 };
enum { NAME, PLAIN_NAME, USED_RESOURCES, CALLEES, STAGE };
enum { FEATURES = 7, LEAST_MODEL = 10, NODE = 12 };
enum { NODE_STAGE = 15, WAVE_OPERATIONS = 0x4000, MODEL_BITS = 0xff, MODEL_6_6 = 0x66 };
enum { KIND, SUBOBJECT_NAME, SIGNATURE_OFFSET, SIGNATURE_SIZE };
enum { ASSOCIATED = 2, EXPORTS = 3, FIRST_HIT_SHADER = 3, LAST_HIT_SHADER = 5 };
enum { GLOBAL_SIGNATURE = 1, LOCAL_SIGNATURE = 2, ASSOCIATION = 8, HIT_GROUP = 11 };
enum { ATTRIBUTES = 2, OUTPUTS = 3, INPUTS = 4, PORT_ATTRIBUTE_LIST = 1, ATTRIBUTE_VALUE = 1 };
enum { THREADS = 2, GRID = 4, LARGEST_GRID = 7 };

static const char damaged[] = "its part RDAT is damaged";

typedef struct rewrite {
  GString *old[PIECES], *new[PIECES];
  GHashTable *stored[PIECES]; /* from the bytes of a thing in a new pool to its offset */
  const char *problem;
} rewrite;

typedef struct row {
  piece table;
  uint32_t index;
} row;

static void clear_rewrite(rewrite *data) {
  for (size_t i = 0; i < PIECES; i++) {
    g_string_free(data->old[i], true);
    g_string_free(data->new[i], true);
    g_hash_table_unref(data->stored[i]);
  }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rewrite, clear_rewrite)

static bool is_pool(size_t kind) { return kind == STRINGS || kind == LISTS || kind == BYTES; }
static uint32_t rows_in(const rewrite *data, piece table) {
  return gt_word_at(data->old[table], 0);
}
static uint32_t row_size(const rewrite *data, piece table) {
  return gt_word_at(data->old[table], GT_WORD);
}

static void read_piece(rewrite *data, const gt_part *part) {
  if (part->name >= PIECES) {
    data->problem = "its part RDAT has a table that is newer than gputoken knows";
    return;
  }
  g_string_append_len(data->old[part->name], part->bytes->str, (gssize)part->bytes->len);
  if (is_pool(part->name))
    return;
  g_string_append_len(data->new[part->name], part->bytes->str, (gssize)part->bytes->len);
  if (!row_size(data, part->name) ||
      data->old[part->name]->len !=
          TABLE_HEADER_SIZE + (uint64_t)rows_in(data, part->name) * row_size(data, part->name))
    data->problem = damaged;
}

static rewrite start_rewrite(const GString *part) {
  rewrite data = {0};
  for (size_t i = 0; i < PIECES; i++) {
    data.old[i] = g_string_new("");
    data.new[i] = g_string_new("");
    data.stored[i] =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  }
  g_autoptr(GArray) pieces = gt_read_parts(part, COUNT_AT);
  if (!pieces || gt_word_at(part, 0) != VERSION)
    data.problem = pieces ? "its part RDAT has a version that gputoken does not know" : damaged;
  for (unsigned i = 0; !data.problem && i < pieces->len; i++)
    read_piece(&data, &g_array_index(pieces, gt_part, i));
  return data;
}

/* 0, which is no cell's place, if there is no such cell. */
static size_t place_of(rewrite *data, row in, size_t column) {
  if (in.index < rows_in(data, in.table) && column < row_size(data, in.table) / GT_WORD)
    return TABLE_HEADER_SIZE + (size_t)in.index * row_size(data, in.table) + column * GT_WORD;
  data->problem = damaged;
  return 0;
}

static uint32_t get(rewrite *data, row in, size_t column) {
  return gt_word_at(data->old[in.table], place_of(data, in, column));
}

static void set(rewrite *data, row in, size_t column, uint32_t word) {
  size_t place = place_of(data, in, column);
  if (place)
    gt_set_word(data->new[in.table], place, word);
}

static uint32_t store(rewrite *data, piece pool, const char *bytes, size_t size) {
  g_autoptr(GBytes) key = g_bytes_new(bytes, size);
  void *offset = GSIZE_TO_POINTER(data->new[pool]->len);
  if (!g_hash_table_lookup_extended(data->stored[pool], key, NULL, NULL)) {
    g_hash_table_insert(data->stored[pool], g_bytes_ref(key), offset);
    g_string_append_len(data->new[pool], bytes, (gssize)size);
  }
  return GPOINTER_TO_UINT(g_hash_table_lookup(data->stored[pool], key));
}

static const char *old_string(rewrite *data, uint32_t offset) {
  if (offset < data->old[STRINGS]->len)
    return data->old[STRINGS]->str + offset;
  data->problem = damaged;
  return "";
}

static uint32_t store_string(rewrite *data, const char *text) {
  return store(data, STRINGS, text, strlen(text) + 1);
}

static void move_string(rewrite *data, row in, size_t column) {
  set(data, in, column, store_string(data, old_string(data, get(data, in, column))));
}

/* An array of uint32_t. In its pool, a list is its length and then its words. */
static GArray *old_list(rewrite *data, row in, size_t column) {
  GArray *list = g_array_new(false, false, GT_WORD);
  uint32_t first = get(data, in, column);
  uint64_t at = (uint64_t)first * GT_WORD;
  uint64_t length = gt_word_at(data->old[LISTS], at);
  if (first != (uint32_t)NO_LIST && !gt_holds(data->old[LISTS], at, (length + 1) * GT_WORD))
    data->problem = damaged;
  for (uint64_t i = 1; !data->problem && i <= length; i++)
    g_array_append_vals(list, &(uint32_t){gt_word_at(data->old[LISTS], at + i * GT_WORD)}, 1);
  return list;
}

static void set_list(rewrite *data, row in, size_t column, const GArray *list) {
  g_autoptr(GString) bytes = g_string_new("");
  gt_append_word(bytes, list->len);
  for (unsigned i = 0; i < list->len; i++)
    gt_append_word(bytes, g_array_index(list, uint32_t, i));
  set(data, in, column, store(data, LISTS, bytes->str, bytes->len) / GT_WORD);
}

/* `move` moves what an item refers to, and gives the item to keep. It may be NULL. */
static void move_list(rewrite *data, row in, size_t column, uint32_t (*move)(rewrite *, uint32_t)) {
  g_autoptr(GArray) list = old_list(data, in, column);
  for (unsigned i = 0; move && i < list->len; i++)
    g_array_index(list, uint32_t, i) = move(data, g_array_index(list, uint32_t, i));
  if (get(data, in, column) != (uint32_t)NO_LIST)
    set_list(data, in, column, list);
}

static uint32_t move_listed_string(rewrite *data, uint32_t offset) {
  return store_string(data, old_string(data, offset));
}

static uint32_t move_node_attribute(rewrite *data, uint32_t index) {
  row attribute = {NODE_ATTRIBUTES, index};
  uint32_t kind = get(data, attribute, KIND);
  if (kind == THREADS || kind == GRID || kind == LARGEST_GRID)
    move_list(data, attribute, ATTRIBUTE_VALUE, NULL);
  return index;
}

static uint32_t move_port(rewrite *data, uint32_t index) {
  move_list(data, (row){PORTS, index}, PORT_ATTRIBUTE_LIST, NULL);
  return index;
}

static void add_buffer(rewrite *data, const gt_library_change *change) {
  uint32_t columns[RESOURCE_COLUMNS] = {UAV,
                                        RAW_BUFFER,
                                        change->buffer_id,
                                        change->buffer.space,
                                        change->buffer.number,
                                        change->buffer.number,
                                        store_string(data, GT_CHECK_BUFFER_NAME),
                                        COHERENT};
  GString *table = data->new[RESOURCES];
  if (!table->len)
    gt_insert_words(table, 0, (uint32_t[]){0, sizeof columns}, 2);
  gt_insert_words(table, table->len, columns, RESOURCE_COLUMNS);
  gt_set_word(table, 0, rows_in(data, RESOURCES) + 1);
}

/* Gives the check buffer's row. UAVs come last, so a new one disturbs no other. */
static uint32_t move_resources(rewrite *data, const gt_library_change *change) {
  uint32_t buffer = rows_in(data, RESOURCES);
  for (row resource = {RESOURCES}; resource.index < rows_in(data, RESOURCES); resource.index++) {
    move_string(data, resource, RESOURCE_NAME);
    if (get(data, resource, CLASS) == UAV &&
        strcmp(old_string(data, get(data, resource, RESOURCE_NAME)), GT_CHECK_BUFFER_NAME) == 0)
      buffer = resource.index;
  }
  if (change->adds_buffer)
    add_buffer(data, change);
  return buffer;
}

/* The list is in the order of the table, and a function that uses nothing has none. */
static void list_used_resources(rewrite *data, row function, uint32_t buffer, bool uses_buffer) {
  g_autoptr(GArray) used = old_list(data, function, USED_RESOURCES);
  unsigned at = 0;
  while (at < used->len && g_array_index(used, uint32_t, at) < buffer)
    at++;
  if (at < used->len && g_array_index(used, uint32_t, at) == buffer)
    g_array_remove_index(used, at);
  if (uses_buffer)
    g_array_insert_val(used, at, buffer);
  if (used->len)
    set_list(data, function, USED_RESOURCES, used);
  else
    set(data, function, USED_RESOURCES, NO_LIST);
}

static void move_function(rewrite *data, row function, uint32_t buffer,
                          const gt_library_change *change) {
  const char *name = old_string(data, get(data, function, NAME));
  move_string(data, function, NAME);
  move_string(data, function, PLAIN_NAME);
  bool uses_buffer = g_hash_table_contains(change->buffer_users, name);
  list_used_resources(data, function, buffer, uses_buffer);
  uint32_t target = get(data, function, LEAST_MODEL);
  if (uses_buffer && change->buffer_needs_6_6 && (target & MODEL_BITS) < MODEL_6_6)
    set(data, function, LEAST_MODEL, (target & ~(uint32_t)MODEL_BITS) | MODEL_6_6);
  move_list(data, function, CALLEES, move_listed_string);
  if (g_hash_table_contains(change->wave_users, name))
    set(data, function, FEATURES, get(data, function, FEATURES) | WAVE_OPERATIONS);
  if (get(data, function, STAGE) == NODE_STAGE) {
    row node = {NODES, get(data, function, NODE)};
    move_list(data, node, ATTRIBUTES, move_node_attribute);
    move_list(data, node, INPUTS, move_port);
    move_list(data, node, OUTPUTS, move_port);
  }
}

static GString *signature_of(rewrite *data, row subobject) {
  GString *signature = gt_slice(data->old[BYTES], get(data, subobject, SIGNATURE_OFFSET),
                                get(data, subobject, SIGNATURE_SIZE));
  return signature ? signature : g_string_new("");
}

static void move_subobject(rewrite *data, row subobject, gt_check_binding buffer) {
  uint32_t kind = get(data, subobject, KIND);
  move_string(data, subobject, SUBOBJECT_NAME);
  if (kind == GLOBAL_SIGNATURE || kind == LOCAL_SIGNATURE) {
    g_autoptr(GString) signature = signature_of(data, subobject);
    if (kind == GLOBAL_SIGNATURE && !data->problem)
      data->problem = gt_add_root_uav(signature, buffer);
    set(data, subobject, SIGNATURE_OFFSET, store(data, BYTES, signature->str, signature->len));
    set(data, subobject, SIGNATURE_SIZE, (uint32_t)signature->len);
  } else if (kind == ASSOCIATION) {
    move_string(data, subobject, ASSOCIATED);
    move_list(data, subobject, EXPORTS, move_listed_string);
  }
  for (size_t column = FIRST_HIT_SHADER; kind == HIT_GROUP && column <= LAST_HIT_SHADER; column++)
    move_string(data, subobject, column);
}

static void write_pieces(rewrite *data, GString *part) {
  static const piece order[] = {STRINGS,         RESOURCES,  FUNCTIONS, LISTS,
                                BYTES,           SUBOBJECTS, NODE_IDS,  NODE_ATTRIBUTES,
                                PORT_ATTRIBUTES, PORTS,      NODES};
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(gt_part));
  for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
    gt_pad_to_word(data->new[order[i]]);
    if (data->new[order[i]]->len)
      g_array_append_vals(pieces, &(gt_part){order[i], data->new[order[i]]}, 1);
  }
  g_string_truncate(part, COUNT_AT);
  gt_append_parts(part, pieces);
}

const char *gt_update_runtime_data(GString *part, const gt_library_change *change) {
  g_auto(rewrite) data = start_rewrite(part);
  if (data.problem)
    return data.problem;
  /* The resources' names come first, and the other strings keep their order. */
  store_string(&data, "");
  uint32_t buffer = move_resources(&data, change);
  for (size_t at = 0; at < data.old[STRINGS]->len; at += strlen(data.old[STRINGS]->str + at) + 1)
    store_string(&data, data.old[STRINGS]->str + at);

  for (uint32_t i = 0; !data.problem && i < rows_in(&data, FUNCTIONS); i++)
    move_function(&data, (row){FUNCTIONS, i}, buffer, change);
  for (uint32_t i = 0; !data.problem && i < rows_in(&data, NODE_IDS); i++)
    move_string(&data, (row){NODE_IDS, i}, NAME);
  for (uint32_t i = 0; !data.problem && i < rows_in(&data, SUBOBJECTS); i++)
    move_subobject(&data, (row){SUBOBJECTS, i}, change->buffer);
  if (!data.problem)
    write_pieces(&data, part);
  return data.problem;
}

const char *gt_list_subobjects_descriptors(const GString *part, GArray *bindings) {
  g_auto(rewrite) data = start_rewrite(part);
  for (uint32_t i = 0; !data.problem && i < rows_in(&data, SUBOBJECTS); i++) {
    uint32_t kind = get(&data, (row){SUBOBJECTS, i}, KIND);
    if (kind != GLOBAL_SIGNATURE && kind != LOCAL_SIGNATURE)
      continue;
    g_autoptr(GString) signature = signature_of(&data, (row){SUBOBJECTS, i});
    data.problem = gt_list_root_descriptors(signature, bindings);
  }
  return data.problem;
}
