/* One process can load only one libLLVM of a version. So when gputoken and conda-forge's lavapipe are built
 * on the same version, lavapipe runs on Debian's library. That lacks only this function, for Intel's
 * profiler. Null means that there is no profiler to tell. */
#include <stddef.h>

void *
create_intel_listener(void) __asm__("_ZN4llvm16JITEventListener27createIntelJITEventListenerEv");
void *create_intel_listener(void) { return NULL; }
