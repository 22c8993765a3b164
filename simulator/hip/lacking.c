/* Every call in HIP's header links. Those that no other file defines say so when they are made. */
#include "simulator/retarget/code.h"

#define HIP_CALL(name)                                                                             \
  __attribute__((weak, visibility("default"))) void name(void) {                                   \
    gt_fail("gputoken: error: the program calls %s, which the simulator lacks", #name);            \
  }
#include "hip_calls.def"

/* This library stands for hipRTC's too. */
#define RTC_CALL(name)                                                                             \
  __attribute__((visibility("default"))) void name(void) {                                         \
    gt_fail("gputoken: error: the program calls %s, and the simulator has no hipRTC; compile the " \
            "kernel with 'gputoken cc -- --offload-device-only', and load it with hipModuleLoad",  \
            #name);                                                                                \
  }
#include "rtc_calls.def"
