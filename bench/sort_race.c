/* Times our radix sort and Boost.Compute's on one queue, each turning the same random keys into one sorted array. */
#include "boost_sort.h"
#include "kernel_sources.h"
#include "opencl/driver.h"
#include "opencl/primitives/primitives.h"
#include "util/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_SIZE = 256, MOST_KEYS = 1 << 30, MOST_REPEATS = 1000 };

struct race {
    ndlife_context *context;
    unsigned bits, repeats;
    uint32_t count;
    size_t bytes;
    void *unsorted, *sorted, *result;
    struct device *device;
    struct primitives primitives;
    struct buffer keys, spare, starts;
};

typedef ndlife_status sort_fn(struct race *race);

static ndlife_status sort_with_ours(struct race *race) {
    struct segments whole = segments_of(&race->primitives, race->starts, 1, race->count);
    return radix_sort(&race->primitives, &whole, race->bits, &race->keys, &race->spare);
}

static ndlife_status sort_with_boost(struct race *race) {
    if (boost_sort(race->device->driver->queue, race->keys.memory, race->count, race->bits)) return NDLIFE_OK;
    return FAIL(race->context, NDLIFE_DEVICE_FAILURE, "Boost.Compute could not sort");
}

/* Run 0 builds the kernels, and does not count. */
static ndlife_status best_time(struct race *race, const char *name, sort_fn *sort, double *best) {
    *best = INFINITY;
    for (unsigned run = 0; run <= race->repeats; run++) {
        TRY(buffer_write(race->device, race->keys, 0, race->bytes, race->unsorted));
        double start = clock_seconds();
        TRY(sort(race));
        TRY(device_finish(race->device));
        if (run) *best = fmin(*best, clock_seconds() - start);
        TRY(buffer_read(race->device, race->keys, 0, race->bytes, race->result));
        if (memcmp(race->result, race->sorted, race->bytes) != 0)
            return FAIL(race->context, NDLIFE_DEVICE_FAILURE, "%s sorted the keys wrongly", name);
    }
    return NDLIFE_OK;
}

static int compare_32(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static int compare_64(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static ndlife_status make_keys(struct race *race) {
    race->unsorted = malloc(race->bytes);
    race->sorted = malloc(race->bytes);
    race->result = malloc(race->bytes);
    if (!race->unsorted || !race->sorted || !race->result)
        return FAIL(race->context, NDLIFE_OUT_OF_MEMORY, "out of memory for the keys");
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < race->bytes / sizeof(uint32_t); i++)
        ((uint32_t *)race->unsorted)[i] = (uint32_t)jrand48(seed);
    memcpy(race->sorted, race->unsorted, race->bytes);
    qsort(race->sorted, race->count, race->bits / 8, race->bits == 32 ? compare_32 : compare_64);
    return NDLIFE_OK;
}

static ndlife_status prepare_device(struct race *race) {
    const char *name = getenv("NDLIFE_DEVICE"), *shape = getenv("NDLIFE_KERNEL_SHAPE");
    if (name && *name) TRY(ndlife_set_device(race->context, name));
    if (shape && *shape) TRY(ndlife_set_kernel_shape(race->context, shape));
    const char *prelude = race->bits == 32 ? "#define KEY_BYTES 4" : "#define KEY_BYTES 8";
    const uint32_t starts[] = {0, race->count};
    struct program *program;
    TRY(device_open(race->context, &race->device));
    TRY(program_build(race->device, prelude, cl_sort_source, GROUP_SIZE, &program));
    TRY(primitives_create(race->device, program, &race->primitives));
    TRY(buffer_create(race->device, race->bytes, &race->keys));
    TRY(buffer_create(race->device, race->bytes, &race->spare));
    TRY(buffer_create(race->device, sizeof starts, &race->starts));
    return buffer_write(race->device, race->starts, 0, sizeof starts, starts);
}

static ndlife_status run(struct race *race) {
    double ours, boost;
    TRY(prepare_device(race));
    TRY(make_keys(race));
    TRY(best_time(race, "ndlife", sort_with_ours, &ours));
    TRY(best_time(race, "Boost.Compute", sort_with_boost, &boost));
    printf("{\"ours\": %.9f, \"boost\": %.9f}\n", ours, boost);
    return NDLIFE_OK;
}

static void release(struct race *race) {
    buffer_release(race->device, &race->keys);
    buffer_release(race->device, &race->spare);
    buffer_release(race->device, &race->starts);
    primitives_release(&race->primitives);
    ndlife_context_free(race->context);
    free(race->unsorted);
    free(race->sorted);
    free(race->result);
}

/* 0 unless the text is a number up to `most`. */
static unsigned number(const char *text, unsigned most) {
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    return *end || value > most ? 0 : (unsigned)value;
}

int main(int argc, char **argv) {
    struct race race = {0};
    if (argc == 4) {
        race.bits = number(argv[1], 64);
        race.count = number(argv[2], MOST_KEYS);
        race.repeats = number(argv[3], MOST_REPEATS);
    }
    race.bytes = (size_t)race.count * race.bits / 8;
    if ((race.bits != 32 && race.bits != 64) || !race.bytes || !race.repeats) {
        fprintf(stderr, "usage: sort_race 32|64 KEYS REPEATS, with 1 to %d keys and 1 to %d repeats\n", MOST_KEYS,
                MOST_REPEATS);
        return 2;
    }
    race.context = ndlife_context_new();
    ndlife_status status = race.context ? run(&race) : NDLIFE_OUT_OF_MEMORY;
    if (status) fprintf(stderr, "sort_race: %s\n", race.context ? ndlife_message(race.context) : "out of memory");
    release(&race);
    return status != NDLIFE_OK;
}
