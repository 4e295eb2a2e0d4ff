/* Runs the OpenCL primitives on random input, and compares the results with plain loops. */
#ifndef NDLIFE_TESTS_PRIMITIVE_CHECKS_H
#define NDLIFE_TESTS_PRIMITIVE_CHECKS_H

#include "opencl/primitives/primitives.h"

struct bench {
    ndlife_context *context;
    struct primitives primitives;
    size_t key_bytes;
    uint64_t seed;
};

/* A group size of 0 leaves it to the device. */
struct bench bench_new(const char *kernel_shape, size_t key_bytes, size_t group_size);
void bench_free(struct bench *bench);

void check_scan(struct bench *bench, uint32_t count);
/* Both take the lengths of the segments. */
void check_sort(struct bench *bench, unsigned bits, const uint32_t *lengths, uint32_t count);
void check_compaction(struct bench *bench, const uint32_t *lengths, uint32_t count);

#define LENGTHS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

#endif
