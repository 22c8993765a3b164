// Writes a printf's arguments to the log, whose messages abi.h describes. It has overloads and no
// templates, since HLSL 2018 has none.

namespace gputoken {
namespace recording {

// A scalar or a vector. All zeros stands for no argument.
struct Argument {
  uint type;
  uint4 low, high;
};

inline Argument argument_of(uint sort, uint components, uint4 low, uint4 high) {
  Argument made = {sort | components << GTC_COMPONENT_SHIFT, low, high};
  return made;
}

inline Argument of_floats(uint components, float4 value) {
  return argument_of(GTC_FLOATING, components, asuint(value), 0);
}
inline Argument of_signed(uint components, int4 value) {
  return argument_of(GTC_SIGNED, components, asuint(value), 0);
}
inline Argument of_unsigned(uint components, uint4 value) {
  return argument_of(GTC_UNSIGNED, components, value, 0);
}
inline Argument of_doubles(uint components, double4 value) {
  uint4 low, high;
  asuint(value, low, high);
  return argument_of(uint(GTC_FLOATING) | uint(GTC_WIDE), components, low, high);
}
inline Argument of_long_signed(uint components, int64_t4 value) {
  return argument_of(uint(GTC_SIGNED) | uint(GTC_WIDE), components, uint4(value), uint4(value >> 32));
}
inline Argument of_long_unsigned(uint components, uint64_t4 value) {
  return argument_of(uint(GTC_UNSIGNED) | uint(GTC_WIDE), components, uint4(value),
                     uint4(value >> 32));
}

#define GT_ARGUMENTS(T, convert)                                                                   \
  inline Argument argument(T value) { return convert(1, value.xxxx); }                             \
  inline Argument argument(vector<T, 2> value) { return convert(2, value.xyyy); }                  \
  inline Argument argument(vector<T, 3> value) { return convert(3, value.xyzz); }                  \
  inline Argument argument(vector<T, 4> value) { return convert(4, value); }
GT_ARGUMENTS(float, of_floats)
GT_ARGUMENTS(int, of_signed)
GT_ARGUMENTS(uint, of_unsigned)
GT_ARGUMENTS(double, of_doubles)
GT_ARGUMENTS(int64_t, of_long_signed)
GT_ARGUMENTS(uint64_t, of_long_unsigned)
GT_ARGUMENTS(half, of_floats)
#ifdef __HLSL_ENABLE_16_BIT
GT_ARGUMENTS(int16_t, of_signed)
GT_ARGUMENTS(uint16_t, of_unsigned)
#else
GT_ARGUMENTS(min16float, of_floats)
GT_ARGUMENTS(min16int, of_signed)
GT_ARGUMENTS(min16uint, of_unsigned)
#endif
#undef GT_ARGUMENTS

inline uint words_of(Argument given) {
  uint components = given.type >> GTC_COMPONENT_SHIFT;
  return components == 0 ? 0 : 1 + components * (given.type & GTC_WIDE ? 2 : 1);
}

inline void put_word(inout uint at, uint word) { gputoken_checks.Store(4 * at++, word); }

inline void put_component(inout uint at, uint type, uint component, uint low, uint high) {
  bool is_there = component < type >> GTC_COMPONENT_SHIFT;
  if (is_there)
    put_word(at, low);
  if (is_there && (type & GTC_WIDE) != 0)
    put_word(at, high);
}

inline void put_argument(inout uint at, Argument given) {
  if (given.type != 0)
    put_word(at, given.type);
  put_component(at, given.type, 0, given.low.x, given.high.x);
  put_component(at, given.type, 1, given.low.y, given.high.y);
  put_component(at, given.type, 2, given.low.z, given.high.z);
  put_component(at, given.type, 3, given.low.w, given.high.w);
}

// The arguments are in no array, which under -Od would be one more for the checks to follow.
#define GT_OPTIONAL(name) Argument name = (Argument)0
inline void print(uint key, GT_OPTIONAL(a), GT_OPTIONAL(b), GT_OPTIONAL(c), GT_OPTIONAL(d),
                  GT_OPTIONAL(e), GT_OPTIONAL(f), GT_OPTIONAL(g), GT_OPTIONAL(h)) {
  uint words = GTC_MESSAGE_ARGUMENTS + words_of(a) + words_of(b) + words_of(c) + words_of(d) +
               words_of(e) + words_of(f) + words_of(g) + words_of(h);
  uint at;
  gputoken_checks.InterlockedAdd(4 * GTC_LOG_END, words, at);
  [branch] if (at <= GTC_LOG_WORDS - words) {
    at += GTC_LOG;
    put_word(at, key);
    put_word(at, words);
    put_argument(at, a), put_argument(at, b), put_argument(at, c), put_argument(at, d);
    put_argument(at, e), put_argument(at, f), put_argument(at, g), put_argument(at, h);
  }
}
#undef GT_OPTIONAL

} // namespace recording
} // namespace gputoken

// GT_PRINTED(format, a, b) is ", argument(a), argument(b)". The product gives a literal a type.
#define GT_PRINTED(...)                                                                            \
  GT_FOR_COUNT(__VA_ARGS__, X, X, X, X, X, X, X, X, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0)(__VA_ARGS__)
#define GT_FOR_COUNT(format, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...)           \
  GT_PRINTED_##count
#define GT_PRINTED_0(format)
#define GT_PRINTED_1(format, a) , gputoken::recording::argument((a) * int(1))
#define GT_PRINTED_2(format, a, ...) GT_PRINTED_1(format, a) GT_PRINTED_1(format, __VA_ARGS__)
#define GT_PRINTED_3(format, a, ...) GT_PRINTED_1(format, a) GT_PRINTED_2(format, __VA_ARGS__)
#define GT_PRINTED_4(format, a, ...) GT_PRINTED_1(format, a) GT_PRINTED_3(format, __VA_ARGS__)
#define GT_PRINTED_5(format, a, ...) GT_PRINTED_1(format, a) GT_PRINTED_4(format, __VA_ARGS__)
#define GT_PRINTED_6(format, a, ...) GT_PRINTED_1(format, a) GT_PRINTED_5(format, __VA_ARGS__)
#define GT_PRINTED_7(format, a, ...) GT_PRINTED_1(format, a) GT_PRINTED_6(format, __VA_ARGS__)
#define GT_PRINTED_8(format, a, ...) GT_PRINTED_1(format, a) GT_PRINTED_7(format, __VA_ARGS__)
#define GT_PRINTED_X(...) , printf_takes_at_most_8_values
