/* The candidates of a bench: each wanted engine on each wanted device, in a context of its own. */
#include "apps/bench/bench.h"
#include "apps/bench/list.h"
#include "apps/cli/options/engine_options.h"
#include "apps/cli/terminal/console.h"
#include "util/macros.h"

#include <string.h>

/* The fastest native engine is first, because the first to finish also makes the run that counts the cells stepped,
 * and the time that it does not use is shared among the rest. */
static const struct engine_row {
    const char *name, *kind, *twin;
} engines[] = {
    {"cpu-tile", "cpu", NULL},
    {"cpu-brick", "cpu", NULL},
    {"cpu-hash", "cpu", NULL},
    {"cl-tile", "opencl", "cpu-tile"},
    {"cl-brick", "opencl", "cpu-brick"},
    {"cl-sort", "opencl", "cpu-hash"},
    {"fold", "fold", NULL},
    {"hashlife", "hashlife", NULL},
};
enum { ENGINES = COUNT_OF(engines) };
_Static_assert((int)ENGINES <= MOST_ENGINES, "a bench can hold every engine");

static ndlife_status refuse_engine(struct list_item item) {
    struct label names = {""};
    for (size_t i = 0; i < ENGINES; i++) label_add(&names, ", %s", engines[i].name);
    return REFUSE("bench cannot time the engine '%.*s'; list any of cpu, opencl%s", item.length, item.text, names.text);
}

static ndlife_status pick_engines(const char *list, bool *wanted) {
    for (struct list_item item = list_first(list); item.text; item = list_next(item)) {
        bool is_known = false;
        for (size_t i = 0; i < ENGINES; i++)
            if (item_is(item, engines[i].name) || item_is(item, engines[i].kind)) wanted[i] = is_known = true;
        if (!is_known) return refuse_engine(item);
    }
    return NDLIFE_OK;
}

static ndlife_status add_candidate(struct bench *bench, const char *engine, const char *twin,
                                   const struct device_description *device) {
    ndlife_context *context = ndlife_context_new();
    if (!context) return out_of_memory();
    bench->candidates[bench->candidate_count++] =
        (struct candidate){.engine = engine, .twin = twin, .device = device, .context = context};
    char index[16];
    snprintf(index, sizeof index, "%u", device ? device->info.index : 0);
    struct options own = *bench->options;
    own.engine = engine;
    own.device = device ? index : NULL;
    ndlife_set_warning(context, print_warning, NULL);
    ndlife_set_profiling(context, own.profile);
    return explain(context, set_engine_options(context, &own));
}

static ndlife_status find_devices(struct bench *bench) {
    TRY(platform_find_devices(&bench->platform, bench->options, true));
    if (bench->platform.device_count) return NDLIFE_OK;
    if (!bench->options->engine) {
        complain("warning: no OpenCL device was found, so only the cpu engines run");
        return NDLIFE_OK;
    }
    complain("no OpenCL device was found; see ndlife devices");
    return NDLIFE_DEVICE_FAILURE;
}

/* The box that holds the start. False if the start is empty, or its bounds cannot be found. */
static bool find_start_bounds(const struct workload *workload, int64_t *min, int64_t *max) {
    if (workload->kind == OWN_WORLD) return !ndlife_world_bounds(workload->start, min, max) && min[0] <= max[0];
    for (unsigned axis = 0; axis < workload->size.axes; axis++) {
        min[axis] = 0;
        max[axis] = (int64_t)(workload->size.sides[axis] - 1 + (workload->spread ? workload->spread - 1 : 0));
    }
    return true;
}

/* Asks the library whether it would fold the start. Two corners of its bounds stand in for it, as it may be huge. */
static bool library_would_fold(ndlife_context *context, const struct workload *workload) {
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    ndlife_world *probe = NULL;
    bool folds = workload->kind != SWARM && find_start_bounds(workload, min, max) &&
                 !ndlife_world_new(context, workload_dims(workload), NULL, &probe) &&
                 !ndlife_world_add(probe, min, 1) && !ndlife_world_add(probe, max, 1) &&
                 !ndlife_world_prepare(probe, workload->generations) && !strcmp(ndlife_world_engine(probe), "fold");
    ndlife_world_free(probe);
    return folds;
}

ndlife_status add_fold_if_it_applies(struct bench *bench, ndlife_context *context) {
    if (bench->options->engine) return NDLIFE_OK;
    bool applies = false;
    for (size_t i = 0; i < bench->workload_count; i++)
        applies |= bench->workloads[i].is_foldable = library_would_fold(context, &bench->workloads[i]);
    if (!applies) return NDLIFE_OK;
    TRY(add_candidate(bench, "fold", NULL, NULL));
    bench->candidates[bench->candidate_count - 1].runs_only_foldable = true;
    return NDLIFE_OK;
}

ndlife_status add_hashlife_if_it_applies(struct bench *bench) {
    enum { SHORTEST_RUN = 4096 };
    const struct workload *workload = bench->workloads;
    if (bench->options->engine || workload->generations < SHORTEST_RUN) return NDLIFE_OK;
    return add_candidate(bench, "hashlife", NULL, NULL);
}

ndlife_status plan_candidates(struct bench *bench) {
    const struct options *options = bench->options;
    bool wanted[ENGINES] = {0}, wants_opencl = false;
    TRY(pick_engines(options->engine ? options->engine : "cpu,opencl", wanted));
    for (size_t i = 0; i < ENGINES; i++) wants_opencl |= wanted[i] && !engine_is_native(engines[i].name);
    if (!wants_opencl && options->device) return REFUSE("--device needs an OpenCL engine, and -e lists none");
    platform_describe_host(&bench->platform, options);
    if (wants_opencl) TRY(find_devices(bench));
    for (size_t i = 0; i < ENGINES; i++) {
        bool is_native = engine_is_native(engines[i].name);
        for (size_t d = 0; wanted[i] && d < (is_native ? 1 : bench->platform.device_count); d++)
            TRY(add_candidate(bench, engines[i].name, engines[i].twin, is_native ? NULL : &bench->platform.devices[d]));
    }
    return NDLIFE_OK;
}
