// clang-format off
#define LAUNCH(kernel) kernel << <1, 1 >> >
