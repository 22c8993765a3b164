#pragma once

#include "../../examples/example.h"

template <typename T> T read(const T &variable) {
  T value;
  HIP(hipMemcpyFromSymbol(&value, HIP_SYMBOL(variable), sizeof value));
  return value;
}
