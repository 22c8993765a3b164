/* AMDGPU's intrinsics that one lane can work out alone. An i1 is passed and returned as an int.
 * Where the hardware approximates, these are correctly rounded. */
#include "worker.h"

#include <math.h>

static uint32_t item_x(void) { return gt_self->lane->id[0]; }
static uint32_t item_y(void) { return gt_self->lane->id[1]; }
static uint32_t item_z(void) { return gt_self->lane->id[2]; }
static uint32_t group_x(void) { return gt_self->group[0]; }
static uint32_t group_y(void) { return gt_self->group[1]; }
static uint32_t group_z(void) { return gt_self->group[2]; }
static uint32_t wave_size(void) { return gt_self->launch->wave_size; }
static const void *implicit_arguments(void) { return &gt_self->implicit; }
static const void *packet(void) { return &gt_self->packet; }
static const void *kernel_arguments(void) { return gt_self->launch->arguments; }

static uint64_t lanes_before(void) { return (UINT64_C(1) << gt_self->lane->number) - 1; }
static uint32_t count_low(uint32_t mask, uint32_t sum) {
  return sum + (uint32_t)__builtin_popcountll(mask & lanes_before());
}
static uint32_t count_high(uint32_t mask, uint32_t sum) {
  return sum + (uint32_t)__builtin_popcountll(mask & lanes_before() >> 32);
}
static int own_bit64(uint64_t mask) { return (int)(mask >> gt_self->lane->number & 1); }
static int own_bit32(uint32_t mask) { return own_bit64(mask); }

static uint32_t static_shared_bytes(void) { return gt_self->launch->shared.static_bytes; }
static int is_shared(const char *address) { return gt_is_in_shared_aperture(gt_self, address); }
static int is_private(const char *address) {
  return gt_is_on_stack(gt_self->lane->coroutine.stack, address);
}

G_LOCK_DEFINE_STATIC(wide_access);

__uint128_t gt_sim_load(const void *address, uint32_t size) {
  __uint128_t value = 0;
  G_LOCK(wide_access);
  memcpy(&value, address, size);
  G_UNLOCK(wide_access);
  return value;
}

void gt_sim_store(void *address, uint32_t size, __uint128_t value) {
  G_LOCK(wide_access);
  memcpy(address, &value, size);
  G_UNLOCK(wide_access);
}

/* Ticks of 100 MHz, as hipDeviceAttributeWallClockRate says. */
static uint64_t ticks(void) { return (uint64_t)g_get_monotonic_time() * 100; }

static float reciprocal32(float x) { return 1 / x; }
static double reciprocal64(double x) { return 1 / x; }
static double inverse_root64(double x) { return 1 / sqrt(x); }
static float inverse_root32(float x) { return (float)inverse_root64(x); }
static float sine_of_turns(float x) { return (float)sin(2 * M_PI * x); }
static float cosine_of_turns(float x) { return (float)cos(2 * M_PI * x); }
static float fraction32(float x) {
  return isfinite(x) ? fminf(x - floorf(x), nextafterf(1, 0)) : NAN;
}
static double fraction64(double x) {
  return isfinite(x) ? fmin(x - floor(x), nextafter(1, 0)) : NAN;
}
static float median(float a, float b, float c) { return fmaxf(fminf(a, b), fminf(fmaxf(a, b), c)); }
static float legacy_product(float a, float b) { return a == 0 || b == 0 ? 0 : a * b; }

