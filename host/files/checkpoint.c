/* A snapshot that follows a run, and remembers the start that the run came from. */
#include "base/machine.h"
#include "formats/binary/snapshot.h"
#include "io/checkpoint_path.h"
#include "io/gzip.h"
#include "util/clock.h"
#include "world/query.h"
#include "world/trees.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct ndlife_checkpoint {
    ndlife_context *context;
    struct snapshot_start start;
    struct destination destination;
    struct temporary lock;
    bool is_gzipped;
    struct snapshot_header found; /* in the file that was there */
    /* Of the periodic saves, which carry on from one step to the next. */
    bool has_stepped;
    double due;
    uint64_t tried_generation;
};

static ndlife_status read_found(ndlife_checkpoint *checkpoint, const char *path) {
    struct source *source = NULL;
    ndlife_status status = source_open(checkpoint->context, path, &source);
    if (!status) status = snapshot_read_header(source, &checkpoint->found);
    source_close(source);
    return status;
}

static bool has_same_rule(const struct snapshot_header *found, const ndlife_world *world) {
    return found->dims == ndlife_world_dims(world) && !strcmp(found->rule, ndlife_world_rule(world));
}

/* The start is freed first, since two worlds may not fit. */
static ndlife_status resume(ndlife_checkpoint *checkpoint, const char *path, ndlife_world **world) {
    const struct snapshot_header *found = &checkpoint->found;
    if (!has_same_rule(found, *world))
        return FAIL(checkpoint->context, NDLIFE_BAD_INPUT,
                    "%s: cannot resume, since its rule is %.80s in %uD and this run's is %.80s in %uD", path,
                    found->rule, found->dims, ndlife_world_rule(*world), ndlife_world_dims(*world));
    if (found->start.generation != checkpoint->start.generation || found->start.digest != checkpoint->start.digest)
        return FAIL(checkpoint->context, NDLIFE_BAD_INPUT,
                    "%s: cannot resume, since it came from another start (digest %016" PRIx64 " at generation %" PRIu64
                    ")",
                    path, found->start.digest, found->start.generation);
    ndlife_world_free(*world);
    return ndlife_world_load(checkpoint->context, path, snapshot_format.name, 0, NULL, world);
}

typedef ndlife_status task_fn(ndlife_checkpoint *checkpoint, ndlife_world *world);

/* Putting the cells in order takes some memory, and a run is worth more than keeping to the cap for that moment. */
static ndlife_status past_cap_if_needed(task_fn *task, ndlife_checkpoint *checkpoint, ndlife_world *world) {
    ndlife_status status = task(checkpoint, world);
    if (status != NDLIFE_OUT_OF_MEMORY) return status;
    ndlife_context *context = checkpoint->context;
    size_t cap = context->memory_cap, there = context->memory_used + machine_free_memory();
    context->memory_cap = MAX(cap, there);
    status = task(checkpoint, world);
    context->memory_cap = cap;
    return status;
}

static ndlife_status digest_start(ndlife_checkpoint *checkpoint, ndlife_world *world) {
    return world_fingerprint(world, &checkpoint->start.digest);
}

static ndlife_status set_up(ndlife_checkpoint *checkpoint, const char *path, ndlife_checkpoint_mode mode,
                            ndlife_world **world) {
    bool exists;
    TRY(checkpoint_path_open(&checkpoint->destination, &checkpoint->lock, checkpoint->context, path,
                             mode != NDLIFE_CHECKPOINT_NEW, &exists));
    checkpoint->is_gzipped = path_is_gzipped(path);
    TRY(snapshot_check_rule(&checkpoint->destination.stream, ndlife_world_rule(*world)));
    if (exists) TRY(read_found(checkpoint, path));
    if (exists && mode == NDLIFE_CHECKPOINT_IS_INPUT && has_same_rule(&checkpoint->found, *world)) {
        checkpoint->start = checkpoint->found.start;
        return NDLIFE_OK;
    }
    checkpoint->start.generation = ndlife_world_generation(*world);
    TRY(past_cap_if_needed(digest_start, checkpoint, *world));
    return exists && mode == NDLIFE_CHECKPOINT_RESUME ? resume(checkpoint, path, world) : NDLIFE_OK;
}

ndlife_status ndlife_checkpoint_open(ndlife_context *context, const char *path, ndlife_checkpoint_mode mode,
                                     ndlife_world **world, ndlife_checkpoint **checkpoint) {
    ndlife_checkpoint *made = *checkpoint = calloc(1, sizeof *made);
    if (!made) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory while opening %s", path);
    made->context = context;
    made->destination.stream.fd = -1;
    ndlife_status status = set_up(made, path, mode, world);
    if (!status) return NDLIFE_OK;
    *checkpoint = NULL; /* first, since a signal handler may read it */
    ndlife_checkpoint_free(made);
    return status;
}

