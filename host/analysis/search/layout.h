/* Puts a soup's cells into an arena (kernels/search/arena.h), and takes them out. */
#ifndef NDLIFE_ANALYSIS_SEARCH_LAYOUT_H
#define NDLIFE_ANALYSIS_SEARCH_LAYOUT_H

#include "analysis/objects/lists.h"
#include "rule/rule.h"
#include "search/arena.h"

#include <string.h>

/* Leaves it zeroed. */
#define FREE_LIST(context, list) (memory_free(context, (list).items), (void)memset(&(list), 0, sizeof(list)))

/* Up to 64 cells in one state: bit i is i further along x. Some bit is set. */
struct run {
    uint64_t bits;
    int32_t at[ARENA_MAX_DIMS];
    uint32_t state;
};
typedef LIST(struct run) run_list;

/* Inclusive. */
struct extent {
    int32_t min[ARENA_MAX_DIMS], max[ARENA_MAX_DIMS];
};

/* Moves to the next position in the box, on the axes from `first` on. False after the last. */
static inline bool extent_next(const struct extent *box, unsigned first, unsigned dims, int32_t *at) {
    for (unsigned axis = first; axis < dims; at[axis] = box->min[axis], axis++)
        if (++at[axis] <= box->max[axis]) return true;
    return false;
}

struct extent runs_extent(const struct run *runs, size_t count, unsigned dims);
uint64_t runs_population(const struct run *runs, size_t count);

/* A rule in the form that the kernels take. */
struct arena_stencil {
    ndlife_context *context;
    const struct rule *rule;
    struct arena_rule *packed; /* followed by its circuit */
    size_t packed_bytes;
    LIST(int32_t) offsets; /* of the neighbours, with a number for each axis */
};

/* Free it after a failure too. */
ndlife_status arena_stencil_new(ndlife_context *context, const struct rule *rule, struct arena_stencil *stencil);
void arena_stencil_free(struct arena_stencil *stencil);

struct layout {
    struct extent interior; /* the box without its border */
    word_list memory;
};

static inline struct arena *layout_arena(const struct layout *layout) {
    return layout->memory.block;
}

/* Of one plane, near enough; it cannot overflow. */
double interior_words(const struct arena_stencil *stencil, const struct extent *interior);
size_t layout_scratch_words(const struct layout *layout, const struct arena_stencil *stencil);
/* Work in a generation, in about the units of watch.h. */
size_t layout_work(const struct layout *layout, const struct arena_stencil *stencil);

/* Makes a new arena round the layout's interior, which holds the runs. */
ndlife_status layout_fill(struct layout *layout, const struct arena_stencil *stencil, const run_list *runs,
                          uint32_t generation);
/* Replaces the runs with the arena's cells. */
ndlife_status layout_read(const struct layout *layout, const struct arena_stencil *stencil, run_list *runs);

#endif
