/* A world of tiles, held either in host memory or on the device. The two run the same kernels on the same arrays, so
 * the code that drives them is written once, against `struct tile_home`. */
#ifndef NDLIFE_ENGINES_TILE_STORE_H
#define NDLIFE_ENGINES_TILE_STORE_H

#include "engines/tile/shape.h"

/* In the order of the kernels' arguments. */
enum tile_array {
    RECORDS,
    PLACES,
    LINKS,
    MARKS,
    FILLED,
    WOKEN_FLAGS,
    AWAKE_EVEN,
    AWAKE_ODD,
    FREE_TILES,
    TABLE,
    TILE_ARRAYS
};

enum tile_kernel { WAKE, LINK, COLLECT, REHASH, ENLIST, COUNT, STEP, ROUSE, TILE_KERNELS };

/* The most groups in a launch. Their counts of cells fit 32 bits, even at the largest capacity. */
enum { MAX_TILE_GROUPS = 4096 };

struct tile_store;

/* Does one group's work on the host. */
struct native_job {
    struct tiles tiles;
    enum tile_kernel kernel;
    u32 groups, step_planes;
    bool is_life;
};
typedef void native_kernel_fn(void *job, size_t group, unsigned worker);

struct tile_home {
    /* Cycles to queue at most before looking at the counters. */
    unsigned most_queued;
    /* The capacity that memory and buffer limits leave room for. */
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
    /* What the groups of COUNT left. */
    ndlife_status (*read_counts)(struct tile_store *store, u32 groups, u32 *counts);
};

struct tile_store {
    ndlife_context *context;
    const struct rule *rule;
    struct tile_shape shape;
    struct tile_params is;
    u32 *rule_words;
    size_t rule_word_count;

    const struct tile_home *home;
    void *arrays[TILE_ARRAYS]; /* at home on the host */
    native_kernel_fn *native;
    struct device_tiles *on_device;
    struct cargo *cargo;
    _Alignas(64) u32 counters[COUNTERS];

    _Alignas(64) unsigned cycles_to_rouse; /* cycles before tiles may sleep again */
    unsigned pass_length;                  /* generations a cycle, as the sleepers know it */
    unsigned cycles_to_queue;
    unsigned generations_a_wait; /* the fewest to queue, however long they take */
    bool list_is_stale;          /* an edit has marked tiles that the awake list lacks */
    bool needs_sweep;            /* a failure left a cycle or a sweep half done; the cells are whole */
};

/* store.c */
ndlife_status tile_store_init(struct tile_store *store, ndlife_context *context, const struct rule *rule);
void tile_store_free(struct tile_store *store);
size_t tile_array_bytes(const struct tile_params *is, enum tile_array array, size_t capacity);
ndlife_status tile_launch(struct tile_store *store, enum tile_kernel kernel, size_t tiles);
/* Frees needless tiles, and grows if that leaves few free or if `must_grow`. Every tile must have its links, unless
 * the cycle that made it halted. The awake list is stale afterwards. */
ndlife_status tile_make_room(struct tile_store *store, bool must_grow);
/* Makes the directory sound again after a failure. Call before adding or stepping. */
ndlife_status tile_mend(struct tile_store *store);
ndlife_status tile_population(struct tile_store *store, uint64_t *population);

/* advance.c */
ndlife_status tile_advance(struct tile_store *store, uint64_t generations, uint64_t *done);
/* Makes the awake list anew. */
ndlife_status tile_enlist(struct tile_store *store);
/* Call when cells change other than by the rule. */
void tile_rouse(struct tile_store *store);

/* host_home.c */
extern const struct tile_home host_home;
ndlife_status tile_pick_native_kernels(ndlife_context *context, native_kernel_fn **kernels);
struct tiles tile_host_view(struct tile_store *store);
void tile_free_host_arrays(struct tile_store *store);

/* device_home.c. A failed move leaves the tiles where they were. */
ndlife_status tile_move_to_device(struct tile_store *store, uint64_t horizon);
ndlife_status tile_move_to_host(struct tile_store *store);
void tile_free_device_arrays(struct tile_store *store);
/* Whether the tiles are in a device's own memory. */
bool tile_is_remote(const struct tile_store *store);

/* edit.c and read.c: for tiles on the host. */
ndlife_status tile_add(struct tile_store *store, const int64_t *cells, size_t count);
/* Ends a series of adds. */
ndlife_status tile_link_added(struct tile_store *store);
ndlife_status tile_summarise(struct tile_store *store, struct summary *summary);
ndlife_status tile_read(struct tile_store *store, const struct box *box, ndlife_cursor **cursor);

/* edit.c and strips.c: for tiles on the host, or remote ones. */
typedef ndlife_status tile_fn(void *user, u32 tile, const int64_t *place, const u64 *words);
/* Visits each tile that has cells in the box, with those cells. */
ndlife_status tile_visit_box(struct tile_store *store, const struct box *box, tile_fn *visit, void *user);
ndlife_status tile_visit_strips(struct tile_store *store, const struct box *box, batch_fn *visit, void *user);
ndlife_status tile_add_strips(struct tile_store *store, const int64_t *strips, size_t count);
ndlife_status tile_clear(struct tile_store *store, const struct box *box);
/* Call when these cells of a tile are about to change, and add the result to its marks. */
u32 tile_note_change(struct tile_store *store, const u64 *words);

#endif
