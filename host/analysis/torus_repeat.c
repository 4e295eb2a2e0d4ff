/* Each axis gets an anchor that moves with the cells: the start of the least rotation of their projection on it. If the
 * projection repeats around the axis, the anchor is known only modulo that period. */
#include "analysis/torus_repeat.h"

#include "base/memory.h"
#include "base/watch.h"
#include "common/hash.h"
#include "world/world.h"

#include <stdlib.h>
#include <string.h>

struct listing {
    const struct rule *rule;
    size_t count;
    int64_t *cells; /* in output order */
    uint8_t *states;
    int64_t anchors[NDLIFE_MAX_DIMS], periods[NDLIFE_MAX_DIMS]; /* an unbounded axis has a period of 0 */
};

/* ---- Anchors ---- */

/* The cells that share a coordinate. */
struct layer {
    int64_t at;
    uint64_t weight;
};

struct projection {
    struct layer *layers; /* ascending */
    size_t count;
    int64_t side;
};

static int by_coordinate(const void *left, const void *right) {
    const struct layer *a = left, *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

/* There is room for a layer a cell. That is enough to bin by coordinate, unless the cells are few. */
static void project(const struct listing *listing, unsigned axis, struct projection *projection) {
    struct layer *layers = projection->layers;
    bool bins = (uint64_t)projection->side <= listing->count;
    size_t length = bins ? (size_t)projection->side : listing->count;
    memset(layers, 0, length * sizeof *layers);
    for (size_t i = 0; i < listing->count; i++) {
        int64_t at = listing->cells[i * listing->rule->dims + axis];
        struct layer *layer = &layers[bins ? (size_t)(at + projection->side / 2) : i];
        *layer = (struct layer){at, layer->weight + (uint64_t)listing->states[i] * listing->states[i]};
    }
    if (!bins) qsort(layers, length, sizeof *layers, by_coordinate);
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        if (!layers[i].weight) continue;
        if (kept && layers[kept - 1].at == layers[i].at)
            layers[kept - 1].weight += layers[i].weight;
        else
            layers[kept++] = layers[i];
    }
    projection->count = kept;
}

/* The layer's weight, and its distance from the next one round the axis. */
static unsigned __int128 letter_at(const struct projection *projection, size_t index) {
    const struct layer *layer = &projection->layers[index % projection->count];
    int64_t gap = projection->layers[(index + 1) % projection->count].at - layer->at;
    return (unsigned __int128)layer->weight << 64 | (uint64_t)(gap > 0 ? gap : gap + projection->side);
}

/* Two candidates for the least rotation are compared, and the loser skips all that they had in common. If they tie
 * throughout, they are one period apart. */
static void find_anchor(const struct projection *projection, int64_t *anchor, int64_t *period) {
    size_t starts[] = {0, 1}, common = 0, count = projection->count;
    while (starts[0] < count && starts[1] < count && common < count) {
        unsigned __int128 first = letter_at(projection, starts[0] + common);
        unsigned __int128 second = letter_at(projection, starts[1] + common);
        common++;
        if (first == second) continue;
        starts[first < second] += common;
        starts[1] += starts[0] == starts[1];
        common = 0;
    }
    *anchor = projection->layers[MIN(starts[0], starts[1])].at;
    *period = common < count ? projection->side : projection->layers[MAX(starts[0], starts[1])].at - *anchor;
}

static ndlife_status find_anchors(ndlife_world *world, struct listing *listing) {
    int64_t max[NDLIFE_MAX_DIMS];
    TRY(ndlife_world_bounds(world, listing->anchors, max));
    struct layer *layers = memory_new(world->context, listing->count, sizeof *layers);
    if (!layers) return NDLIFE_OUT_OF_MEMORY;
    for (unsigned axis = 0; axis < world->rule.dims; axis++) {
        struct projection projection = {.layers = layers, .side = world->rule.grid.sides[axis]};
        if (!projection.side) continue;
        project(listing, axis, &projection);
        find_anchor(&projection, &listing->anchors[axis], &listing->periods[axis]);
    }
    memory_free(world->context, layers);
    return NDLIFE_OK;
}

/* ---- Listings ---- */

static ndlife_status append(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct listing *listing = user;
    memcpy(listing->cells + listing->count * listing->rule->dims, cells, count * listing->rule->dims * sizeof *cells);
    memcpy(listing->states + listing->count, states, count);
    listing->count += count;
    return NDLIFE_OK;
}

