/* The interface between the core and the engines. An engine holds a set of live cells and advances it.
 *
 * The core sees to it that:
 * - the rule outlives the engine, and `refusal` has accepted it;
 * - `prepare` comes between an `add` or `clear` and the next call of any other kind;
 * - nothing changes the cells while a cursor is open;
 * - no cell is born outside int64. Live cells may lie on its very edge, and the lattice does not wrap there. Only
 *   fold sees to this itself. */
#ifndef NDLIFE_ENGINES_ENGINE_H
#define NDLIFE_ENGINES_ENGINE_H

#include "base/cells.h"
#include "rule/rule.h"

/* Of every engine but fold. */
enum { ENGINE_MAX_DIMS = 12 };

#define ENGINE_PAST_THE_EDGE "the next generation has a cell past the range of int64 coordinates"

struct holder {
    char engine[64], device[320], device_type[16];
};

/* The arguments of ndlife_world_add_soup, once they are checked. */
struct soup_request {
    uint64_t size[ENGINE_MAX_DIMS], seed, copies, spread;
    unsigned axes;
    double density;
    struct box box;
};

/* The first member of each engine's own state. */
struct engine {
    const struct engine_type *type;
    ndlife_context *context;
    const struct rule *rule;
    unsigned stride; /* above 1, steps of a multiple of this many generations run best */
    /* An engine that stands for others says what really holds the cells. Null in the rest. */
    const struct holder *holder;
};

struct engine_type {
    const char *name;
    bool uses_opencl;
    /* A native engine with the same state, which becomes this one when its `type` is changed. */
    const struct engine_type *native_twin;
    /* Why the engine cannot run the rule, as "it runs only ..."; null if it can. */
    const char *(*refusal)(const struct rule *rule);
    ndlife_status (*create)(ndlife_context *context, const struct rule *rule, struct engine **engine);
    void (*destroy)(struct engine *engine);

    /* Takes cells in any order, with repeats. Sorting and packing can wait for `prepare`. */
    ndlife_status (*add)(struct engine *engine, const int64_t *cells, size_t count);
    ndlife_status (*clear)(struct engine *engine, const struct box *box);
    /* Takes in what was added. `horizon` is how many generations the caller means to step; above 0, the engine also
     * builds kernels and uploads. It is a hint: `step` may go past it. Cheap when there is nothing to do. */
    ndlife_status (*prepare)(struct engine *engine, uint64_t horizon);
    /* Advances and waits for the device. `done` counts the finished generations, also after a failure or a
     * cancellation, and the cells are then those of the last finished one. Success means all of them, even if the
     * world died on the way. */
    ndlife_status (*step)(struct engine *engine, uint64_t generations, uint64_t *done);

    /* Asked several times a second, so it should cost less than a generation. */
    ndlife_status (*population)(struct engine *engine, uint64_t *population);
    ndlife_status (*summarise)(struct engine *engine, struct summary *summary);
    ndlife_status (*read)(struct engine *engine, const struct box *box, ndlife_cursor **cursor);

    /* Short cuts, each of which may be null: the core then goes through `add` and `read`. */
    ndlife_status (*add_strips)(struct engine *engine, const int64_t *strips, size_t count);
    ndlife_status (*visit_strips)(struct engine *engine, const struct box *box, batch_fn *visit, void *user);
    /* `sample` holds `count` of the soup's positions, picked at random. */
    ndlife_status (*add_soup)(struct engine *engine, const struct soup_request *soup, const int64_t *sample,
                              size_t count);
    /* Fills a new engine of the same type. */
    ndlife_status (*copy)(struct engine *engine, struct engine *empty);
};

extern const struct engine_type cpu_hash_engine, cl_sort_engine, cpu_tile_engine, cl_tile_engine, fold_engine;

#endif
