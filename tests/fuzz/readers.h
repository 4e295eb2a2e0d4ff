/* The fuzz target, under libFuzzer's name for it. It aborts on a fault. */
#ifndef NDLIFE_TESTS_FUZZ_READERS_H
#define NDLIFE_TESTS_FUZZ_READERS_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
