/* Tiles in host memory, with the kernels compiled as C and run on the context's threads. */
#ifndef NDLIFE_ENGINES_TILE_CPU_BACKEND_H
#define NDLIFE_ENGINES_TILE_CPU_BACKEND_H

#include "engines/tile/store.h"

extern const struct tile_backend tile_cpu_backend;

/* Makes an empty store with this back end, as every store starts. Free it after a failure too. */
ndlife_status tile_start_on_host(struct tile_store *store, ndlife_context *context, const struct rule *rule);
/* The store's arrays in host memory, as kernels see them. */
struct tiles tile_host_view(struct tile_store *store);

/* load.c: the back end's `load` and `finish_load`. */
ndlife_status tile_load(struct tile_store *store, const struct strips *strips);
ndlife_status tile_finish_load(struct tile_store *store);

/* One launch. A task of the pool does one group's work. */
struct native_job {
    struct tiles tiles;
    struct access access;
    enum tile_kernel kernel;
    u32 groups;
    size_t variant; /* its index in tile_variants */
};

#endif