/* The listing starts zeroed. Free it after a failure too. */
static ndlife_status list_cells(ndlife_world *world, struct listing *listing) {
    uint64_t population;
    TRY(ndlife_world_population(world, &population));
    if (!population) return NDLIFE_OK;
    listing->rule = &world->rule;
    listing->cells = memory_new(world->context, population, world->rule.dims * sizeof *listing->cells);
    listing->states = memory_new(world->context, population, 1);
    if (!listing->cells || !listing->states) return NDLIFE_OUT_OF_MEMORY;
    ndlife_cursor *cursor;
    TRY(ndlife_world_read(world, NULL, NULL, &cursor));
    ndlife_status status = cursor_drain_states(cursor, append, listing);
    ndlife_cursor_free(cursor);
    return status ? status : find_anchors(world, listing);
}

static void free_listing(ndlife_context *context, struct listing *listing) {
    memory_free(context, listing->cells);
    memory_free(context, listing->states);
}

/* Of a cell's state and its offset from the anchors, which no shift changes. */
static uint64_t anchored_hash(const struct listing *listing, size_t index) {
    uint64_t hash = listing->states[index];
    for (unsigned axis = 0; axis < listing->rule->dims; axis++) {
        int64_t period = listing->periods[axis];
        int64_t offset =
            (int64_t)((uint64_t)listing->cells[index * listing->rule->dims + axis] - (uint64_t)listing->anchors[axis]);
        if (period && offset < 0) offset += listing->rule->grid.sides[axis];
        hash = hash * GOLDEN_GAMMA + (uint64_t)(period && offset >= period ? offset % period : offset);
    }
    return mix64(hash);
}

ndlife_status torus_shape(ndlife_world *world, struct shape *shape) {
    struct listing listing = {0};
    ndlife_status status = list_cells(world, &listing);
    *shape = (struct shape){.size = listing.count};
    for (size_t i = 0; !status && i < listing.count; i++) shape->hash += anchored_hash(&listing, i);
    free_listing(world->context, &listing);
    return status;
}

/* ---- Matching ---- */

static bool holds(const struct listing *listing, const int64_t *cell, uint8_t state) {
    unsigned dims = listing->rule->dims;
    for (size_t low = 0, high = listing->count; low < high;) {
        size_t middle = (low + high) / 2;
        const int64_t *other = listing->cells + middle * dims;
        unsigned axis = dims - 1;
        while (axis && other[axis] == cell[axis]) axis--;
        if (other[axis] == cell[axis]) return listing->states[middle] == state;
        if (other[axis] < cell[axis])
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

/* Counts the cells of the earlier listing, up to the first that the shift does not take to one of the later. */
static size_t cells_that_fit(const struct listing *earlier, const struct listing *later, const int64_t *shift) {
    const struct rule *rule = earlier->rule;
    for (size_t i = 0; i < earlier->count; i++) {
        int64_t cell[NDLIFE_MAX_DIMS];
        for (unsigned axis = 0; axis < rule->dims; axis++)
            if (__builtin_add_overflow(earlier->cells[i * rule->dims + axis], shift[axis], &cell[axis])) return i;
        grid_wrap(&rule->grid, rule->dims, cell);
        if (!holds(later, cell, earlier->states[i])) return i;
    }
    return earlier->count;
}

/* Tries each cell that could be the image of the earlier listing's first. */
static ndlife_status find_shift(ndlife_context *context, const struct listing *earlier, const struct listing *later,
                                struct match *match) {
    const struct rule *rule = earlier->rule;
    struct watch watch = {.context = context};
    uint64_t wanted = anchored_hash(earlier, 0);
    double shortest = INFINITY;
    for (size_t i = 0; i < later->count; i++) {
        if (anchored_hash(later, i) != wanted) continue;
        int64_t shift[NDLIFE_MAX_DIMS] = {0};
        for (unsigned axis = 0; axis < rule->dims; axis++)
            shift[axis] = (int64_t)((uint64_t)later->cells[i * rule->dims + axis] - (uint64_t)earlier->cells[axis]);
        grid_wrap(&rule->grid, rule->dims, shift);
        double length = 0;
        for (unsigned axis = 0; axis < rule->dims; axis++) length += fabs((double)shift[axis]);
        size_t fitting = length < shortest ? cells_that_fit(earlier, later, shift) : 0;
        TRY(watch_tick(&watch, fitting + 1));
        if (fitting < earlier->count) continue;
        shortest = length;
        *match = (struct match){.is_copy = true, .has_moved = length > 0};
        memcpy(match->shift, shift, sizeof shift);
    }
    return NDLIFE_OK;
}

ndlife_status torus_match(ndlife_world *earlier, ndlife_world *later, struct match *match) {
    *match = (struct match){0};
    struct listing before = {0}, after = {0};
    ndlife_status status = list_cells(earlier, &before);
    if (!status) status = list_cells(later, &after);
    if (!status && before.count && before.count == after.count)
        status = find_shift(later->context, &before, &after, match);
    free_listing(later->context, &before);
    free_listing(later->context, &after);
    return status;
}
