#ifndef GPUTOKEN_FUZZ_H
#define GPUTOKEN_FUZZ_H

#include "tools/cli/cli.h"

/* A zero follows the input. */
typedef void fuzzer(const char *bytes, size_t size);

fuzzer fuzz_options, fuzz_settings;
fuzzer fuzz_report, fuzz_profile;
fuzzer fuzz_container, fuzz_pdb;
fuzzer fuzz_dxc_options, fuzz_spirv, fuzz_shader_heap, fuzz_check_buffer;
fuzzer fuzz_spirv_checks;
fuzzer fuzz_ptx;

#endif
