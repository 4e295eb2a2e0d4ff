/* Who runs in a bench: each wanted engine on each wanted device, in a context of its own. */
#include "apps/bench/bench.h"
#include "apps/bench/list.h"
#include "apps/cli/options/engine_options.h"
#include "apps/cli/terminal/console.h"
#include "util/macros.h"

#include <string.h>

/* The fastest native engine is first: it counts the work, and the time that it saves goes to the rest. */
static const struct {
    const char *name, *kind;
} engines[] = {
    {"cpu-tile", "cpu"}, {"cpu-hash", "cpu"}, {"cl-tile", "opencl"}, {"cl-sort", "opencl"}, {"fold", "fold"}};
enum { ENGINES = COUNT_OF(engines) };

static ndlife_status pick_engines(const char *list, bool *wanted) {
    for (struct list_item item = list_first(list); item.text; item = list_next(item)) {
        bool is_known = false;
        for (size_t i = 0; i < ENGINES; i++)
            if (item_is(item, engines[i].name) || item_is(item, engines[i].kind)) wanted[i] = is_known = true;
        if (!is_known)
            return REFUSE("bench cannot time the engine '%.*s'; list any of cpu, opencl, cpu-tile, cpu-hash, cl-tile, "
                          "cl-sort, fold",
                          item.length, item.text);
    }
    return NDLIFE_OK;
}

static ndlife_status add_candidate(struct bench *bench, const char *engine, const struct device_description *device) {
    ndlife_context *context = ndlife_context_new();
    if (!context) return out_of_memory();
    bench->candidates[bench->candidate_count++] =
        (struct candidate){.engine = engine, .device = device, .context = context};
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

/* Whether the start is 0 on the last two axes, and on all after the third. */
static bool is_flat(const struct workload *workload) {
    unsigned dims = workload_dims(workload);
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
    if (dims < 4 || (workload->start && ndlife_world_bounds(workload->start, min, max))) return false;
    for (unsigned axis = dims == 4 ? 2 : 3; axis < dims; axis++)
        if (workload->start ? min[axis] || max[axis] : workload->size.sides[axis] > 1 || workload->spread) return false;
    return true;
}

bool candidate_is_skipped(const struct bench *bench, size_t workload, size_t candidate) {
    return !bench->options->engine && !strcmp(bench->candidates[candidate].engine, "fold") &&
           !is_flat(&bench->workloads[workload]);
}

ndlife_status enter_fold_if_it_applies(struct bench *bench) {
    for (size_t i = 0; i < bench->workload_count && !bench->options->engine; i++)
        if (is_flat(&bench->workloads[i])) return add_candidate(bench, "fold", NULL);
    return NDLIFE_OK;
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
            TRY(add_candidate(bench, engines[i].name, is_native ? NULL : &bench->platform.devices[d]));
    }
    return NDLIFE_OK;
}
