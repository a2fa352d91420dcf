/* libFuzzer's entry point. The build names the target. */
#include "targets.h"

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_check
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FUZZ_TARGET(data, size);
  return 0;
}
