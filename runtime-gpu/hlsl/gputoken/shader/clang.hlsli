// What the heap needs of Clang.

// The host knows the name of the main file only, so a line in any other is left out.
template <typename Text> Site here(Text file, uint line) {
  bool is_main = __builtin_constant_p(file == __BASE_FILE__) && file == __BASE_FILE__;
  Site site;
  site.code = GPUTOKEN_SOURCE << GTS_LINE_BITS | (is_main && line < 1 << GTS_LINE_BITS ? line : 0);
  return site;
}
#define GT_SITE detail::Site site = detail::here(__builtin_FILE(), __builtin_LINE())

// Clang 22 cannot store to a byte-address buffer, so objects go word by word.
template <typename T> struct Words {
  _Static_assert(sizeof(T) % 4 == 0, "under Clang the size of a type must be a multiple of 4");
  uint at[sizeof(T) / 4];
};

#ifdef __spirv__
// One copy serves every call, and leaves the user's function simple enough for the back end.
#define GT_SHARED inline __attribute__((noinline))
#define GT_UNROLL [unroll]

// LLVM 22 can write none of these. `gputoken dxc` adds their bodies to the finished module.
export uint buffer_size() __asm("gputoken_buffer_size") __attribute__((const));
export uint load_word(uint index) __asm("gputoken_load_word");
export void store_word(uint index, uint value) __asm("gputoken_store_word");
export uint fetch_add(uint index, uint value) __asm("gputoken_fetch_add");
export uint fetch_and(uint index, uint value) __asm("gputoken_fetch_and");
export uint fetch_or(uint index, uint value) __asm("gputoken_fetch_or");
export uint compare_exchange(uint index, uint expected, uint value)
    __asm("gputoken_compare_exchange");
export void fence() __asm("gputoken_fence");
export uint lanes_before() __asm("gputoken_lanes_before");
export uint from_first_lane(uint value) __asm("gputoken_from_first_lane");
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL
export bool is_helper_lane() __asm("gputoken_is_helper_lane");
#else
inline bool is_helper_lane() { return false; }
#endif

inline Company company() {
  Company lanes;
  lanes.count = WaveActiveCountBits(true);
  lanes.before = lanes_before();
  return lanes;
}

inline uint3 load_three_words(uint index) {
  return uint3(load_word(index), load_word(index + 1), load_word(index + 2));
}

inline uint4 load_four_words(uint index) {
  return uint4(load_three_words(index), load_word(index + 3));
}

template <typename T> T read_at(uint offset) {
  Words<T> words;
  [unroll] for (uint i = 0; i < sizeof(T) / 4; i++) words.at[i] = load_word(offset / 4 + i);
  return __builtin_bit_cast(T, words);
}

template <typename T> void write_at(uint offset, T value) {
  Words<T> words = __builtin_bit_cast(Words<T>, value);
  [unroll] for (uint i = 0; i < sizeof(T) / 4; i++) store_word(offset / 4 + i, words.at[i]);
}
#endif
