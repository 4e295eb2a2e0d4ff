/* The fold engine. A start that is 0 on all but its first few axes stays symmetric under reflections and permutations
 * of the others, so one cell is stored for each class of symmetric ones. */
#include "common/hash.h"
#include "engines/fold/digest.h"
#include "engines/fold/edit.h"
#include "engines/fold/generation.h"
#include "engines/fold/numbers.h"
#include "engines/fold/read.h"
#include "engines/fold/shape.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

#define MOST_DIGESTED UINT64_C(10000000)

static const char *refusal(const struct rule *rule) {
    if (rule->neighbourhood != MOORE || rule->range != 1) return "it runs only the Moore neighbourhood of range 1";
    return rule_feature_refusal(rule, 0);
}

/* Folding k axes saves up to 2^k k! times the work, but a patch costs several times what a tile does. Tiles are at
 * their fastest below 4D, where they also sleep. Processes cannot share a folded world. */
static struct cost estimate(const struct job *job, double blocks) {
    enum { FEWEST_FOLDED_AXES = 2, FEWEST_DIMS = 4 };
    (void)blocks;
    unsigned dims = job->rule->dims, own_axes = axes_in_use(job->bounds, dims);
    bool suits = own_axes <= MOST_OWN_AXES && dims - own_axes >= FEWEST_FOLDED_AXES && dims >= FEWEST_DIMS;
    /* Its input is 0 on the folded axes, so each cell has neighbours to count on the own axes and one more. */
    const double seconds_per_neighbour = 2e-11;
    return (struct cost){.setup_seconds = suits && !job->is_part ? 0 : INFINITY,
                         .generation_seconds = job->population * pow(3, own_axes + 1) * seconds_per_neighbour,
                         .bytes = job->population / CHAR_BIT};
}

static ndlife_status create(struct engine *engine) {
    ndlife_context *context = engine->context;
    unsigned dims = engine->rule->dims;
    *fold_of(engine) = (struct fold){.engine = engine,
                                     .map = {.context = context, .own_axes = 1, .folded_axes = dims - 1},
                                     .is_flat = true,
                                     .added = {.context = context, .dims = MIN(dims, MOST_OWN_AXES)},
                                     .added_bounds = empty_box};
    return simd_level(context, &fold_of(engine)->simd);
}

static void destroy(struct engine *engine) {
    struct fold *fold = engine->state;
    patch_map_free(&fold->map);
    strip_log_empty(&fold->added);
}

static ndlife_status copy(struct engine *engine, struct engine *empty) {
    struct patch_map map;
    return fold_adopt(empty->state, &map, patch_map_copy(&fold_of(engine)->map, &map));
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct fold *fold = engine->state;
    struct counting counting = counting_of(engine->rule, fold->map.own_axes, fold->simd);
    struct worker_pool workers = {.context = engine->context};
    ndlife_status status = NDLIFE_OK;
    for (*done = 0; *done < generations && fold->map.count && !status; *done += !status) {
        struct patch_map next = patch_map_like(&fold->map);
        status = context_check_cancel(engine->context);
        if (!status) status = fold_adopt(fold, &next, patch_map_advance(&fold->map, &counting, &workers, &next));
    }
    worker_pool_free(&workers);
    if (!status) *done = generations;
    return status;
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    struct big_summary summary;
    TRY(fold_summarise(engine, box, &summary));
    *cells = summary.population;
    return NDLIFE_OK;
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    struct big_summary summary;
    TRY(fold_summarise(engine, box, &summary));
    *found = summary.bounds;
    return NDLIFE_OK;
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    struct fold *fold = engine->state;
    struct big cells;
    TRY(count(engine, box, &cells));
    if (big_saturated(&cells) > MOST_DIGESTED)
        return FAIL(engine->context, NDLIFE_OUT_OF_RANGE,
                    "a folded world of more than %" PRIu64 " M cells has no digest", MOST_DIGESTED / 1000000);
    if (box_covers(box, engine->rule->dims, &fold->summary.bounds))
        return patch_map_digest(&fold->map, fold->simd, sum);
    return engine_digest_by_cells(engine, box, sum);
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    return patch_map_read(&fold_of(engine)->map, box, false, cursor);
}

static struct compact_form form(const struct engine *engine) {
    const struct fold *fold = engine->state;
    if (fold->is_flat) return (struct compact_form){.dims = engine->rule->dims};
    return (struct compact_form){engine->rule->dims, fold->map.folded_axes, fold_patch_count(engine)};
}

static ndlife_status read_classes(struct engine *engine, ndlife_cursor **cursor, unsigned *symmetric_axes) {
    const struct patch_map *map = &fold_of(engine)->map;
    *symmetric_axes = map->folded_axes;
    return patch_map_read(map, &whole_lattice, map->folded_axes > 0, cursor);
}

static ndlife_status add_to_hash(void *user, uint64_t number) {
    uint64_t *hash = user;
    *hash = digest_step(*hash, number);
    return NDLIFE_OK;
}

/* A checkpoint may be resumed on another engine, which knows the start only by its digest. */
static ndlife_status fingerprint(struct engine *engine, uint64_t *hash) {
    struct big cells;
    TRY(count(engine, &whole_lattice, &cells));
    if (big_saturated(&cells) <= (engine->rule->dims <= ENGINE_MAX_DIMS ? UINT32_MAX : MOST_DIGESTED))
        return patch_map_digest(&fold_of(engine)->map, fold_of(engine)->simd, hash);
    *hash = 0;
    return fold_export(engine, add_to_hash, hash);
}

static const struct compact_operations compact = {.form = form,
                                                  .save = fold_export,
                                                  .load = fold_import,
                                                  .read_classes = read_classes,
                                                  .shape = fold_shape,
                                                  .fingerprint = fingerprint};

const struct engine_type fold_engine = {.name = "fold",
                                        .kind = ENGINE_NATIVE,
                                        .most_dims = NDLIFE_MAX_DIMS,
                                        .refusal = refusal,
                                        .estimate = estimate,
                                        .checks_range = true,
                                        .state_bytes = sizeof(struct fold),
                                        .create = create,
                                        .destroy = destroy,
                                        .add = fold_add,
                                        .clear = fold_clear,
                                        .prepare = fold_prepare,
                                        .step = step,
                                        .count = count,
                                        .bounds = bounds,
                                        .digest = digest,
                                        .read = read_box,
                                        .copy = copy,
                                        .compact = &compact};
