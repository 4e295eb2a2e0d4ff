/* The objects of a world. */
#include "analysis/objects/classifier.h"
#include "analysis/objects/near_cells.h"
#include "base/pool.h"
#include "world/query.h"

#include <string.h>

struct census_job {
    ndlife_world *world;
    struct classifier *classifier;
    int64_t *cells;
    uint8_t *states;
    size_t count;
    struct separation separation;
};

static void job_free(struct census_job *job) {
    classifier_free(job->classifier);
    memory_free(job->world->context, job->cells);
    memory_free(job->world->context, job->states);
}

enum { TOUCH_BYTES = 4 << 20, PAGE_BYTES = 4096 };

static void touch_pages(void *job, size_t task, unsigned worker) {
    (void)worker;
    for (size_t at = 0; at < TOUCH_BYTES; at += PAGE_BYTES) ((volatile char *)job)[task * TOUCH_BYTES + at] = 0;
}

static ndlife_status read_cells(struct census_job *job) {
    enum { BATCH = 1 << 16 };
    ndlife_context *context = job->world->context;
    unsigned dims = job->world->rule.dims;
    uint64_t population;
    TRY(world_population_saturated(job->world, &population));
    if (population > CLASSIFIER_MAX_CELLS)
        return FAIL(context, NDLIFE_OUT_OF_RANGE, "a census takes up to %d cells, and the world has more",
                    CLASSIFIER_MAX_CELLS);
    if (!population) return NDLIFE_OK;
    if (!(job->cells = memory_new(context, population * dims, sizeof *job->cells)) ||
        !(job->states = memory_new(context, population, 1)))
        return NDLIFE_OUT_OF_MEMORY;
    // The system clears a page when it is first written. Threads can share that, though not the reading.
    pool_run(context, population * dims * sizeof *job->cells / TOUCH_BYTES, touch_pages, job->cells);
    ndlife_cursor *cursor = NULL;
    ndlife_status status = ndlife_world_read(job->world, NULL, NULL, &cursor);
    for (size_t got = 1; !status && got && job->count < population; job->count += got) {
        status = ndlife_cursor_next_states(cursor, job->cells + job->count * dims, job->states + job->count,
                                           MIN(BATCH, population - job->count), &got);
        if (!status) status = context_check_cancel(context);
    }
    ndlife_cursor_free(cursor);
    return status;
}

static ndlife_status separate(struct census_job *job, uint64_t max_period) {
    struct watch watch = {.context = job->world->context};
    TRY(classifier_new(watch.context, &job->world->rule, max_period, &job->classifier));
    classifier_use_pool(job->classifier);
    TRY(read_cells(job));
    return classifier_separate(job->classifier, job->cells, job->states, job->count, &watch, &job->separation);
}

ndlife_status ndlife_world_census(ndlife_world *world, uint64_t max_period, ndlife_census **census) {
    *census = NULL;
    struct census_job job = {.world = world};
    struct tally tally = {.context = world->context};
    ndlife_status status = separate(&job, max_period);
    if (!status) status = separation_tally(&job.separation, 0, &tally);
    if (!status) status = tally_to_census(&tally, job.separation.unsettled, census);
    tally_free(&tally);
    job_free(&job);
    return status;
}

/* Gathers the cells of one piece after another. */
struct walk {
    const struct census_job *job;
    ndlife_context *context;
    unsigned dims;
    index_list first_cell, next_cell;
    LIST(int64_t) cells, unsorted;
    LIST(uint8_t) states, unsorted_states;
    word_list order;
};

/* Moves the cells below the widest gap on by a side, unless that gap is the one across the edge. */
static ndlife_status unwrap(struct walk *walk, unsigned axis, size_t count) {
    int64_t side = walk->job->world->rule.grid.sides[axis], *first = walk->unsorted.items + axis;
    TRY(RESIZE(walk->context, walk->order, count));
    uint64_t *places = walk->order.items;
    for (size_t i = 0; i < count; i++) places[i] = (uint64_t)(first[i * walk->dims] + side / 2);
    sort_words(places, count, NULL, NULL);
    uint64_t cut = places[0], widest = places[0] + (uint64_t)side - places[count - 1];
    for (size_t i = 1; i < count; i++) {
        if (places[i] - places[i - 1] <= widest) continue;
        widest = places[i] - places[i - 1];
        cut = places[i];
    }
    for (size_t i = 0; i < count; i++)
        if ((uint64_t)(first[i * walk->dims] + side / 2) < cut) first[i * walk->dims] += side;
    return NDLIFE_OK;
}

