// The checks of a Ref<T> that record in the check buffer, which gives them the user's line.
//
// To find loads of what nothing wrote, alloc poisons each element's first and last word. A store
// always writes a whole element, so any shader's store removes the poison, and so does the host's.

#if defined(GT_HAS_CHECK_BUFFER) && defined(GPUTOKEN_CHECK_UNINITIALIZED)
enum { POISON = 0x7fa5c3d9, MOST_POISONED = 1024 /* elements of one array */ };

template <typename T> uint element_word(uint handle, uint index) {
  return (GTS_OBJECTS + offset_of(handle) + index * uint(sizeof(T))) / 4;
}

template <typename T> void poison(uint handle, uint count) {
  if (sizeof(T) % 4 != 0 || handle == 0)
    return;
  for (uint i = 0; i < gts_least(count, MOST_POISONED); i++) {
    store_word(element_word<T>(handle, i), POISON);
    store_word(element_word<T>(handle, i + 1) - 1, POISON);
  }
}

template <typename T> bool is_written(uint handle, uint index) {
  bool is_poison = sizeof(T) % 4 == 0 && load_word(element_word<T>(handle, index)) == POISON &&
                   load_word(element_word<T>(handle, index + 1) - 1) == POISON;
  [branch] if (is_poison)
    GT_RECORD_FAILURE(GTC_MARK_UNWRITTEN, declared_with_GPUTOKEN_TYPE<T>::token());
  return !is_poison;
}
#else
template <typename T> void poison(uint handle, uint count) {}
template <typename T> bool is_written(uint handle, uint index) { return true; }
#endif

#ifdef GT_HAS_CHECK_BUFFER
// A shader may count on a store doing nothing after its alloc has failed. The report has the failure.
static bool has_failed_to_allocate = false;

template <typename T> uint note_allocation(uint handle, uint count) {
  has_failed_to_allocate = has_failed_to_allocate || handle == 0;
  poison<T>(handle, count);
  return handle;
}

template <typename T> void note_store(uint handle) {
  [branch] if (handle == 0 && !has_failed_to_allocate)
    GT_RECORD_FAILURE(GTC_MARK_NULL, declared_with_GPUTOKEN_TYPE<T>::token());
}
#else
template <typename T> uint note_allocation(uint handle, uint count) { return handle; }
template <typename T> void note_store(uint handle) {}
#endif
