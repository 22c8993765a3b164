/* `gputoken cc` adds this object, which has no code, to each link. Given --wrap=X, LLD takes
 * __wrap_X from an archive whenever it knows of a global X, even one that nobody calls. A plain C
 * program would so gain our library and HIP's. With X weak, it takes a real call to do that. */

/* The GNU assembler drops a symbol that nothing uses, so a section that the linker excludes does. */
#define WEAK(name)                                                                                 \
  __asm__(".weak " #name "\n.pushsection .gputoken.weak, \"e\"\n.dc.a " #name "\n.popsection");
#define OTHER(name) WEAK(name)
#define LAUNCH(name, ...) OTHER(name)
#define LOAD(name, ...) OTHER(name)
#include "intercepted.def"

#define GT_CALLS_OF_HIP
#define GT_ANY_CALL(name, allocates) WEAK(name)
#include "runtime-gpu/abi/buffer_calls.def"
