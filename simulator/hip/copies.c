/* Copies and fills. Each is of a box, which is slices of rows of bytes. */
#include "hip.h"

typedef struct place {
  char *start;
  size_t row_pitch, slice_pitch;
} place;

typedef struct transfer {
  place to, from;
  hipExtent size; /* its width is in bytes */
  /* Of a fill. */
  uint32_t value, element_size;
} transfer;

static bool is_empty(hipExtent size) { return !size.width || !size.height || !size.depth; }

static bool holds(place where, hipExtent size) {
  size_t slices = 0;
  size_t rows = 0;
  size_t span = 0;
  return is_empty(size) ||
         (g_size_checked_mul(&slices, size.depth - 1, where.slice_pitch) &&
          g_size_checked_mul(&rows, size.height - 1, where.row_pitch) &&
          g_size_checked_add(&span, slices, rows) && g_size_checked_add(&span, span, size.width) &&
          gt_is_within(where.start, span));
}

static char *row_of(place where, size_t slice, size_t row) {
  return where.start + slice * where.slice_pitch + row * where.row_pitch;
}

/* A graph may run after its memory has been freed, so the bounds are tested again here. */
static hipError_t run_copy(const void *details) {
  const transfer *copy = details;
  GT_REQUIRE(holds(copy->to, copy->size) && holds(copy->from, copy->size), hipErrorInvalidValue);
  for (size_t slice = 0; !is_empty(copy->size) && slice < copy->size.depth; slice++)
    for (size_t row = 0; row < copy->size.height; row++)
      memmove(row_of(copy->to, slice, row), row_of(copy->from, slice, row), copy->size.width);
  return hipSuccess;
}

static void fill_row(char *row, const transfer *fill) {
  size_t width = fill->size.width;
  size_t done = fill->value ? 0 : gt_zero_pages(row, width);
  if (fill->element_size == 1 || !fill->value)
    memset(row + done, (int)fill->value, width - done);
  else
    for (size_t at = 0; at < width; at += fill->element_size)
      memcpy(row + at, &fill->value, fill->element_size);
}

static hipError_t run_fill(const void *details) {
  const transfer *fill = details;
  GT_REQUIRE(holds(fill->to, fill->size), hipErrorInvalidValue);
  for (size_t slice = 0; !is_empty(fill->size) && slice < fill->size.depth; slice++)
    for (size_t row = 0; row < fill->size.height; row++)
      fill_row(row_of(fill->to, slice, row), fill);
  return hipSuccess;
}

static gt_command copy_box(place to, place from, hipExtent size, hipMemcpyKind kind) {
  GT_REFUSE_UNLESS(kind <= hipMemcpyDefault || kind == hipMemcpyDeviceToDeviceNoCU,
                   hipErrorInvalidMemcpyDirection);
  GT_REFUSE_UNLESS(size.width <= to.row_pitch && size.width <= from.row_pitch,
                   hipErrorInvalidPitchValue);
  GT_REFUSE_UNLESS(holds(to, size) && holds(from, size), hipErrorInvalidValue);
  gt_command command = gt_make_command(run_copy, &(transfer){to, from, size}, sizeof(transfer));
  /* The program may use its own pageable memory again as soon as the call returns. */
  command.is_synchronous = !gt_is_allocated(to.start) || !gt_is_allocated(from.start);
  return command;
}

static gt_command copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind) {
  return copy_box((place){to, to_pitch}, (place){(char *)from, from_pitch},
                  (hipExtent){width, height, 1}, kind);
}

gt_command gt_copy_command(void *to, const void *from, size_t size, hipMemcpyKind kind) {
  return copy_rows(to, size, from, size, size, 1, kind);
}

static place place_in(hipPitchedPtr whole, hipPos corner) {
  place where = {whole.ptr, whole.pitch, whole.pitch * whole.ysize};
  if (where.start)
    where.start = row_of(where, corner.z, corner.y) + corner.x;
  return where;
}

gt_command gt_box_copy_command(const hipMemcpy3DParms *copy) {
  GT_REFUSE_UNLESS(copy && !copy->srcArray && !copy->dstArray, hipErrorInvalidValue);
  return copy_box(place_in(copy->dstPtr, copy->dstPos), place_in(copy->srcPtr, copy->srcPos),
                  copy->extent, copy->kind);
}

static gt_command fill_box(place to, hipExtent size, uint32_t value, uint32_t element_size) {
  GT_REFUSE_UNLESS(g_size_checked_mul(&size.width, size.width, element_size) &&
                       (size.height <= 1 || size.width <= to.row_pitch) && holds(to, size),
                   hipErrorInvalidValue);
  transfer fill = {.to = to, .size = size, .value = value, .element_size = element_size};
  return gt_make_command(run_fill, &fill, sizeof fill);
}