void ndlife_checkpoint_remove_temporaries(ndlife_checkpoint *checkpoint) {
    if (!checkpoint) return;
    temporary_remove(&checkpoint->destination.temporary);
    temporary_remove(&checkpoint->lock);
}

void ndlife_checkpoint_free(ndlife_checkpoint *checkpoint) {
    if (!checkpoint) return;
    destination_close(&checkpoint->destination);
    deflater_free(checkpoint->destination.stream.deflater);
    temporary_remove(&checkpoint->lock);
    free(checkpoint);
}

static ndlife_status write_cells(ndlife_checkpoint *checkpoint, ndlife_world *world) {
    struct pattern pattern = {.dims = ndlife_world_dims(world),
                              .rule = ndlife_world_rule(world),
                              .parsed_rule = &world->rule,
                              .generation = ndlife_world_generation(world)};
    struct tree tree = {0};
    TRY(world_population_saturated(world, &pattern.summary.population));
    if (world_saves_tree(world, pattern.summary.population)) pattern.tree = &tree;
    ndlife_status status = pattern.tree ? world_get_tree(world, &whole_lattice, world->context, &tree)
                                        : ndlife_world_read(world, NULL, NULL, &pattern.cursor);
    if (!status) status = snapshot_write(&checkpoint->destination.stream, &pattern, checkpoint->start);
    ndlife_cursor_free(pattern.cursor);
    tree_free(&tree);
    return status;
}

static ndlife_status write_world(ndlife_checkpoint *checkpoint, ndlife_world *world) {
    struct compact_form form;
    TRY(world_compact_form(world, &whole_lattice, &form));
    TRY(destination_begin(&checkpoint->destination, 0));
    if (!form.symmetric_axes) return write_cells(checkpoint, world);
    return snapshot_write_folded(&checkpoint->destination.stream, world, &form, &checkpoint->start);
}

static ndlife_status save(ndlife_checkpoint *checkpoint, ndlife_world *world) {
    struct destination *destination = &checkpoint->destination;
    destination->stream.status = NDLIFE_OK;
    destination->stream.used = 0;
    if (checkpoint->is_gzipped) TRY(stream_start_gzip(&destination->stream));
    ndlife_status status = write_world(checkpoint, world);
    if (!status) status = destination_end(destination);
    if (!status) status = destination_commit(destination);
    destination_close(destination);
    return status;
}

ndlife_status ndlife_checkpoint_save(ndlife_checkpoint *checkpoint, ndlife_world *world) {
    ndlife_context *context = checkpoint->context;
    ndlife_cancel_fn *cancelled = context->cancelled;
    context->cancelled = NULL;
    ndlife_status status = past_cap_if_needed(save, checkpoint, world);
    context->cancelled = cancelled;
    return status;
}

struct schedule {
    ndlife_checkpoint *checkpoint;
    ndlife_world *world;
    double interval;
    ndlife_progress_fn *progress;
    void *progress_user;
};

/* A step reports its progress between two slices, when the world is whole. Saving there leaves the engine's horizon,
 * its margins and its sleeping tiles as they are, which ending the step would not. */
static void save_if_due(void *user, uint64_t generation, uint64_t population) {
    struct schedule *schedule = user;
    if (schedule->progress) schedule->progress(schedule->progress_user, generation, population);
    ndlife_checkpoint *checkpoint = schedule->checkpoint;
    if (generation == checkpoint->tried_generation || clock_seconds() < checkpoint->due) return;
    ndlife_context *context = checkpoint->context;
    ndlife_status status = past_cap_if_needed(save, checkpoint, schedule->world);
    if (status && status != NDLIFE_CANCELLED)
        context_warn(context, "no checkpoint at generation %" PRIu64 ": %s", generation, context->message);
    checkpoint->tried_generation = generation;
    checkpoint->due = clock_seconds() + schedule->interval;
}

ndlife_status ndlife_checkpoint_step(ndlife_checkpoint *checkpoint, ndlife_world *world, uint64_t generations,
                                     double seconds) {
    ndlife_context *context = checkpoint->context;
    if (!checkpoint->has_stepped) {
        checkpoint->has_stepped = true;
        checkpoint->due = clock_seconds() + seconds;
        checkpoint->tried_generation = ndlife_world_generation(world);
    }
    struct schedule schedule = {.checkpoint = checkpoint,
                                .world = world,
                                .interval = seconds,
                                .progress = context->progress,
                                .progress_user = context->progress_user};
    ndlife_set_progress(context, save_if_due, &schedule);
    ndlife_status status = ndlife_world_step(world, generations);
    ndlife_set_progress(context, schedule.progress, schedule.progress_user);
    return status;
}