/* 53 bits of 2/pi, from where they start to matter for reducing this angle. */
static double two_over_pi(double angle, uint32_t segment) {
  static const uint64_t bits[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
      0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
      0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  int exponent = isnormal(angle) ? ilogb(angle) + 1023 : 0;
  int shift = (int)(segment % 32) * 53 + MAX(exponent - 1077, 0);
  uint64_t window = 0;
  for (size_t bit = (size_t)shift; bit < (size_t)shift + 53; bit++)
    window =
        window << 1 | (bit / 64 < G_N_ELEMENTS(bits) ? bits[bit / 64] >> (63 - bit % 64) & 1 : 0);
  return ldexp((double)window, -53 - shift + (exponent >= 1968 ? 128 : 0));
}

static uint32_t permute_bytes(uint32_t high, uint32_t low, uint32_t selectors) {
  uint64_t bytes = (uint64_t)high << 32 | low;
  uint32_t result = 0;
  for (int i = 0; i < 32; i += 8) {
    uint32_t selector = selectors >> i & 0xff;
    uint64_t byte = selector > 12 ? 0xff : 0;
    if (selector < 8)
      byte = bytes >> 8 * selector;
    else if (selector < 12)
      byte = -(bytes >> (16 * (selector - 8) + 15) & 1);
    result |= (uint32_t)(byte & 0xff) << i;
  }
  return result;
}

static uint32_t align_bytes(uint32_t high, uint32_t low, uint32_t count) {
  return (uint32_t)(((uint64_t)high << 32 | low) >> 8 * (count % 4));
}
static uint32_t unsigned_field(uint32_t value, uint32_t offset, uint32_t width) {
  return value >> offset % 32 & ((1U << width % 32) - 1);
}
static int32_t signed_field(int32_t value, uint32_t offset, uint32_t width) {
  uint32_t spare = -width % 32;
  return width % 32 ? (int32_t)((uint32_t)(value >> offset % 32) << spare) >> spare : 0;
}

static const gt_model models[] = {
    GT_AMDGCN("workitem.id.x", item_x),
    GT_AMDGCN("workitem.id.y", item_y),
    GT_AMDGCN("workitem.id.z", item_z),
    GT_AMDGCN("workgroup.id.x", group_x),
    GT_AMDGCN("workgroup.id.y", group_y),
    GT_AMDGCN("workgroup.id.z", group_z),
    GT_AMDGCN("wavefrontsize", wave_size),
    GT_AMDGCN("implicitarg.ptr", implicit_arguments),
    GT_AMDGCN("dispatch.ptr", packet),
    GT_AMDGCN("kernarg.segment.ptr", kernel_arguments),
    GT_AMDGCN("mbcnt.lo", count_low),
    GT_AMDGCN("mbcnt.hi", count_high),
    GT_AMDGCN("inverse.ballot.i32", own_bit32),
    GT_AMDGCN("inverse.ballot.i64", own_bit64),
    GT_AMDGCN("groupstaticsize", static_shared_bytes),
    GT_AMDGCN("is.shared", is_shared),
    GT_AMDGCN("is.private", is_private),
    GT_AMDGCN("s.memtime", ticks),
    GT_AMDGCN("s.memrealtime", ticks),
    {"llvm.readsteadycounter", (gt_function *)ticks},
    GT_AMDGCN("rcp.f32", reciprocal32),
    GT_AMDGCN("rcp.f64", reciprocal64),
    GT_AMDGCN("rsq.f32", inverse_root32),
    GT_AMDGCN("rsq.f64", inverse_root64),
    GT_AMDGCN("sqrt.f32", sqrtf),
    GT_AMDGCN("sqrt.f64", sqrt),
    GT_AMDGCN("log.f32", log2f),
    GT_AMDGCN("exp2.f32", exp2f),
    GT_AMDGCN("sin.f32", sine_of_turns),
    GT_AMDGCN("cos.f32", cosine_of_turns),
    GT_AMDGCN("fract.f32", fraction32),
    GT_AMDGCN("fract.f64", fraction64),
    GT_AMDGCN("fmed3.f32", median),
    GT_AMDGCN("fmul.legacy", legacy_product),
    GT_AMDGCN("trig.preop.f64", two_over_pi),
    GT_AMDGCN("perm", permute_bytes),
    GT_AMDGCN("alignbyte", align_bytes),
    GT_AMDGCN("ubfe.i32", unsigned_field),
    GT_AMDGCN("sbfe.i32", signed_field),
};

gt_function *gt_find_model(const gt_model *table, size_t count, const char *name) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(table[i].name, name) == 0)
      return table[i].function;
  return NULL;
}

gt_function *gt_intrinsic_model(const char *name) {
  return gt_find_model(models, G_N_ELEMENTS(models), name);
}
