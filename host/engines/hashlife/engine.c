/* The hashlife engine: the world is a tree whose equal cubes are stored once, and so are their futures. */
#include "engines/hashlife/operations.h"

static const char *refusal(const struct rule *rule) {
    if (rule->dims < 2 || rule->dims > TREE_MOST_DIMS) return "it runs only 2 to 4 dimensions";
    const char *reason = tile_refusal(rule);
    return reason ? reason : rule_feature_refusal(rule, RULE_DYING_STATES | RULE_TABLE);
}

/* Its cost depends on how much the pattern repeats itself, which only a trial can tell. So it never wins by estimate.
 */
static struct cost estimate(const struct job *job, double blocks) {
    (void)job, (void)blocks;
    return (struct cost){.setup_seconds = INFINITY};
}

static ndlife_status create(struct engine *engine) {
    return hashlife_start(tree_of(engine), engine->context, engine->rule);
}

static void destroy(struct engine *engine) {
    hashlife_free(tree_of(engine));
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    bool is_done;
    ndlife_status status = hashlife_jump(engine, generations, INFINITY, &is_done);
    *done = is_done ? generations : 0;
    return status;
}

static const struct tree_operations tree = {.save = hashlife_save, .load = hashlife_load, .jump = hashlife_jump};

const struct engine_type hashlife_engine = {.name = "hashlife",
                                            .kind = ENGINE_NATIVE,
                                            .most_dims = TREE_MOST_DIMS,
                                            .refusal = refusal,
                                            .estimate = estimate,
                                            .checks_range = true,
                                            .state_bytes = sizeof(struct hashlife),
                                            .create = create,
                                            .destroy = destroy,
                                            .add = hashlife_add,
                                            .clear = hashlife_clear,
                                            .prepare = hashlife_prepare,
                                            .step = step,
                                            .count = hashlife_count,
                                            .bounds = hashlife_bounds,
                                            .digest = hashlife_digest,
                                            .read = hashlife_read,
                                            .density = hashlife_density,
                                            .count_states = hashlife_count_states,
                                            .visit = hashlife_visit,
                                            .copy = hashlife_copy,
                                            .tree = &tree};
