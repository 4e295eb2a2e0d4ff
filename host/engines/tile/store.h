/* A world of tiles, in host memory or on the OpenCL device. Both run the same kernels on the same arrays, so the code
 * that drives them is written once, against `struct tile_backend`. */
#ifndef NDLIFE_ENGINES_TILE_STORE_H
#define NDLIFE_ENGINES_TILE_STORE_H

#include "engines/reduction.h"
#include "engines/tile/grid.h"
#include "engines/tile/variants.h"

/* In the order of the kernels' arguments. Only the access kernels take the last. */
enum tile_array {
    RECORDS,
    COORDINATES,
    LINKS,
    DIRTY_MASKS,
    FILLED,
    WOKEN_FLAGS,
    AWAKE_EVEN,
    AWAKE_ODD,
    FREE_TILES,
    TABLE,
    RESULTS,
    TILE_ARRAYS
};

enum tile_kernel {
    /* The directory, and the step. */
    WAKE,
    LINK,
    COLLECT,
    REHASH,
    ENLIST,
    STEP,
    WAKE_ALL,
    /* Only for HALO_EDGES. */
    WAKE_ACROSS,
    ENTER_HALO,
    /* The access kernels, which also take the store's request, staging buffer and range. */
    COUNT,
    BOUNDS,
    DIGEST,
    DENSITY,
    STATES,
    SOUP,
    FIND,
    ENTER,
    ADD,
    CLEAR,
    SELECT,
    PACK,
    TILE_KERNELS
};

struct tile_store;

struct tile_backend {
    /* Cycles to queue at most before looking at the counters. */
    unsigned most_queued;
    /* Frees the arrays and whatever else the back end holds. */
    void (*release)(struct tile_store *store);
    /* The capacity that memory and buffer limits allow. */
    size_t (*most_tiles)(const struct tile_store *store);
    /* Grows the arrays, with zeros. After a failure they still serve the old capacity. */
    ndlife_status (*grow)(struct tile_store *store, u32 capacity);
    ndlife_status (*clear_table)(struct tile_store *store);
    /* Queues a kernel that has about `tiles` tiles to work on, and says how many groups it took. */
    ndlife_status (*launch)(struct tile_store *store, enum tile_kernel kernel, size_t tiles, u32 *groups);
    /* Brings store->counters up to date with the kernels' own, waiting for the queue. */
    ndlife_status (*read_counters)(struct tile_store *store);
    /* Queues the zeroing of the kernels' counters from `first` to `last`. */
    ndlife_status (*zero_counters)(struct tile_store *store, enum counter first, enum counter last);
    ndlife_status (*read_results)(struct tile_store *store, size_t first, size_t count, u64 *results);

    /* The kernels may have their own copy of the staging buffer. These size it, and move its first bytes either way. */
    ndlife_status (*resize_staging)(struct tile_store *store, size_t bytes);
    ndlife_status (*send_staging)(struct tile_store *store, size_t bytes);
    ndlife_status (*fetch_staging)(struct tile_store *store, size_t bytes);

    /* If the tiles are in host memory, brings store->arrays up to date for reading, and says so. */
    ndlife_status (*share_arrays)(struct tile_store *store, bool *are_shared);
    /* May be null. Writes strips straight into a store that has never stepped, which spares scattered cells the cost of
     * a staged tile each. `finish_load` must follow before any launch. */
    ndlife_status (*load)(struct tile_store *store, const struct strips *strips);
    ndlife_status (*finish_load)(struct tile_store *store);
};

/* Packed tiles on their way into or out of the store. */
struct tile_staging {
    struct packed_tile *tiles; /* see packed_at */
    u32 capacity, most;        /* `most` is the best capacity for the back end */
    u32 waiting;               /* to be added at the next flush. A free tile is kept for each */
    u32 *slots;                /* a hash table of those by coordinates, with 2 * capacity entries that count from 1 */
    bool is_being_read;
};

struct tile_store {
    ndlife_context *context;
    const struct rule *rule;
    struct tile_params params;
    struct tile_grid grid;
    const struct tile_variant *variant;
    u32 *rule_words;
    size_t rule_word_count;

    const struct tile_backend *backend;
    void *arrays[TILE_ARRAYS]; /* those in host memory */
    void (*native_kernels)(void *job, size_t group, unsigned worker);
    struct device_tiles *on_device;
    _Alignas(64) u32 counters[COUNTERS];

