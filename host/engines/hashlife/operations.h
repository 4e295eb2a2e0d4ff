/* What the engine does with its tree. engine.h describes each operation. */
#ifndef NDLIFE_ENGINES_HASHLIFE_OPERATIONS_H
#define NDLIFE_ENGINES_HASHLIFE_OPERATIONS_H

#include "base/watch.h"
#include "engines/hashlife/nodes.h"

static inline struct hashlife *tree_of(const struct engine *engine) {
    return engine->state;
}

/* jump.c */
ndlife_status hashlife_jump(struct engine *engine, uint64_t generations, double seconds, bool *is_done);

/* edit.c */
ndlife_status hashlife_add(struct engine *engine, const struct strips *strips);
ndlife_status hashlife_prepare(struct engine *engine, uint64_t horizon);
ndlife_status hashlife_clear(struct engine *engine, const struct box *box);

/* count.c */
/* Saturates at UINT32_MAX. Each branch is counted once in its life. */
u32 node_population(const struct hashlife *tree, node_id id);
ndlife_status hashlife_count(struct engine *engine, const struct box *box, struct big *count);
ndlife_status hashlife_count_states(struct engine *engine, const struct box *box, uint64_t *counts);

/* bounds.c */
/* NDLIFE_OUT_OF_RANGE if a cube has cells beyond int64. */
ndlife_status hashlife_check_range(const struct hashlife *tree, const struct cube *root);
ndlife_status hashlife_bounds(struct engine *engine, const struct box *box, struct box *bounds);

/* density.c */
ndlife_status hashlife_density(struct engine *engine, const struct density_grid *grid, uint64_t *counts);

/* digest.c */
ndlife_status hashlife_digest(struct engine *engine, const struct box *box, uint64_t *digest);

/* read.c */
ndlife_status hashlife_read(struct engine *engine, const struct box *box, ndlife_cursor **cursor);
ndlife_status hashlife_visit(struct engine *engine, const struct box *box, strips_fn *take, void *user);

/* exchange.c */
ndlife_status hashlife_save(struct engine *engine, unsigned leaf_level, node_put_fn *put, void *user);
ndlife_status hashlife_load(struct engine *engine, node_take_fn *take, void *user, const char **flaw);
ndlife_status hashlife_copy(struct engine *engine, struct engine *empty);

static inline u64 saturating_sum(u64 a, u64 b) {
    return a + MIN(b, UINT64_MAX - a);
}

#endif
