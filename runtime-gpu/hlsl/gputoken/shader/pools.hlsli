// The heap in one buffer, which abi.h lays out. It rests on the few primitives that dxc.hlsli and
// clang.hlsli each give. No lane depends on another's progress, or on lanes meeting after a branch.
//
// Each part uses only those above it.
#include "waves.hlsli"
#include "handles.hlsli"
#include "arrays.hlsli"
#include "directory.hlsli"
#include "extents.hlsli"
#include "blocks.hlsli"
#include "records.hlsli"
#include "pages.hlsli"
#include "search.hlsli"
#include "freed.hlsli"
#include "checks.hlsli"

// A block that has never been used, or 0. A lane with surplus numbers looks those up first, and
// frees their blocks.
inline uint fresh_block(Pool pool) {
  Ticket ticket = draw_ticket(company(), pool.at + GTS_FRESH, 1);
  uint handle = 0, left = ticket.surplus + 1;
  GTS_WHILE (left != 0) {
    uint number = ticket.number + --left;
    bool is_surplus = left != 0;
    handle = numbered_block(pool, number);
    if (is_surplus && handle != 0) {
      mark_freed(pool.room, offset_of(handle));
      fetch_add(pool.at + GTS_SPARE, 1);
    }
    // A number that has no block never will, so it can be taken back. That is done for a surplus,
    // which nobody asked for, and from 2^31 on, to keep the counter from wrapping.
    if (handle == 0 && (is_surplus || number >> 31))
      add_together(pool.at + GTS_FRESH, ~0U);
  }
  return handle;
}

// As a rule a fresh block takes two loads, the wave's one atomic, and a load of the board.
GT_SHARED uint allocate(uint token, uint bytes, uint slack) {
  Lookup lookup = look_up(token, bytes);
  Pool pool = pool_of(lookup.at, bytes);
  if (pool.at == 0) {
    fetch_add(GTS_UNPLACED, 1);
    return 0;
  }
  uint handle = 0;
  if (GPUTOKEN_REUSE && lookup.numbered != 0)
    handle = reused_block(pool, lookup.numbered);
  if (handle == 0)
    handle = fresh_block(pool);

  if (GPUTOKEN_PROFILE && slack != 0)
    fetch_add(pool.at + (handle != 0 ? GTS_SLACK : GTS_LOST_SLACK), slack);
  if (GPUTOKEN_CHECKED && handle != 0)
    handle = with_tag(pool.room, handle);
  return handle;
}

// A round for each block size in the wave, so that lanes with one size share their atomic.
GT_SHARED uint allocate_by_size(uint token, uint size, uint count) {
  uint handle = 0;
  uint wanted = array_bytes(count, size);
  for (uint bytes = WaveActiveMax(wanted); bytes != 0; bytes = WaveActiveMax(wanted))
    if (wanted == bytes) {
      handle = allocate(token, bytes, slack_of(count, size));
      wanted = 0;
    }
  return handle;
}

// Counts a freed block, with a round for each pool in the wave. Lanes that freed nothing pass 0.
inline void offer(uint at) {
  for (uint next = WaveActiveMax(at); next != 0; next = WaveActiveMax(at))
    if (at == next) {
      add_together(at + GTS_SPARE, 1);
      add_together(at + GTS_FREES, 1);
      at = 0;
    }
}

GT_SHARED void release_block(uint token, uint size, uint handle, uint count, uint site) {
  uint bytes = array_bytes(count, size);
  Pool pool = pool_of(find_pool(token, bytes), bytes);
  bool owned = false;
  if (pool.at != 0)
    owned = owns(pool, offset_of(handle));
  bool freed = owned;
  if (GPUTOKEN_CHECKED && freed)
    freed = retire(pool.room, handle);
  // This lane's stores to the block go before those of its next owner.
  fence();
  if (freed)
    freed = mark_freed(pool.room, offset_of(handle));
  if (!freed)
    report(token, size, owned ? GTS_DOUBLE_FREE : GTS_INVALID_FREE, site);
  if (GPUTOKEN_PROFILE && freed && slack_of(count, size) != 0)
    fetch_add(pool.at + GTS_SLACK, -slack_of(count, size));
  offer(freed ? pool.at : 0);
  if (freed)
    announce_freed_blocks(pool.at, token, bytes);
}

// The rest is what gputoken.hlsli calls.
#define GT_TOKEN_AND_SIZE(T) declared_with_GPUTOKEN_TYPE<T>::token(), sizeof(T)

// A helper lane's atomics do nothing, so it must not act for its wave.
inline bool may_allocate() { return !is_helper_lane() && buffer_size() >= GTS_OBJECTS; }

template <typename T> uint allocate_one() {
  uint handle = 0;
  if (may_allocate())
    handle = allocate(GT_TOKEN_AND_SIZE(T), 0);
  return handle;
}

template <typename T> uint allocate_array(uint count) {
  uint handle = 0;
  if (may_allocate())
    handle = allocate_by_size(GT_TOKEN_AND_SIZE(T), count);
  return handle;
}

template <typename T> void release(uint handle, uint count, Site site) {
  if (handle != 0 && may_allocate())
    release_block(GT_TOKEN_AND_SIZE(T), handle, count, site.code);
}

template <typename T> bool may_access(uint handle, uint count, uint index, Site site) {
  if (GPUTOKEN_CHECKED && handle != 0 && may_allocate())
    return check_access(GT_TOKEN_AND_SIZE(T), handle, count, index, site.code);
  return index < count;
}

template <typename T> T read(uint handle, uint index) {
  return read_at<T>(GTS_OBJECTS + offset_of(handle) + index * uint(sizeof(T)));
}

template <typename T> void write(uint handle, uint index, T value) {
  write_at<T>(GTS_OBJECTS + offset_of(handle) + index * uint(sizeof(T)), value);
}
