/* HIP 6's headers call these functions of ROCm's device library, and Clang 23 no longer declares them. */
#ifndef GPUTOKEN_DEVICE_LIBRARY_H
#define GPUTOKEN_DEVICE_LIBRARY_H
#if __clang_major__ >= 23

typedef _Float16 __gputoken_half2 __attribute__((ext_vector_type(2)));
typedef short __gputoken_short2 __attribute__((ext_vector_type(2)));

#define GPUTOKEN_DECLARE extern "C" __device__ __attribute__((const))
#define GPUTOKEN_OF_HALVES(name)                                                                   \
  GPUTOKEN_DECLARE _Float16 __ocml_##name##_f16(_Float16);                                         \
  GPUTOKEN_DECLARE __gputoken_half2 __ocml_##name##_2f16(__gputoken_half2);
#define GPUTOKEN_ROUNDING(name)                                                                    \
  GPUTOKEN_OF_HALVES(name)                                                                         \
  GPUTOKEN_DECLARE double __ocml_##name##_f64(double);
#define GPUTOKEN_POWER(name)                                                                       \
  GPUTOKEN_OF_HALVES(name)                                                                         \
  GPUTOKEN_DECLARE float __ocml_##name##_f32(float);

// clang-format off
GPUTOKEN_ROUNDING(ceil) GPUTOKEN_ROUNDING(floor) GPUTOKEN_ROUNDING(rint) GPUTOKEN_ROUNDING(trunc)
GPUTOKEN_POWER(exp) GPUTOKEN_POWER(exp2) GPUTOKEN_POWER(exp10)
GPUTOKEN_POWER(log) GPUTOKEN_POWER(log2) GPUTOKEN_POWER(log10)
GPUTOKEN_OF_HALVES(cos) GPUTOKEN_OF_HALVES(sin) GPUTOKEN_OF_HALVES(sqrt) GPUTOKEN_OF_HALVES(rsqrt)
GPUTOKEN_DECLARE float __ocml_fma_f32(float, float, float);
GPUTOKEN_DECLARE _Float16 __ocml_fma_f16(_Float16, _Float16, _Float16);
GPUTOKEN_DECLARE __gputoken_half2 __ocml_fma_2f16(__gputoken_half2, __gputoken_half2, __gputoken_half2);
GPUTOKEN_DECLARE __gputoken_short2 __ocml_isinf_2f16(__gputoken_half2);
GPUTOKEN_DECLARE float __ockl_fdot2(__gputoken_half2, __gputoken_half2, float, bool);
// clang-format on

#undef GPUTOKEN_POWER
#undef GPUTOKEN_ROUNDING
#undef GPUTOKEN_OF_HALVES
#undef GPUTOKEN_DECLARE

#endif
#endif