    _Alignas(64) struct tile_request request;
    struct access range; /* of the next access kernel. The back end supplies the pointers */
    struct tile_staging staging;
    u32 tiles_per_launch; /* the most in one launch of a reduction, so that it can be cancelled in time */

    unsigned cycles_all_awake; /* that must still run before tiles may sleep again */
    unsigned pass_length;      /* generations per cycle; changing it wakes all tiles. 0 before the first step */
    unsigned longest_pass;
    unsigned cycles_to_queue;
    unsigned generations_per_wait; /* the fewest to queue, however long they take */
    bool list_is_stale;            /* an edit has made tiles dirty that the awake list lacks */
    bool needs_rebuild;            /* a failure left the directory half changed; the cells are intact */
};

/* store.c: the life cycle, and the free list. */

/* Leaves it without arrays, which the first collection makes. */
ndlife_status tile_store_init(struct tile_store *store, ndlife_context *context, const struct rule *rule,
                              const struct tile_backend *backend);
void tile_store_free(struct tile_store *store);
size_t tile_array_bytes(const struct tile_params *params, enum tile_array array, size_t capacity);
/* The groups whose results fit a store of this capacity. */
size_t tile_result_groups(size_t capacity);
ndlife_status tile_launch(struct tile_store *store, enum tile_kernel kernel, size_t tiles);
/* Frees the empty tiles, and grows if that leaves few free, or fewer than `wanted`, or if `must_grow`. It may give
 * fewer than wanted, but never none. Every tile must have its links, unless the cycle that made it halted. */
ndlife_status tile_collect(struct tile_store *store, size_t wanted, bool must_grow);
/* Rebuilds the directory if a failure has damaged it. Call before editing or stepping. */
ndlife_status tile_rebuild(struct tile_store *store);

static inline u32 tile_free_count(const struct tile_store *store) {
    return store->counters[FREE] - store->counters[TAKEN];
}

/* step.c */

ndlife_status tile_advance(struct tile_store *store, uint64_t generations, uint64_t *done);
/* Keeps every tile awake until both its buffers have been recomputed. */
void tile_wake_all(struct tile_store *store);

/* staging.c */

/* Sizes the staging buffer for a job of so many tiles, as far as memory allows, and for at least `least`. */
ndlife_status tile_open_staging(struct tile_store *store, size_t tiles, size_t least);
void tile_close_staging(struct tile_store *store);
static inline struct packed_tile *tile_staged(const struct tile_store *store, u32 index) {
    return packed_at(&store->params, store->staging.tiles, index);
}
/* Makes the request cover the box, and the range all tiles. */
void tile_request_box(struct tile_store *store, const struct box *box);

/* edit.c. Added cells may wait until the next flush, which must come before any step, query or read. */

/* Receives a tile's coordinates and the words of all its planes. */
typedef ndlife_status tile_fn(void *user, const i64 *coordinates, const u64 *words);
/* Takes a struct tile_store. */
tile_fn tile_add_tile;
ndlife_status tile_add_strips(struct tile_store *store, const struct strips *strips);
ndlife_status tile_add_soup(struct tile_store *store, const struct soup *soup);
ndlife_status tile_clear(struct tile_store *store, const struct box *box);
ndlife_status tile_flush(struct tile_store *store);
/* Grows for so many more tiles at once, as far as memory allows. */
ndlife_status tile_reserve(struct tile_store *store, double tiles);

/* query.c */

ndlife_status tile_count(struct tile_store *store, const struct box *box, uint64_t *cells, uint64_t *filled_tiles);
ndlife_status tile_bounds(struct tile_store *store, const struct box *box, struct box *bounds);
ndlife_status tile_digest(struct tile_store *store, const struct box *box, uint64_t *digest);
ndlife_status tile_density(struct tile_store *store, const struct density_grid *grid, uint64_t *counts);
ndlife_status tile_count_states(struct tile_store *store, const struct box *box, uint64_t *counts);

/* visit.c and cursor.c. From a device with its own memory, only the tiles in the box are fetched. */

/* Visits each tile that has cells in the box, with only those cells. */
ndlife_status tile_visit(struct tile_store *store, const struct box *box, tile_fn *visit, void *user);
ndlife_status tile_visit_strips(struct tile_store *store, const struct box *box, strips_fn *take, void *user);
ndlife_status tile_read(struct tile_store *store, const struct box *box, ndlife_cursor **cursor);

#endif
