/* The kernels of kernels/search/, compiled for each instruction set. */
#ifndef NDLIFE_ANALYSIS_SEARCH_CPU_BACKEND_H
#define NDLIFE_ANALYSIS_SEARCH_CPU_BACKEND_H

#include "search/arena.h"

typedef void advance_fn(uint64_t *memory, uint64_t *scratch, const struct arena_rule *rule);
advance_fn advance_baseline, advance_avx2, advance_avx512;

#endif
