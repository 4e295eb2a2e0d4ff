#ifndef NDLIFE_BENCH_BOOST_SORT_H
#define NDLIFE_BENCH_BOOST_SORT_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct _cl_command_queue;
struct _cl_mem;

/* Runs Boost.Compute's radix sort of 32 or 64-bit keys, in place, and waits. Prints why if it fails. */
bool boost_sort(struct _cl_command_queue *queue, struct _cl_mem *keys, size_t count, unsigned bits);

#ifdef __cplusplus
}
#endif

#endif
