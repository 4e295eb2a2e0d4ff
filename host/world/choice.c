#include "world/choice.h"

#include "analysis/selftest.h"
#include "engines/fold/fold.h"
#include "engines/tile/shape.h"
#include "opencl/device.h"

#include <string.h>

static const struct engine_type *const engines[] = {&cl_sort_engine, &cl_tile_engine, &cpu_hash_engine,
                                                    &cpu_tile_engine, &fold_engine};

static const struct engine_type *engine_called(const char *name) {
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        if (!strcmp(name, engines[i]->name)) return engines[i];
    return NULL;
}

ndlife_status check_engine_name(ndlife_context *context, const char *name) {
    if (engine_called(name) || !strcmp(name, "auto") || !strcmp(name, "opencl") || !strcmp(name, "cpu"))
        return NDLIFE_OK;
    context_set_message(context, "unknown engine '%.40s'; choose from auto, opencl, cpu", name);
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        context_set_message(context, "%s, %s", context->message, engines[i]->name);
    return NDLIFE_BAD_INPUT;
}

const struct engine_type *named_engine(const ndlife_context *context) {
    return context->imposed_engine ? context->imposed_engine : engine_called(context->engine_name);
}

bool must_be_native(const ndlife_context *context) {
    const struct engine_type *named = named_engine(context);
    return named ? !named->uses_opencl : !strcmp(context->engine_name, "cpu");
}

bool must_use_opencl(const ndlife_context *context) {
    return *context->device_name || (!must_be_native(context) && strcmp(context->engine_name, "auto") != 0);
}

static const char *fold_refusal(const ndlife_context *context, const struct rule *rule) {
    if (context->imposed_engine || context->part_count) return "it cannot share a world among processes";
    return must_use_opencl(context) ? "it uses no OpenCL device" : fold_engine.refusal(rule);
}

bool may_fold(const ndlife_context *context, const struct rule *rule) {
    const struct engine_type *named = named_engine(context);
    return (!named || named == &fold_engine) && !fold_refusal(context, rule);
}

/* Folding k axes saves up to 2^k k! times the work, but a patch costs several times what a tile does. Tiles are at
 * their fastest below 4D, where they also sleep. */
bool box_suits_fold(const struct box *box, unsigned dims) {
    enum { FEWEST_FOLDED_AXES = 2, FEWEST_DIMS = 4 };
    unsigned own_axes = axes_in_use(box, dims);
    return own_axes <= FOLD_MOST_OWN_AXES && dims - own_axes >= FEWEST_FOLDED_AXES && dims >= FEWEST_DIMS;
}

ndlife_status check_engine_request(ndlife_context *context, const struct rule *rule) {
    const struct engine_type *named = named_engine(context);
    const char *refusal = named ? named->refusal(rule) : NULL;
    if (refusal) return FAIL(context, NDLIFE_BAD_INPUT, "%s cannot run this world: %s", named->name, refusal);
    if (rule->dims > ENGINE_MAX_DIMS && !may_fold(context, rule))
        return FAIL(context, NDLIFE_BAD_INPUT, "only fold runs more than %d dimensions, and %s", ENGINE_MAX_DIMS,
                    fold_refusal(context, rule) ? fold_refusal(context, rule) : "another engine is named");
    if (context->imposed_engine || !must_use_opencl(context)) return NDLIFE_OK;
    if (must_be_native(context))
        return FAIL(context, NDLIFE_BAD_INPUT, "the engine '%s' uses no OpenCL device, so it cannot run on '%s'",
                    context->engine_name, context->device_name);
    struct device *device;
    return device_open(context, &device);
}

/* Rough costs on one core, in seconds: a cell's neighbour counted by a cell engine, the same by a tile engine at the
 * density of a soup, and a byte of new tile. */
#define CELL_NEIGHBOUR_COST 2e-9
#define TILE_NEIGHBOUR_COST 2e-11
#define TILE_BYTE_COST 1e-9
#define HOPELESS_COST 3600.0
/* What starting OpenCL and building kernels costs, and the least work in a generation that keeps a GPU busy. */
#define GPU_START_COST 1.0
#define GPU_GENERATION_COST 3e-5

static double cell_generation_cost(const struct job *job) {
    return job->population * (double)rule_neighbours(job->rule) * CELL_NEIGHBOUR_COST;
}

bool job_is_hopeless_on_cells(const struct job *job) {
    return job->generations > 0 && cell_generation_cost(job) > HOPELESS_COST;
}

/* A generation spreads scattered cells into the tiles around them, which are many in high dimensions. */
static double tiles_after_spreading(const struct job *job) {
    enum { CROWD = 16 }; /* cells a tile, from which on the tiles are taken to be each other's neighbours */
    if (job->population >= CROWD * job->tiles) return job->tiles;
    struct tile_shape shape = tile_shape_of(job->rule->dims);
    double tiles = job->tiles;
    for (unsigned axis = 0; axis < shape.dims; axis++) tiles *= 1 + 2 / (double)shape.side[axis];
    return job->boxed_tiles > 0 ? MIN(tiles, job->boxed_tiles) : tiles;
}

/* Tiles step far faster than cells, so they lose only where making them is the larger cost: for scattered cells, which
 * take much memory and mostly die at once. */
bool job_suits_tiles(const struct job *job) {
    enum { SMALL_BYTES = 4 << 20, CLUMP = 3, ROOM_TO_GROW = 3 };
    if (tile_refusal(job->rule)) return false;
    struct tile_params params = tile_params_of(job->rule);
    double bytes = tiles_after_spreading(job) * (double)tile_bytes(&params);
    if (job_is_hopeless_on_cells(job)) return true;
    if (bytes > MAX(job->memory / ROOM_TO_GROW, job->population * sizeof(uint64_t))) return false;
    double lasting = job->population >= CLUMP * job->tiles ? job->generations : MIN(job->generations, job->age + 1);
    return bytes <= SMALL_BYTES || bytes * TILE_BYTE_COST <= cell_generation_cost(job) * MAX(lasting, 1);
}

bool job_repays_gpu(const struct job *job, bool on_tiles) {
    enum { LONGEST_SORTED_RANGE = 8 }; /* beyond it, cpu-hash's counting by runs outweighs a GPU's speed */
    if (job->rule->range > LONGEST_SORTED_RANGE) return false;
    double generation =
        job->population * (double)rule_neighbours(job->rule) * (on_tiles ? TILE_NEIGHBOUR_COST : CELL_NEIGHBOUR_COST);
    return generation >= GPU_GENERATION_COST && generation * job->generations >= GPU_START_COST;
}

const struct engine_type *engine_of_kind(bool tiles, bool opencl) {
    if (opencl) return tiles ? &cl_tile_engine : &cl_sort_engine;
    return tiles ? &cpu_tile_engine : &cpu_hash_engine;
}

bool engine_is_tiled(const struct engine_type *type) {
    return type == &cpu_tile_engine || type == &cl_tile_engine;
}

ndlife_status engine_take(void *user, const int64_t *cells, size_t count) {
    struct engine *engine = user;
    return engine->type->add(engine, cells, count);
}

const struct engine_type *choose_engine(ndlife_context *context, const struct job *job) {
    bool tiles = job_suits_tiles(job);
    bool takes_gpu = !must_be_native(context) && !guard_has_refused(context) && job_repays_gpu(job, tiles) &&
                     device_default_is_gpu(context);
    return engine_of_kind(tiles, must_use_opencl(context) || takes_gpu);
}
