/* HIP 6's headers need this macro, and Clang 22 no longer defines it. `gputoken cc` gives this file
 * with -imacros, so that it comes before any -include of the user's. Code for amdgcnspirv has no fixed
 * size, and the headers refuse 64 there. */
#pragma clang system_header

#if defined(__HIP__) && !defined(__SPIRV__) && !defined(__AMDGCN_WAVEFRONT_SIZE)
#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define __AMDGCN_WAVEFRONT_SIZE 32
#else
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif
#endif