static gt_command fill_elements(void *to, uint32_t value, size_t count, uint32_t element_size) {
  return fill_box((place){to}, (hipExtent){count, 1, 1}, value, element_size);
}

gt_command gt_fill_command(const hipMemsetParams *fill) {
  GT_REFUSE_UNLESS(fill &&
                       (fill->elementSize == 1 || fill->elementSize == 2 || fill->elementSize == 4),
                   hipErrorInvalidValue);
  return fill_box((place){fill->dst, fill->pitch}, (hipExtent){fill->width, fill->height, 1},
                  fill->value, fill->elementSize);
}

static gt_command copy_symbol(const void *symbol, size_t offset, void *other, size_t size,
                              hipMemcpyKind kind, bool to_symbol) {
  const gt_variable *variable = gt_variable_of(symbol);
  GT_REFUSE_UNLESS(variable, hipErrorInvalidSymbol);
  GT_REFUSE_UNLESS(offset <= variable->size && size <= variable->size - offset,
                   hipErrorInvalidValue);
  char *part = (char *)variable->address + offset;
  return gt_copy_command(to_symbol ? part : other, to_symbol ? other : part, size, kind);
}

static gt_command copy_between(void *to, int to_device, const void *from, int from_device,
                               size_t size) {
  GT_REFUSE_UNLESS(gt_is_device(to_device) && gt_is_device(from_device), hipErrorInvalidDevice);
  return gt_copy_command(to, from, size, hipMemcpyDeviceToDevice);
}

/* Defines a call, and its twin that takes a stream last. */
#define TWINS(name, command, ...)                                                                  \
  hipError_t name(__VA_ARGS__) { return gt_run_now(command); }                                     \
  hipError_t name##Async(__VA_ARGS__, hipStream_t stream) { return gt_submit(stream, command); }

TWINS(hipMemcpy, gt_copy_command(to, from, size, kind), void *to, const void *from, size_t size,
      hipMemcpyKind kind)
TWINS(hipMemcpyHtoD, gt_copy_command(to, from, size, hipMemcpyHostToDevice), void *to, void *from,
      size_t size)
TWINS(hipMemcpyDtoH, gt_copy_command(to, from, size, hipMemcpyDeviceToHost), void *to, void *from,
      size_t size)
TWINS(hipMemcpyDtoD, gt_copy_command(to, from, size, hipMemcpyDeviceToDevice), void *to, void *from,
      size_t size)
TWINS(hipMemcpyPeer, copy_between(to, to_device, from, from_device, size), void *to, int to_device,
      const void *from, int from_device, size_t size)
TWINS(hipMemcpy2D, copy_rows(to, to_pitch, from, from_pitch, width, height, kind), void *to,
      size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
      hipMemcpyKind kind)
TWINS(hipMemcpy3D, gt_box_copy_command(copy), const hipMemcpy3DParms *copy)
TWINS(hipMemcpyToSymbol, copy_symbol(symbol, offset, (void *)from, size, kind, true),
      const void *symbol, const void *from, size_t size, size_t offset, hipMemcpyKind kind)
TWINS(hipMemcpyFromSymbol, copy_symbol(symbol, offset, to, size, kind, false), void *to,
      const void *symbol, size_t size, size_t offset, hipMemcpyKind kind)

TWINS(hipMemset, fill_elements(to, (uint8_t)value, size, 1), void *to, int value, size_t size)
TWINS(hipMemsetD8, fill_elements(to, value, count, 1), void *to, unsigned char value, size_t count)
TWINS(hipMemsetD16, fill_elements(to, value, count, 2), void *to, unsigned short value,
      size_t count)
TWINS(hipMemsetD32, fill_elements(to, (uint32_t)value, count, 4), void *to, int value, size_t count)
TWINS(hipMemset2D, fill_box((place){to, pitch}, (hipExtent){width, height, 1}, (uint8_t)value, 1),
      void *to, size_t pitch, int value, size_t width, size_t height)
TWINS(hipMemset3D, fill_box(place_in(to, (hipPos){0}), size, (uint8_t)value, 1), hipPitchedPtr to,
      int value, hipExtent size)

hipError_t hipMemcpyWithStream(void *to, const void *from, size_t size, hipMemcpyKind kind,
                               hipStream_t stream) {
  gt_command copy = gt_copy_command(to, from, size, kind);
  copy.is_synchronous = true;
  return gt_submit(stream, copy);
}