static ndlife_status gather(struct walk *walk, size_t piece) {
    const struct census_job *job = walk->job;
    const struct grid *grid = &job->world->rule.grid;
    unsigned dims = walk->dims;
    walk->unsorted.count = walk->unsorted_states.count = 0;
    for (size_t cell = walk->first_cell.items[piece]; cell != NO_INDEX; cell = walk->next_cell.items[cell]) {
        TRY(APPEND(walk->context, walk->unsorted_states, job->states[cell]));
        for (unsigned axis = 0; axis < dims; axis++)
            TRY(APPEND(walk->context, walk->unsorted, job->cells[cell * dims + axis]));
    }
    size_t count = walk->unsorted_states.count;
    for (unsigned axis = 0; axis < dims && grid->topology == TORUS; axis++)
        if (grid->sides[axis]) TRY(unwrap(walk, axis, count));
    TRY(find_output_order(walk->context, dims, walk->unsorted.items, count, &walk->order));
    TRY(RESIZE(walk->context, walk->cells, count * dims));
    TRY(RESIZE(walk->context, walk->states, count));
    for (size_t i = 0; i < count; i++) {
        size_t from = walk->order.count ? walk->order.items[i] : i;
        memcpy(walk->cells.items + i * dims, walk->unsorted.items + from * dims, dims * sizeof(int64_t));
        walk->states.items[i] = walk->unsorted_states.items[from];
    }
    return NDLIFE_OK;
}

static ndlife_status visit_piece(const struct walk *walk, const struct piece *piece, ndlife_placed_object_fn *visit,
                                 void *user) {
    static const ndlife_object unsettled = {.kind = NDLIFE_KIND_UNKNOWN};
    const ndlife_object *object = piece->object ? piece->object : &unsettled;
    struct box bounds = empty_box;
    box_extend(&bounds, walk->dims, walk->cells.items, walk->states.count);
    int64_t shift[OBJECT_MAX_DIMS];
    for (unsigned axis = 0; axis < OBJECT_MAX_DIMS; axis++) shift[axis] = piece->shift[axis];
    return visit(user,
                 &(ndlife_placed_object){object->code, object->name, object->kind, object->period, shift, bounds.min,
                                         bounds.max, walk->states.count, walk->cells.items, walk->states.items});
}

static ndlife_status visit_pieces(struct walk *walk, ndlife_placed_object_fn *visit, void *user) {
    const struct separation *separation = &walk->job->separation;
    TRY(RESIZE(walk->context, walk->first_cell, separation->count));
    TRY(RESIZE(walk->context, walk->next_cell, walk->job->count));
    memset(walk->first_cell.items, 0xff, separation->count * sizeof(uint32_t));
    for (uint32_t cell = (uint32_t)walk->job->count; cell--;) {
        uint32_t *first = &walk->first_cell.items[separation->piece_of_cell[cell]];
        walk->next_cell.items[cell] = *first;
        *first = cell;
    }
    struct watch watch = {.context = walk->context};
    for (size_t piece = 0; piece < separation->count; piece++) {
        TRY(gather(walk, piece));
        TRY(watch_tick(&watch, walk->states.count));
        TRY(visit_piece(walk, &separation->pieces[piece], visit, user));
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_world_visit_objects(ndlife_world *world, uint64_t max_period, ndlife_placed_object_fn *visit,
                                         void *user) {
    struct census_job job = {.world = world};
    struct walk walk = {.job = &job, .context = world->context, .dims = world->rule.dims};
    ndlife_status status = separate(&job, max_period);
    if (!status) status = visit_pieces(&walk, visit, user);
    void *blocks[] = {walk.first_cell.items, walk.next_cell.items,       walk.cells.items, walk.unsorted.items,
                      walk.states.items,     walk.unsorted_states.items, walk.order.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(walk.context, blocks[i]);
    job_free(&job);
    return status;
}
