/* The interface between worlds and engines. An engine holds a set of cells, advances it and answers queries.
 * Under a rule with dying states, "the cells" are all that are not dead: every edit, query and read covers them.
 *
 * The world sees to it that:
 * - the rule outlives the engine, and `refusal` has accepted it;
 * - every cell added is in a state that the rule has, and inside the box of its grid;
 * - `prepare` comes between an edit and the next step, query or read;
 * - nothing changes the cells while a cursor is open;
 * - no cell is born outside int64, unless the engine has `checks_range`. Live cells may lie on its very edge, and the
 *   lattice does not wrap there. */
#ifndef NDLIFE_ENGINES_ENGINE_H
#define NDLIFE_ENGINES_ENGINE_H

#include "base/big.h"
#include "base/cursor.h"
#include "base/soup.h"
#include "engines/cost.h"

/* The limit of the engines that store every cell. */
enum { ENGINE_MAX_DIMS = 12 };

#define ENGINE_PAST_THE_EDGE "the next generation has a cell past the range of int64 coordinates"

struct engine {
    const struct engine_type *type;
    ndlife_context *context;
    const struct rule *rule;
    void *state;               /* the engine's own: type->state_bytes, zeroed at first */
    unsigned stride;           /* above 1, steps of a multiple of this many generations run best */
    double blocks;             /* for an engine with `block_sides`: how many hold cells, as of the latest population */
    double activity;           /* the share of those that it has lately stepped, if it lets any sleep; 0 if not known */
    uint64_t halo_generations; /* for engines/grid/: how many more the halo is good for */
};

enum engine_kind {
    ENGINE_NATIVE,
    ENGINE_OPENCL,
    ENGINE_PROXY, /* keeps the cells in other engines, and applies the context's engine options to those */
};

/* Where the cells are, in words. */
struct engine_location {
    char engine[64], device[320], device_type[16];
};

/* A form that implies its cells without listing them. Only the last `symmetric_axes` are implied. */
enum { COMPACT_MOST_OWN_AXES = 3 }; /* the others */
struct compact_form {
    unsigned dims, symmetric_axes;
    uint64_t records;
};

typedef ndlife_status number_put_fn(void *user, uint64_t number);
typedef ndlife_status number_take_fn(void *user, uint64_t *number);

/* Of an engine whose worlds can be too large to list. */
struct compact_operations {
    /* `symmetric_axes` is 0 if a list of the cells would do as well. */
    struct compact_form (*form)(const struct engine *engine);
    /* The form as numbers, which depend only on the cells and the symmetric axes. */
    ndlife_status (*save)(const struct engine *engine, number_put_fn *put, void *user);
    /* Fills a new engine. It trusts no number, and if one is at fault `*flaw` says how. */
    ndlife_status (*load)(struct engine *engine, const struct compact_form *form, number_take_fn *take, void *user,
                          const char **flaw);
    /* One cell for each class of symmetric ones. Stepping or copying never changes the number of symmetric axes. */
    ndlife_status (*read_classes)(struct engine *engine, ndlife_cursor **cursor, unsigned *symmetric_axes);
    /* How many cells that cursor gives, saturating, and a hash of them that no shift along the other axes changes. */
    ndlife_status (*shape)(struct engine *engine, uint64_t *size, uint64_t *hash);
    /* Tells one world from another: the digest, or where that would take too long, a hash of the form. */
    ndlife_status (*fingerprint)(struct engine *engine, uint64_t *fingerprint);
};

/* A tree of cubes, in which equal ones are stored once. A node of level L is a cube of side 2^L. Nodes are numbered
 * from 1 in the order in which they are handed over, children before parents, and 0 is an empty node of any level. The
 * last is the root, whose lowest corner is at tree_centre - 2^(L - 1) on each axis. An empty world has no nodes. */
enum { TREE_MOST_DIMS = 4, TREE_MOST_LEVEL = 126 };
struct tree_node {
    unsigned level;                         /* from 1 */
    const uint8_t *states;                  /* of a leaf's cells, x fastest; null for a branch */
    uint64_t children[1 << TREE_MOST_DIMS]; /* of a branch: bit k of the index is set in the upper half of axis k */
};

/* As in Golly's macrocell files. */
static inline int64_t tree_centre(unsigned dims, unsigned axis) {
    return dims == 2 && axis == 1;
}

static inline unsigned tree_most_leaf_level(unsigned dims) {
    return dims == 2 ? 3 : 2;
}

typedef ndlife_status node_put_fn(void *user, const struct tree_node *node);
/* Sets the level to 0 after the root. The states need last only until the next call. */
typedef ndlife_status node_take_fn(void *user, struct tree_node *node);

/* Of an engine that keeps its cells in such a tree. */
struct tree_operations {
    /* Hands over each distinct node that is not empty, with leaves of this level. They depend only on the cells. */
    ndlife_status (*save)(struct engine *engine, unsigned leaf_level, node_put_fn *put, void *user);
    /* Fills a new engine. Leaves may have any level up to the most, and nodes may be empty, repeated or unused. It
     * trusts no node: if one is at fault, or a cell is past int64, `*flaw` says how, with NDLIFE_BAD_INPUT. */
    ndlife_status (*load)(struct engine *engine, node_take_fn *take, void *user, const char **flaw);
    /* Advances by all of the generations or, if that takes more than about `seconds`, by none. What it worked out is
     * remembered, so the same call again goes on from there. Powers of two run best. `step` is this with no limit. */
    ndlife_status (*jump)(struct engine *engine, uint64_t generations, double seconds, bool *is_done);
};

