#include "schema.h"

// clang-format off
#define USAGE(is_required)                       \
    {"token", GT_FIELD_TEXT, true},              \
    {"allocations", GT_FIELD_COUNT, true},       \
    {"frees", GT_FIELD_COUNT},                   \
    {"failed", GT_FIELD_COUNT, is_required},     \
    {"live", GT_FIELD_COUNT, is_required},       \
    {"live_bytes", GT_FIELD_COUNT, is_required}, \
    {"peak_bytes", GT_FIELD_COUNT},              \
    {"wanted_bytes", GT_FIELD_COUNT},            \
    {"leaked", GT_FIELD_COUNT},                  \
    {"leaked_bytes", GT_FIELD_COUNT}
// clang-format on

static const gt_field types[] = {{"name", GT_FIELD_TEXT, true}, USAGE(true), {0}};

static const gt_field sites[] = {
    {"file", GT_FIELD_TEXT, true},
    {"line", GT_FIELD_NUMBER, true},
    {"type", GT_FIELD_TEXT, true},
    {"chain", GT_FIELD_CHAIN},
    USAGE(false),
    {0},
};

static const gt_field buffers[] = {
    {"file", GT_FIELD_TEXT, true},
    {"line", GT_FIELD_NUMBER, true},
    {"type", GT_FIELD_TEXT, true},
    {"memory", GT_FIELD_TEXT},
    {"chain", GT_FIELD_CHAIN},
    USAGE(true),
    {0},
};

static const gt_field errors[] = {
    {"severity", GT_FIELD_TEXT},
    {"kind", GT_FIELD_TEXT, true},
    {"file", GT_FIELD_TEXT, true},
    {"line", GT_FIELD_NUMBER, true},
    {"instruction", GT_FIELD_NUMBER},
    {"type", GT_FIELD_TEXT, true},
    {"memory", GT_FIELD_TEXT},
    {"access", GT_FIELD_TEXT},
    {"allocated", GT_FIELD_PLACE},
    {"freed", GT_FIELD_PLACE},
    {"other", GT_FIELD_PLACE},
    {"count", GT_FIELD_COUNT},
    {"offset", GT_FIELD_EXAMPLE_OFFSET},
    {"size", GT_FIELD_EXAMPLE_SIZE},
    {"object_size", GT_FIELD_EXAMPLE_SIZE},
    {"unit", GT_FIELD_EXAMPLE_TEXT},
    {"detail", GT_FIELD_EXAMPLE_TEXT},
    {0},
};

static const gt_field coverage[] = {
    {"checked", GT_FIELD_FLAG, true},
    {"reason", GT_FIELD_TEXT},
    {"file", GT_FIELD_TEXT},
    {"line", GT_FIELD_NUMBER},
    {"name", GT_FIELD_TEXT, true},
    {"count", GT_FIELD_COUNT},
    {0},
};

static const gt_field partitions[] = {
    {"token", GT_FIELD_TEXT, true},
    {"slabs", GT_FIELD_COUNT, true},
    {"used_bytes", GT_FIELD_COUNT},
    {"fill", GT_FIELD_FILL},
    {0},
};

static const gt_field heaps[] = {
    {"device", GT_FIELD_TEXT, true},    {"bytes", GT_FIELD_COUNT, true},
    {"asked_bytes", GT_FIELD_COUNT},    {"claimed_bytes", GT_FIELD_COUNT},
    {"empty_slabs", GT_FIELD_COUNT},    {"wanted_bytes", GT_FIELD_COUNT},
    {"failed", GT_FIELD_COUNT},         {"reuse", GT_FIELD_TEXT},
    {"process", GT_FIELD_TEXT},         {"checked", GT_FIELD_FLAG},
    {"unprofiled_code", GT_FIELD_FLAG}, {"unchecked_code", GT_FIELD_FLAG},
    {"unread", GT_FIELD_FLAG},          {0},
};

static const gt_field sources[] = {
    {"file", GT_FIELD_TEXT, true},
    {"hash", GT_FIELD_TEXT, true},
    {0},
};

const gt_report_list gt_report_lists[GT_REPORT_LISTS] = {
    {"heaps", heaps, .keeps_rows_apart = true},
    {"types", types, .required = true},
    {"sites", sites},
    {"buffer_types", types},
    {"buffers", buffers},
    {"errors", errors, .required = true},
    {"coverage", coverage},
    {"partitions", partitions},
    {"sources", sources},
};
