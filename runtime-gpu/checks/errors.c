#include "errors.h"

#include "runtime-gpu/heap/keys.h"
#include "runtime-gpu/layer/work_group.h"

enum { MAX_PROBES = 64, GAP_FLAGS = 1024 };

static GT_GLOBAL gt_errors *table(void) {
  return (GT_GLOBAL gt_errors *)gt_memory_at(__gputoken_heap.errors);
}

static GT_OUTLINE void copy_names(GT_GLOBAL gt_error_site *to, const GT_GLOBAL char *text,
                                  uint32_t size) {
  uint32_t offset = GT_ADD(&table()->text_used, size, RELAXED);
  to->is_given = true;
  if (!size || (uint64_t)offset + size > GT_ERROR_TEXT)
    return;
  for (uint32_t i = 0; i < size; i++)
    table()->text[offset + i] = text[i];
  to->text = offset + 1;
}

static void copy_site(GT_GLOBAL gt_error_site *to, gt_site_ref site) {
  to->line = site->line;
  to->sort = (uint8_t)site->sort;
  copy_names(to, (const GT_GLOBAL char *)(site + 1), site->text_size);
}

static void copy_record(GT_GLOBAL gt_error_site *to, uint32_t index) {
  GT_GLOBAL gt_record *record = gt_record_at(index);
  to->line = record->line;
  to->sort = record->sort;
  copy_names(to, gt_heap_profile()->text + record->text - 1, record->text ? record->text_size : 0);
}

static void describe_object(gt_error_ref error, const gt_object *object) {
  error->memory = object->memory;
  error->object_size = object->size;
  if (object->variable) {
    copy_site(&error->object, object->variable);
  } else if (object->memory == GT_MEMORY_BUFFER) {
    error->buffer_site = object->site;
    error->buffer_free_site = object->is_freed ? object->free_site : 0;
  } else if (object->site) {
    copy_record(&error->object, object->site);
    if (object->free_site)
      copy_record(&error->other, object->free_site);
  }
  if (object->memory == GT_MEMORY_HEAP && object->is_freed)
    error->object_size = GT_UNKNOWN_SIZE;
}

/* The table may be far away, so the lanes of a wave count together. */
static GT_OUTLINE gt_error_ref count(uint64_t key) {
  for (uint32_t probe = 0; table() && probe < MAX_PROBES; probe++) {
    uint32_t index = ((gt_hash(key) >> 12) + probe) % GT_ERROR_ROWS;
    gt_error_ref error = &table()->rows[index];
    gt_claim claim = gt_claim_key(&error->key, index, key, false);
    if (claim.key != key)
      continue;
    gt_group group = gt_group_by(index, false);
    if (gt_leads(group))
      GT_ADD(&error->count, gt_group_size(group), RELAXED);
    return claim.is_maker ? error : NULL;
  }
  if (table())
    table()->is_full = true;
  return NULL;
}

GT_OUTLINE gt_error_ref gt_count_error(gt_error_kind kind, gt_site_ref site, gt_site_ref pair,
                                       const gt_object *object) {
  uint64_t sites = (site ? site->id : 0) + (pair ? pair->id : 0);
  uint64_t owner = object->variable ? object->variable->id : gt_join(object->memory, object->site);
  gt_error_ref error = count((sites + (owner * GT_ERROR_KINDS + kind) * 0x9e3779b97f4a7c16U) | 1);
  if (!error)
    return NULL;
  if (site)
    copy_site(&error->at, site);
  if (pair)
    copy_site(&error->other, pair);
  describe_object(error, object);
  return error;
}

void gt_finish_error(gt_error_ref error, gt_error_kind kind) {
  error->kind = kind;
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

GT_OUTLINE void gt_report_error(gt_error_kind kind, gt_site_ref site, const gt_object *object,
                                uintptr_t address, uint64_t size, uint32_t shape) {
  gt_error_ref error = gt_count_error(kind, site, NULL, object);
  if (!error)
    return;
  error->offset = (int64_t)(address - object->start);
  error->size = size;
  if (shape & (GT_SHAPE_READS | GT_SHAPE_WRITES))
    error->at.access = shape & GT_SHAPE_WRITES ? GT_ERROR_WRITES : GT_ERROR_READS;
  gt_finish_error(error, kind);
}

/* A gap may lie in a hot loop of a correct program, so the device remembers having told of it. */
void gt_report_gap(gt_error_kind kind, gt_site_ref site) {
  static GT_GLOBAL uint32_t told[GAP_FLAGS];
  uint32_t flag = site ? GT_ERROR_KINDS + site->id % (GAP_FLAGS - GT_ERROR_KINDS) : kind;
  if (GT_LOAD_NEAR(&told[flag]))
    return;
  GT_STORE(&told[flag], 1);
  gt_report_error(kind, site, &(gt_object){0}, 0, 0, 0);
}

void gt_report_unknown(uintptr_t address) {
  gt_error_kind kind = gt_is_shared(address) ? GT_GAP_UNKNOWN_SHARED : GT_GAP_UNSEEN_MEMORY;
  gt_report_gap(gt_is_private(address) ? GT_GAP_UNKNOWN_LOCAL : kind, NULL);
}