struct engine_type {
    const char *name;
    enum engine_kind kind;

    /* ---- Support and cost. These depend on their arguments alone. ---- */

    unsigned most_dims;
    /* Why the engine cannot run the rule, as "it runs only ..."; null if it can. */
    const char *(*refusal)(const struct rule *rule);
    /* The sides of the blocks in which it stores cells. Null if it stores them one by one. */
    void (*block_sides)(unsigned dims, int64_t *sides);
    /* `blocks` is how many of those the job's cells fill. */
    struct cost (*estimate)(const struct job *job, double blocks);
    bool checks_range; /* it refuses by itself a step past int64 */

    /* ---- Life cycle. `destroy` also follows a `create` that failed. ---- */

    size_t state_bytes;
    ndlife_status (*create)(struct engine *engine);
    void (*destroy)(struct engine *engine);

    /* ---- Edits. NDLIFE_BAD_INPUT means that the engine cannot hold the result, and has changed nothing. ---- */

    /* Takes strips in any order, with repeats. Sorting and packing can wait for `prepare`. A cell that comes in two
     * states, or is already there in another, keeps the lowest, so order never matters and live cells win. */
    ndlife_status (*add)(struct engine *engine, const struct strips *strips);
    ndlife_status (*clear)(struct engine *engine, const struct box *box);
    /* Takes in what was added. `horizon` is how many generations the caller means to step; above 0, the engine also
     * builds kernels and uploads. It is a hint: `step` may go past it. Cheap when there is nothing to do. */
    ndlife_status (*prepare)(struct engine *engine, uint64_t horizon);
    /* Advances and waits for the device. `done` counts the finished generations, also after a failure or a
     * cancellation, and the cells are then those of the last finished one. Success means all of them, even if the
     * world died on the way. */
    ndlife_status (*step)(struct engine *engine, uint64_t generations, uint64_t *done);

    /* ---- Queries of the cells in a box. They leave the cells where they are. ---- */

    /* For the whole lattice it is asked several times a second, so it should cost less than a generation. */
    ndlife_status (*count)(struct engine *engine, const struct box *box, struct big *count);
    ndlife_status (*bounds)(struct engine *engine, const struct box *box, struct box *bounds);
    /* NDLIFE_OUT_OF_RANGE if there are too many cells to hash. See cell_hash. */
    ndlife_status (*digest)(struct engine *engine, const struct box *box, uint64_t *digest);
    /* Under a rule with dying states, the cursor's source has `gives_states`. */
    ndlife_status (*read)(struct engine *engine, const struct box *box, ndlife_cursor **cursor);

    /* ---- Each of these may be null. The functions below then go through `add` and `read`. ---- */

    /* Its cells are live. */
    ndlife_status (*add_soup)(struct engine *engine, const struct soup *soup);
    /* Adds to the zeroed counts of the grid's bins. */
    ndlife_status (*density)(struct engine *engine, const struct density_grid *grid, uint64_t *counts);
    /* Adds to the zeroed counts of states 1 and up, so a decay is an index. Only for a rule with dying states. */
    ndlife_status (*count_states)(struct engine *engine, const struct box *box, uint64_t *counts);
    /* Hands over each cell once, in any order, in batches of one state each. */
    ndlife_status (*visit)(struct engine *engine, const struct box *box, strips_fn *take, void *user);
    /* Fills a new engine whose type has this same function. */
    ndlife_status (*copy)(struct engine *engine, struct engine *empty);
    /* For a proxy. It lasts until the cells next change. */
    const struct engine_location *(*location)(const struct engine *engine);
    const struct compact_operations *compact;
    const struct tree_operations *tree;
    const struct lattice_operations *lattice; /* for engines/grid/ */
};

/* Whether its worlds can be too large to list. */
static inline bool engine_implies_cells(const struct engine_type *type) {
    return type->compact || type->tree;
}

ndlife_status engine_new(const struct engine_type *type, ndlife_context *context, const struct rule *rule,
                         struct engine **engine);
/* Accepts a null pointer. */
void engine_free(struct engine *engine);

/* Takes a struct engine. */
strips_fn engine_add;
ndlife_status engine_add_soup(struct engine *engine, const struct soup *soup);
ndlife_status engine_density(struct engine *engine, const struct density_grid *grid, uint64_t *counts);
ndlife_status engine_count_states(struct engine *engine, const struct box *box, uint64_t *counts);
ndlife_status engine_visit(struct engine *engine, const struct box *box, strips_fn *take, void *user);
/* Fills a new engine of any type. */
ndlife_status engine_copy(struct engine *engine, struct engine *empty);

/* Hands over the cells in the box as coordinates, in output order. */
ndlife_status engine_drain(struct engine *engine, const struct box *box, cells_fn *take, void *user);
/* A dying cell takes one more digest_step than its coordinates do, of its state. */
uint64_t cell_hash(unsigned dims, const int64_t *cell, unsigned state);
/* The sum of the hashes of live cells. */
uint64_t cells_digest(unsigned dims, const int64_t *cells, size_t count);
/* A `digest` for an engine that has no better way than to list the cells. */
ndlife_status engine_digest_by_cells(struct engine *engine, const struct box *box, uint64_t *digest);

#endif
