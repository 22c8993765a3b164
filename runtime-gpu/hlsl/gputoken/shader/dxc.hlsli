// What pools.hlsli needs of DXC.

globallycoherent RWByteAddressBuffer gputoken_heap : GT_BOUND_AT(GPUTOKEN_REGISTER);

#define GT_SHARED inline
#define GT_UNROLL [unroll]

// DXC cannot tell a function the line of its call.
Site here() {
  Site site;
#ifdef GPUTOKEN_SOURCE
  site.code = GPUTOKEN_SOURCE << GTS_LINE_BITS;
#else
  site.code = 0;
#endif
  return site;
}
#define GT_SITE detail::Site site = detail::here()

uint buffer_size() {
  uint bytes;
  gputoken_heap.GetDimensions(bytes);
  return bytes;
}

uint load_word(uint index) { return gputoken_heap.Load(index * 4); }
uint3 load_three_words(uint index) { return gputoken_heap.Load3(index * 4); }
uint4 load_four_words(uint index) { return gputoken_heap.Load4(index * 4); }
void store_word(uint index, uint value) { gputoken_heap.Store(index * 4, value); }

#define GT_ATOMIC(name, method)                                                                    \
  uint name(uint index, uint value) {                                                              \
    uint before;                                                                                   \
    gputoken_heap.method(index * 4, value, before);                                                \
    return before;                                                                                 \
  }
GT_ATOMIC(fetch_add, InterlockedAdd)
GT_ATOMIC(fetch_and, InterlockedAnd)
GT_ATOMIC(fetch_or, InterlockedOr)

uint compare_exchange(uint index, uint expected, uint value) {
  uint before;
  gputoken_heap.InterlockedCompareExchange(index * 4, expected, value, before);
  return before;
}

void fence() { DeviceMemoryBarrier(); }

// vkd3d 2.1 merges wave operations that have the same operands, though other lanes may reach them.
// So each of these gets a `true` of its own.
Company company() {
  bool is_here = WaveActiveAnyTrue(WaveIsFirstLane());
  Company lanes;
  lanes.count = WaveActiveCountBits(is_here);
  lanes.before = WavePrefixCountBits(is_here);
  return lanes;
}
uint from_first_lane(uint value) { return WaveReadLaneFirst(value); }

bool is_helper_lane() {
#if __SHADER_TARGET_STAGE == __SHADER_STAGE_PIXEL ||                                               \
    (__SHADER_TARGET_STAGE == __SHADER_STAGE_LIBRARY && __SHADER_TARGET_MINOR >= 6)
  return IsHelperLane();
#else
  return false;
#endif
}

template <typename T> T read_at(uint offset) { return gputoken_heap.Load<T>(offset); }
template <typename T> void write_at(uint offset, T value) { gputoken_heap.Store<T>(offset, value); }
