// Allocation by type, for DXC and Clang. docs/shader-heap.md is the guide.
//
//   struct Node { uint next; float depth; };
//   GPUTOKEN_TYPE(Node);
//   ...
//   gputoken::Ref<Node> r = gputoken::alloc<Node>();
//   if (r.valid()) r.store(node);
#ifndef GPUTOKEN_HLSLI
#define GPUTOKEN_HLSLI

#if __HLSL_VERSION < 2021
#error "gputoken.hlsli needs templates; compile with -HV 2021"
#endif

// Where the heap is bound: register(u0, space3), or binding 0 of set 3. Define plain numbers.
#ifndef GPUTOKEN_REGISTER
#define GPUTOKEN_REGISTER 0
#endif
#ifndef GPUTOKEN_SPACE
#define GPUTOKEN_SPACE 3
#endif

// With 0 this shader never looks for freed blocks, which makes an alloc's code shorter.
#ifndef GPUTOKEN_REUSE
#define GPUTOKEN_REUSE 1
#endif

// `gputoken dxc` sets these from its options of the same names.
#ifndef GPUTOKEN_CHECKED
#define GPUTOKEN_CHECKED 0
#endif
#ifndef GPUTOKEN_PROFILE
#define GPUTOKEN_PROFILE 0
#endif

// DXC cannot make SPIR-V of a static assertion, though it can list one.
#if defined(__hlsl_dx_compiler) && defined(__spirv__) && !defined(GPUTOKEN_LIST_TYPES)
#define _Static_assert(condition, ...) typedef int gputoken_static_assertion[(condition) ? 1 : -1]
#endif

#include "gputoken/checks/statements.hlsli"
#include "gputoken/shader/types.hlsli"

// For SPIR-V, DXC has a printf of its own, which an unchecked shader keeps.
#if !defined(__spirv__) || defined(GT_HAS_CHECK_BUFFER) ||                                         \
    (defined(GPUTOKEN_LIST_TYPES) && GPUTOKEN_CHECKED)
#include "gputoken/debug.hlsli"
#endif

namespace gputoken {
namespace detail {
#include "gputoken/shader/abi.h"

// Where an access or a free is in the source, as far as the compiler can say.
struct Site {
  uint code;
};

// The lanes that run a wave operation together, and how many of them come before this one.
struct Company {
  uint count, before;
};

#if defined(__hlsl_dx_compiler)
#include "gputoken/shader/dxc.hlsli"
#include "gputoken/shader/pools.hlsli"
#elif !defined(GPUTOKEN_SOURCE)
#error "under Clang, gputoken.hlsli needs 'gputoken dxc --compiler=clang'"
#elif defined(__spirv__)
#include "gputoken/shader/clang.hlsli"
#include "gputoken/shader/pools.hlsli"
#else
#include "gputoken/shader/clang.hlsli"
#include "gputoken/shader/counters.hlsli"
#endif
#include "gputoken/checks/references.hlsli"
} // namespace detail

// One object or an array of them. It may be a member of any struct, T included. Zero is invalid.
template <typename T> struct Ref {
  uint handle;
  uint count;

  bool valid() { return handle != 0; }
  uint size() { return count; }
  // The reference without its size, as for InterlockedExchange. See from_bits.
  uint bits() { return handle; }

  // Through an invalid reference or past the end, a load gives zeros and a store does nothing.
  T load(uint index = 0, GT_SITE) {
    T value = (T)0;
    if (detail::may_access<T>(handle, count, index, site) && detail::is_written<T>(handle, index))
      value = detail::read<T>(handle, index);
    return value;
  }
  void store(uint index, T value, GT_SITE) {
    detail::note_store<T>(handle);
    if (detail::may_access<T>(handle, count, index, site))
      detail::write<T>(handle, index, value);
  }
  void store(T value, GT_SITE) {
    detail::note_store<T>(handle);
    if (detail::may_access<T>(handle, count, 0, site))
      detail::write<T>(handle, 0, value);
  }
};

// The reference whose bits() these are. An array needs its size again. Only a checked shader finds
// out if the type or the count is wrong.
template <typename T> Ref<T> from_bits(uint bits, uint count = 1) {
  Ref<T> ref;
  ref.handle = bits;
  ref.count = bits != 0 ? count : 0;
  return ref;
}

template <typename T> Ref<T> null() { return from_bits<T>(0); }

// The memory is not cleared. The reference is invalid if there is no room, and in a helper lane.
template <typename T> Ref<T> alloc() {
  return from_bits<T>(detail::note_allocation<T>(detail::allocate_one<T>(), 1));
}

#ifdef GT_COUNTERS_ONLY
template <typename T> Ref<T> alloc(uint count) GT_COUNTERS_ONLY("allocate an array");
template <typename T> void free(Ref<T> ref) GT_COUNTERS_ONLY("free");
#else
template <typename T> Ref<T> alloc(uint count) {
  return from_bits<T>(detail::note_allocation<T>(detail::allocate_array<T>(count), count), count);
}

// A later alloc of the same type, and about the same size, reuses it. An invalid one is ignored.
template <typename T> void free(Ref<T> ref, GT_SITE) {
  detail::release<T>(ref.handle, ref.count, site);
}
#endif

} // namespace gputoken

#endif
