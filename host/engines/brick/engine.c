/* cpu-brick and cl-brick: one engine with two back ends. */
#include "engines/brick/loader.h"
#include "engines/grid/operations.h"
#include "engines/rule_circuit.h"

#include <math.h>

struct brick_engine {
    struct brick_store store;
    struct brick_loader loader;
};

static const char *refusal(const struct rule *rule) {
    if (rule->dims < 2) return "it runs only 2 to 12 dimensions";
    if (rule->neighbourhood != MOORE || rule->range != 1) return "it runs only the Moore neighbourhood of range 1";
    return rule_feature_refusal(rule, RULE_PLAIN_GRID | RULE_SKEWED_GRID);
}

static struct brick_store *store_of(struct engine *engine) {
    struct brick_engine *self = engine->state;
    return &self->store;
}

static struct brick_loader *loader_of(struct engine *engine) {
    struct brick_engine *self = engine->state;
    return &self->loader;
}

/* Each pass has more records than the one before, by those whose cells touch a face. Cells that share a brick tend to
 * have neighbours in the bricks beside it already. */
static double records_a_generation(const struct job *job, double bricks) {
    int64_t sides[MAX_AXES];
    brick_sides(job->rule->dims, sides);
    double records = 0, crowding = sqrt(MAX(job->population / MAX(bricks, 1) - 1, 0));
    for (unsigned axis = job->rule->dims; axis--;) {
        bricks *= 1 + 2 / ((double)sides[axis] + crowding);
        records += MIN(bricks, job_blocks_in_reach(job, sides));
    }
    return records;
}

/* The share of the bricks that one range must load, since they lie in one row of the last two axes. */
static double share_in_a_halo(const struct job *job) {
    if (job->rule->dims == 2) return 0;
    double share = 1;
    for (unsigned axis = job->rule->dims - 1; axis + 2 >= job->rule->dims; axis--) {
        double extent = (double)job->bounds->max[axis] - (double)job->bounds->min[axis];
        share /= 1 + floor(MAX(extent, 0) / (1 << brick_field(job->rule->dims, axis).bits));
    }
    return share;
}

static struct cost estimate_native(const struct job *job, double bricks) {
    const double seconds_a_record = 1e-8, seconds_a_new_brick = 1e-7, scratch_bytes_a_record = 200;
    struct brick_layout layout = brick_layout_for(job->rule->dims, job->bounds);
    double words = (double)layout.key_words, records = records_a_generation(job, bricks);
    double scratch = records * share_in_a_halo(job) * scratch_bytes_a_record * words;
    return (struct cost){.setup_seconds =
                             LEAST_SETUP_SECONDS + bricks * seconds_a_new_brick * words + scratch * SECONDS_A_NEW_BYTE,
                         .generation_seconds = LEAST_GENERATION_SECONDS + records * seconds_a_record * words,
                         .bytes = bricks * (double)record_bytes(layout.key_words) + scratch};
}

static struct cost estimate_opencl(const struct job *job, double bricks) {
    return cost_on_device(job, estimate_native(job, bricks));
}

static ndlife_status create(struct engine *engine) {
    *loader_of(engine) =
        (struct brick_loader){.context = engine->context, .dims = engine->rule->dims, .bounds = empty_box};
    return brick_store_init(store_of(engine), engine->context, engine->rule,
                            engine->type->kind == ENGINE_OPENCL ? &brick_opencl_backend : &brick_cpu_backend);
}

static void destroy(struct engine *engine) {
    loader_empty(loader_of(engine));
    brick_store_free(store_of(engine));
}

static ndlife_status add(struct engine *engine, const struct strips *strips) {
    return loader_add(loader_of(engine), strips);
}

static ndlife_status add_soup(struct engine *engine, const struct soup *soup) {
    struct box bounds = soup_bounds(soup);
    if (box_is_empty(&bounds, soup->dims)) return NDLIFE_OK;
    int64_t sides[MAX_AXES];
    brick_sides(soup->dims, sides);
    TRY(loader_expect(loader_of(engine), &bounds, soup_blocks(soup, sides)));
    return soup_visit(engine->context, soup, loader_add, loader_of(engine));
}

static ndlife_status keep(struct engine *engine, const struct box *box, bool inside) {
    TRY(loader_flush(loader_of(engine), store_of(engine)));
    return inside ? brick_crop(store_of(engine), box) : brick_clear(store_of(engine), box);
}

static ndlife_status prepare(struct engine *engine, uint64_t horizon) {
    TRY(loader_flush(loader_of(engine), store_of(engine)));
    return horizon ? brick_prepare_step(store_of(engine)) : NDLIFE_OK;
}

static ndlife_status step(struct engine *engine, uint64_t generations, uint64_t *done) {
    struct brick_store *store = store_of(engine);
    for (*done = 0; *done < generations && store->params.count; ++*done) {
        ndlife_status status = context_check_cancel(engine->context);
        if (!status) status = brick_advance(store);
        if (!status) continue;
        brick_release_work(store);
        return status;
    }
    *done = generations;
    return NDLIFE_OK;
}

static ndlife_status count(struct engine *engine, const struct box *box, struct big *cells) {
    *cells = (struct big){0};
    engine->blocks = store_of(engine)->params.count;
    return brick_count(store_of(engine), box, cells->limbs);
}

static ndlife_status bounds(struct engine *engine, const struct box *box, struct box *found) {
    return brick_bounds(store_of(engine), box, found);
}

static ndlife_status digest(struct engine *engine, const struct box *box, uint64_t *sum) {
    return brick_digest(store_of(engine), box, sum);
}

static ndlife_status bin(struct engine *engine, const struct box *box, const struct density_grid *grid,
                         uint64_t *counts) {
    return brick_density(store_of(engine), box, grid, counts);
}

static ndlife_status read_box(struct engine *engine, const struct box *box, ndlife_cursor **cursor) {
    return brick_read(store_of(engine), box, cursor);
}

static ndlife_status visit(struct engine *engine, const struct box *box, strips_fn *take, void *user) {
    return brick_visit(store_of(engine), box, take, user);
}

static ndlife_status copy(struct engine *engine, struct engine *empty) {
    return brick_copy(store_of(engine), store_of(empty));
}

static const struct lattice_operations on_lattice = {.add = add,
                                                     .add_soup = add_soup,
                                                     .keep = keep,
                                                     .step = step,
                                                     .count = count,
                                                     .bounds = bounds,
                                                     .digest = digest,
                                                     .bin = bin,
                                                     .read = read_box,
                                                     .visit = visit};

#define BRICK_ENGINE                                                                                                   \
    .most_dims = MAX_AXES, .refusal = refusal, .block_sides = brick_sides, .state_bytes = sizeof(struct brick_engine), \
    .create = create, .destroy = destroy, .prepare = prepare, .copy = copy, GRID_OPERATIONS(&on_lattice)

const struct engine_type cpu_brick_engine = {
    .name = "cpu-brick", .kind = ENGINE_NATIVE, .estimate = estimate_native, BRICK_ENGINE};
const struct engine_type cl_brick_engine = {
    .name = "cl-brick", .kind = ENGINE_OPENCL, .estimate = estimate_opencl, BRICK_ENGINE};
