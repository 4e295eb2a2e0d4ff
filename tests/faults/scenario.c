#include "faults/scenario.h"

#include "faults/inject.h"
#include "opencl/driver.h"
#include "support/scratch.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Gliders about to spill from one tile into four, or seeds on tile corners: either way the tiles soon run out. */
static size_t seed_cells(unsigned dims, int64_t first, int64_t count, int64_t *cells) {
    static const int64_t glider[][2] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    size_t made = 0;
    for (int64_t i = first; i < first + count; i++)
        for (size_t part = 0; part < (dims == 2 ? COUNT_OF(glider) : 1); part++, made++) {
            memset(cells + made * dims, 0, dims * sizeof *cells);
            cells[made * dims] = dims == 2 ? 96 * i + 37 + glider[part][0] : 16 * i;
            cells[made * dims + 1] = dims == 2 ? 37 + glider[part][1] : 0;
        }
    return made;
}

static void write_cells(const char *path, const struct oracle *oracle) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (size_t i = 0; i < oracle->count * oracle->dims; i++)
        fprintf(file, "%" PRId64 "%c", oracle->cells[i], (i + 1) % oracle->dims ? ',' : '\n');
    assert_int_equal(fclose(file), 0);
}

struct scenario scenario_new(unsigned dims, const char *rule) {
    struct scenario made = dims == 2 ? (struct scenario){.dims = 2, .rule = "B3/S23", .add_at = 25, .end = 27}
                                     : (struct scenario){.dims = 4, .rule = "B1/S0", .add_at = 1, .end = 2};
    if (rule) made.rule = rule;
    struct oracle *oracle = &made.last;
    *oracle = (struct oracle){.dims = dims, .rule = made.rule};
    oracle_add(oracle, made.added, seed_cells(dims, 0, dims == 2 ? 24 : 3, made.added));
    write_cells("start.csv", oracle);
    made.added_count = seed_cells(dims, 30, dims == 2 ? 24 : 4, made.added);
    for (uint64_t generation = 0; generation <= made.end; generation++) {
        if (generation) assert_true(oracle_step(oracle));
        made.digests[0][generation] = oracle_digest(oracle);
        if (generation == made.add_at) oracle_add(oracle, made.added, made.added_count);
        made.digests[1][generation] = oracle_digest(oracle);
    }
    return made;
}

struct play {
    const struct scenario *scenario;
    ndlife_context *context;
    ndlife_world *world;
    bool has_added;
};

static ndlife_status load(struct play *play) {
    return ndlife_world_load(play->context, "start.csv", NULL, 0, play->scenario->rule, &play->world);
}

static ndlife_status step(struct play *play) {
    uint64_t last = play->has_added ? play->scenario->end : play->scenario->add_at;
    return ndlife_world_step(play->world, last - ndlife_world_generation(play->world));
}

static ndlife_status add(struct play *play) {
    TRY(ndlife_world_add(play->world, play->scenario->added, play->scenario->added_count));
    play->has_added = true;
    return NDLIFE_OK;
}

static ndlife_status look(struct play *play) {
    uint64_t digest;
    TRY(ndlife_world_digest(play->world, &digest));
    if (digest != play->scenario->digests[play->has_added][ndlife_world_generation(play->world)])
        fail_msg("wrong cells at generation %" PRIu64 " after a fault in %s", ndlife_world_generation(play->world),
                 injector.struck);
    return NDLIFE_OK;
}

static ndlife_status read_cells(struct play *play) {
    const struct oracle *last = &play->scenario->last;
    ndlife_cursor *cursor = NULL;
    ndlife_status status = ndlife_world_read(play->world, NULL, NULL, &cursor);
    int64_t cells[100 * ORACLE_MAX_DIMS];
    size_t seen = 0;
    for (size_t count = 1; !status && count; seen += count) {
        status = ndlife_cursor_next(cursor, cells, 100, &count);
        if (status) break;
        assert_true(seen + count <= last->count);
        assert_true(!memcmp(cells, last->cells + seen * last->dims, count * last->dims * sizeof *cells));
    }
    ndlife_cursor_free(cursor);
    assert_true(status || seen == last->count);
    return status;
}

/* Once it has stepped, fold reads back only its own form. */
static const char *end_path(const ndlife_context *context) {
    return strcmp(context->engine_name, "fold") ? "end.csv" : "end.ndl";
}

static ndlife_status write_file(struct play *play) {
    ndlife_output *output = NULL;
    ndlife_status status =
        ndlife_output_open(play->context, end_path(play->context), NULL, play->scenario->dims, &output);
    if (!status) status = ndlife_output_write(output, play->world, NULL, NULL);
    if (!status) status = ndlife_output_commit(output);
    ndlife_output_free(output);
    assert_int_equal(count_files(), status ? 1 : 2);
    return status;
}

/* Puts the written file in the world's place, for the next look. */
static ndlife_status read_file_back(struct play *play) {
    ndlife_world *world;
    TRY(ndlife_world_load(play->context, end_path(play->context), NULL, 0, play->scenario->rule, &world));
    ndlife_world_free(play->world);
    ndlife_world_set_generation(play->world = world, play->scenario->end);
    return NDLIFE_OK;
}

static bool device_is_lost(const ndlife_context *context) {
    return context->device && *context->device->driver->loss;
}

void revive_device(ndlife_context *context) {
    if (!device_is_lost(context)) return;
    struct driver *driver = context->device->driver;
    *driver->loss = '\0';
    struct buffer counters = {.memory = driver->progress.memory};
    assert_ok(context,
              buffer_write(context->device, counters, 0, sizeof driver->progress.expected, driver->progress.expected));
}

static void assert_failure_is_clean(const ndlife_context *context, ndlife_status status) {
    const char *message = ndlife_message(context);
    if (!injector.struck || !*message || (status != NDLIFE_OUT_OF_MEMORY && status != NDLIFE_DEVICE_FAILURE))
        fail_msg("status %d after a fault in %s: %s", status, injector.struck, message);
    /* Only a failed wait may cost the device. */
    assert_true(!device_is_lost(context) || injector.struck_a_wait);
}

/* Whatever a lost device's world still answers must be right. */
static void probe_lost_world(struct play *play, bool cells_are_known) {
    if (!play->world || !cells_are_known) return;
    (void)look(play);
    (void)step(play);
    (void)look(play);
    assert_fails(play->context, ndlife_world_step(play->world, 1), NDLIFE_DEVICE_FAILURE, "was lost");
}

bool scenario_play(const struct scenario *scenario, ndlife_context *context, bool looks_first) {
    static ndlife_status (*const acts[])(struct play *) = {load,       step,           add, step, read_cells,
                                                           write_file, read_file_back, look};
    struct play play = {.scenario = scenario, .context = context};
    bool has_failed = false;
    for (size_t i = 0; i < COUNT_OF(acts); i++) {
        *context->message = '\0';
        injector.is_armed = true;
        ndlife_status status = acts[i](&play);
        injector.is_armed = false;
        if (!status) continue;
        has_failed = true;
        assert_failure_is_clean(context, status);
        bool cells_are_known = play.world && acts[i] != add; /* a failed add may leave some */
        if (device_is_lost(context)) {
            probe_lost_world(&play, cells_are_known);
            break;
        }
        if (looks_first && cells_are_known) assert_ok(context, look(&play));
        assert_ok(context, acts[i](&play));
    }
    ndlife_world_free(play.world);
    (void)remove(end_path(context));
    return has_failed;
}
