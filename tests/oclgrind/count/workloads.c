/* Small runs of the GPU shapes for count.sh, which adds up what Oclgrind prints between "begin" and "end". */
#include "support/primitive_checks.h"
#include "support/twin.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* One pass over 32-bit keys. A chunk of a large world is four times as long, so its tables weigh less. */
static void sort_once(void) {
    enum { CHUNK_KEYS = 1 << 14, CHUNKS = 2 };
    struct bench bench = bench_new("gpu", 4, 0);
    bench.primitives.max_groups = CHUNKS;
    assert_ok(bench.context, device_finish(bench.primitives.device)); /* the warm-up does not count */
    puts("begin");
    check_sort(&bench, 8, LENGTHS(CHUNKS * CHUNK_KEYS));
    printf("end %d key and pass\n", CHUNKS * CHUNK_KEYS);
    bench_free(&bench);
}

static const struct workload {
    const char *name, *engine, *rule;
    unsigned dims;
    uint64_t side, warm_up, generations;
    uint64_t gliders; /* scattered over a cube of that side, in place of a soup */
} workloads[] = {
    {"cl-sort-2d", "cl-sort", "B3/S23", 2, 96, 0, 1, 0},
    {"cl-sort-3d", "cl-sort", "B5/S45", 3, 14, 0, 1, 0},
    {"cl-tile-2d", "cl-tile", "B3/S23", 2, 192, 16, 8, 0},
    {"cl-tile-3d", "cl-tile", "B5/S4-9", 3, 32, 2, 2, 0},
    {"cl-tile-4d", "cl-tile", "B3/S23", 4, 8, 1, 1, 0},
    {"cl-brick-3d", "cl-brick", "B5/S4-9", 3, 32, 2, 2, 0},
    {"cl-sort-swarm", "cl-sort", "B5/S45", 3, 20000, 0, 1, 100},
    {"cl-sort-large-swarm", "cl-sort", "B5/S45", 3, 20000, 0, 1, 1000}, /* with ranges of full length */
    {"cl-brick-swarm", "cl-brick", "B5/S45", 3, 20000, 0, 1, 500},
};

static void add_launches(void *launches, const ndlife_stage_info *stage) {
    if (strcmp(stage->name, "population") != 0) *(uint64_t *)launches += stage->launches;
}

static ndlife_status add_cells(ndlife_world *world, const struct workload *workload) {
    static const int64_t bays_glider[][3] = {{0, 0, 0}, {3, 0, 0}, {0, 1, 0}, {3, 1, 0}, {1, 2, 0},
                                             {2, 2, 0}, {1, 0, 1}, {2, 0, 1}, {1, 1, 1}, {2, 1, 1}};
    uint64_t size[] = {workload->side, workload->side, workload->side, workload->side};
    if (!workload->gliders) return ndlife_world_add_soup(world, size, workload->dims, 0.35, 1, 1, 0, NULL, NULL);
    return ndlife_world_add_swarm(world, *bays_glider, COUNT_OF(bays_glider), NDLIFE_ORIENT_RANDOM, 1,
                                  workload->gliders, workload->side, NULL, NULL);
}

static void step_world(const struct workload *workload) {
    ndlife_context *context = context_for(workload->engine, "gpu");
    ndlife_world *world;
    uint64_t population, waits;
    assert_ok(context, ndlife_world_new(context, workload->dims, workload->rule, &world));
    assert_ok(context, add_cells(world, workload));
    assert_ok(context, ndlife_world_step(world, workload->warm_up));
    assert_ok(context, ndlife_world_prepare(world, workload->generations));
    assert_ok(context, ndlife_world_population(world, &population));
    assert_ok(context, ndlife_take_profile(context, NULL, NULL, NULL));
    puts("begin");
    assert_ok(context, ndlife_world_step(world, workload->generations));
    printf("end %" PRIu64 " live cell and generation\n", population * workload->generations);
    uint64_t launches = 0;
    assert_ok(context, ndlife_take_profile(context, add_launches, &launches, &waits));
    printf("note: %" PRIu64 " launches and %" PRIu64 " host waits in %" PRIu64 " generations\n", launches, waits,
           workload->generations);
    ndlife_world_free(world);
    ndlife_context_free(context);
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IONBF, 0);
    const char *name = argc == 2 ? argv[1] : "";
    if (!strcmp(name, "sort")) {
        sort_once();
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        if (strcmp(name, workloads[i].name) != 0) continue;
        step_world(&workloads[i]);
        return 0;
    }
    fputs("the workloads are: sort", stderr);
    for (size_t i = 0; i < COUNT_OF(workloads); i++) fprintf(stderr, ", %s", workloads[i].name);
    fputs("\n", stderr);
    return 2;
}
