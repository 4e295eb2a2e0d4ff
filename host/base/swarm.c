#include "base/swarm.h"

#include "base/block_counter.h"
#include "base/memory.h"
#include "base/strip_maker.h"
#include "common/hash.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* ---- Where a copy goes ---- */

struct pose {
    uint64_t offset[NDLIFE_MAX_DIMS];
    uint64_t turn[NDLIFE_MAX_DIMS]; /* the draws that order and negate the axes; they are all different */
};

ALWAYS_INLINE void draw_pose(unsigned dims, const struct soup *swarm, uint64_t copy, struct pose *pose) {
    uint64_t first = copy * dims * (swarm->pattern.is_turned ? 2 : 1);
    for (unsigned axis = 0; axis < dims; axis++) {
        pose->offset[axis] = mix64(draw_state(swarm->seed, first + axis)) % swarm->spread;
        pose->turn[axis] =
            swarm->pattern.is_turned ? mix64(draw_state(swarm->seed, first + dims + axis)) : UINT64_C(2) * axis;
    }
}

/* Stores `count` of the pattern's cells from `first` on, turned and moved, each `stride` numbers after the last. */
static void place_cells(const struct soup *swarm, const struct pose *pose, size_t first, size_t count, int64_t *cells,
                        size_t stride) {
    unsigned dims = swarm->dims;
    for (unsigned from = 0; from < dims; from++) {
        unsigned to = 0;
        for (unsigned other = 0; other < dims; other++) to += pose->turn[other] < pose->turn[from];
        uint64_t sign = pose->turn[from] % 2 ? UINT64_MAX : 1;
        const int64_t *given = swarm->pattern.cells + first * dims + from;
        for (size_t i = 0; i < count; i++)
            cells[i * stride + to] = (int64_t)(sign * (uint64_t)given[i * dims] + pose->offset[to]);
    }
}

void swarm_locate(const struct soup *swarm, uint64_t position, int64_t *cell) {
    struct pose pose;
    draw_pose(swarm->dims, swarm, position / swarm->pattern.count, &pose);
    place_cells(swarm, &pose, position % swarm->pattern.count, 1, cell, 0);
}

/* ---- Limits and estimates ---- */

/* The largest magnitude of a coordinate of the pattern. */
static uint64_t radius_of(const struct soup *swarm) {
    const struct box *bounds = &swarm->pattern.bounds;
    uint64_t radius = 0;
    for (unsigned axis = 0; axis < swarm->dims; axis++) {
        if (bounds->min[axis] < 0) radius = MAX(radius, 0 - (uint64_t)bounds->min[axis]);
        if (bounds->max[axis] > 0) radius = MAX(radius, (uint64_t)bounds->max[axis]);
    }
    return radius;
}

static __int128 highest_on(const struct soup *swarm, unsigned axis) {
    __int128 unmoved = swarm->pattern.is_turned ? (__int128)radius_of(swarm) : swarm->pattern.bounds.max[axis];
    return unmoved + (swarm->spread - 1);
}

ndlife_status swarm_check(ndlife_context *context, const struct soup *swarm) {
    if (!swarm->copies) return FAIL(context, NDLIFE_BAD_INPUT, "a swarm needs at least 1 copy");
    if (!swarm->spread) return FAIL(context, NDLIFE_BAD_INPUT, "a swarm needs a spread of at least 1");
    if (!swarm->pattern.count) return NDLIFE_OK;
    if (swarm->copies > SOUP_MOST_POSITIONS / swarm->pattern.count)
        return FAIL(context, NDLIFE_BAD_INPUT, "the copies would have more than 2^44 cells in all");
    for (unsigned axis = 0; axis < swarm->dims; axis++)
        if (highest_on(swarm, axis) > INT64_MAX)
            return FAIL(context, NDLIFE_BAD_INPUT, "%s the copies could put cells past the range of int64",
                        swarm->pattern.is_turned ? "turning and spreading" : "spreading");
    return NDLIFE_OK;
}

struct box swarm_bounds(const struct soup *swarm) {
    struct box bounds = {{0}, {0}};
    for (unsigned axis = 0; axis < swarm->dims; axis++) {
        bounds.min[axis] = swarm->pattern.is_turned ? -(int64_t)radius_of(swarm) : swarm->pattern.bounds.min[axis];
        bounds.max[axis] = (int64_t)highest_on(swarm, axis);
    }
    return bounds;
}

/* 2^N N!, or 1. */
static double count_orientations(const struct soup *swarm) {
    double count = 1;
    for (unsigned axis = 1; axis <= swarm->dims && swarm->pattern.is_turned; axis++) count *= 2 * axis;
    return count;
}

/* The mean over the first copies. */
static double blocks_of_a_copy(const struct soup *swarm, const int64_t *sides) {
    enum { MOST_COPIES = 512, ENOUGH_CELLS = 1 << 15 };
    size_t count = swarm->pattern.count, batch = BATCH_NUMBERS / swarm->dims;
    uint64_t copies = MIN(MIN(swarm->copies, MOST_COPIES), DIVIDE_UP(ENOUGH_CELLS, count));
    double sum = 0;
    for (uint64_t copy = 0; copy < copies; copy++) {
        struct block_counter counter = {.sides = sides};
        struct pose pose;
        draw_pose(swarm->dims, swarm, copy, &pose);
        for (size_t first = 0; first < count; first += batch) {
            int64_t cells[BATCH_NUMBERS];
            place_cells(swarm, &pose, first, MIN(batch, count - first), cells, swarm->dims);
            (void)cells_to_strips(swarm->dims, cells, MIN(batch, count - first), block_counter_add, &counter);
        }
        sum += block_counter_estimate(&counter);
    }
    return sum / (double)copies;
}

static double blocks_across(double extent, int64_t side) {
    return 1 + (extent - 1) / (double)side;
}

/* The least of three limits on the blocks that any copy could fill: the swarm's bounds, and for each orientation the
 * pattern's bounds or its blocks, swept over the spread. It is too high where orientations coincide far from the
 * origin. */
static double reachable_blocks(const struct soup *swarm, const int64_t *sides, double blocks_a_copy) {
    const struct box all = swarm_bounds(swarm), *one = &swarm->pattern.bounds;
    double in_bounds = 1, swept_bounds = 1, swept_blocks = blocks_a_copy, spread = (double)swarm->spread;
    for (unsigned axis = 0; axis < swarm->dims; axis++) {
        in_bounds *= blocks_across((double)((uint64_t)all.max[axis] - (uint64_t)all.min[axis]) + 1, sides[axis]);
        swept_bounds *=
            blocks_across((double)((uint64_t)one->max[axis] - (uint64_t)one->min[axis]) + spread, sides[axis]);
        swept_blocks *= blocks_across(spread, sides[axis]);
    }
    double reachable = MIN(in_bounds, count_orientations(swarm) * MIN(swept_bounds, swept_blocks));
    return MIN(MAX(reachable, blocks_a_copy), DBL_MAX);
}

static double share_in_box(const struct soup *swarm) {
    enum { SAMPLES = 4096 };
    struct box bounds = swarm_bounds(swarm);
    if (box_covers(&swarm->box, swarm->dims, &bounds)) return 1;
    double inside = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        int64_t cell[NDLIFE_MAX_DIMS];
        swarm_locate(swarm, mix64(i) % (swarm->copies * swarm->pattern.count), cell);
        inside += box_holds(&swarm->box, swarm->dims, cell);
    }
    return inside / SAMPLES;
}

double swarm_blocks(const struct soup *swarm, const int64_t *sides) {
    double filled = blocks_of_a_copy(swarm, sides);
    return share_in_box(swarm) * soup_union_size(swarm->copies, filled, reachable_blocks(swarm, sides, filled));
}

/* ---- Making the cells ---- */

enum { SEGMENT_CELLS = 512, MOST_TABLE_NUMBERS = 1 << 17 };

/* A segment is a copy, or a part of a copy of a large pattern. */
struct making {
    const struct soup *swarm;
    uint64_t segments_a_copy;
    bool is_clipped; /* by the box */
    /* A small pattern as strips, in each orientation that occurs; else null. Each has room for a strip a cell. */
    int64_t *table;
    size_t *table_counts;
};

/* Below count_orientations, and different for each. */
ALWAYS_INLINE size_t orientation_of(unsigned dims, const struct pose *pose) {
    size_t index = 0;
    for (unsigned axis = 0; axis < dims; axis++) {
        size_t higher = 0;
        for (unsigned earlier = 0; earlier < axis; earlier++) higher += pose->turn[earlier] > pose->turn[axis];
        index = (index * (axis + 1) + higher) * 2 + pose->turn[axis] % 2;
    }
    return index;
}

/* The cells lie dims + 1 numbers apart. Makes them strips in place, of which successive cells of a row share one. */
static size_t join_cells(unsigned dims, int64_t *numbers, size_t count) {
    int64_t *strip = numbers;
    strip[dims] = 1;
    for (const int64_t *cell = numbers + dims + 1; cell < numbers + count * (dims + 1); cell += dims + 1) {
        uint64_t offset = (uint64_t)cell[0] - (uint64_t)strip[0];
        if (cell[0] >= strip[0] && offset < 64 && !memcmp(cell + 1, strip + 1, (dims - 1) * sizeof *cell)) {
            strip[dims] = (int64_t)(strip_mask(strip, dims) | UINT64_C(1) << offset);
            continue;
        }
        strip += dims + 1;
        memmove(strip, cell, dims * sizeof *cell);
        strip[dims] = 1;
    }
    return (size_t)(strip - numbers) / (dims + 1) + 1;
}

/* Of cells that follow their number of axes, since qsort passes no context. */
static int compare_cells(const void *first, const void *second) {
    const int64_t *a = first, *b = second;
    for (int64_t i = a[0]; i; i--)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

static size_t turn_into_strips(const struct soup *swarm, struct pose pose, int64_t *numbers) {
    size_t count = swarm->pattern.count, stride = swarm->dims + 1;
    memset(pose.offset, 0, sizeof pose.offset);
    place_cells(swarm, &pose, 0, count, numbers + 1, stride);
    for (size_t i = 0; i < count; i++) numbers[i * stride] = swarm->dims;
    qsort(numbers, count, stride * sizeof *numbers, compare_cells);
    memmove(numbers, numbers + 1, (count * stride - 1) * sizeof *numbers);
    return join_cells(swarm->dims, numbers, count);
}

/* The first copies soon show every orientation. */
static ndlife_status make_table(ndlife_context *context, struct making *making) {
    const struct soup *swarm = making->swarm;
    size_t numbers = swarm->pattern.count * (swarm->dims + 1);
    if (making->segments_a_copy > 1 || count_orientations(swarm) * (double)numbers > MOST_TABLE_NUMBERS)
        return NDLIFE_OK;
    size_t missing = (size_t)count_orientations(swarm);
    making->table = memory_new(context, missing * numbers, sizeof *making->table);
    making->table_counts = memory_new(context, missing, sizeof *making->table_counts);
    if (!making->table || !making->table_counts) return NDLIFE_OUT_OF_MEMORY;
    for (uint64_t copy = 0; missing && copy < swarm->copies; copy++) {
        struct pose pose;
        draw_pose(swarm->dims, swarm, copy, &pose);
        size_t index = orientation_of(swarm->dims, &pose);
        if (making->table_counts[index]) continue;
        making->table_counts[index] = turn_into_strips(swarm, pose, making->table + index * numbers);
        missing--;
    }
    return NDLIFE_OK;
}

ALWAYS_INLINE size_t copy_from_table(unsigned dims, const struct making *making, uint64_t first, uint64_t end,
                                     int64_t *strips) {
    const struct soup swarm = *making->swarm; /* so that the stores below cannot alias it */
    int64_t *strip = strips;
    for (uint64_t copy = first; copy < end; copy++) {
        struct pose pose;
        draw_pose(dims, &swarm, copy, &pose);
        size_t index = orientation_of(dims, &pose);
        const int64_t *given = making->table + index * swarm.pattern.count * (dims + 1);
        for (size_t left = making->table_counts[index]; left; left--) {
            for (unsigned axis = 0; axis < dims; axis++) *strip++ = (int64_t)((uint64_t)*given++ + pose.offset[axis]);
            *strip++ = *given++;
        }
    }
    return (size_t)(strip - strips) / (dims + 1);
}

static size_t copy_from_cells(const struct making *making, uint64_t first, uint64_t end, int64_t *strips) {
    const struct soup *swarm = making->swarm;
    size_t count = 0, stride = swarm->dims + 1;
    for (uint64_t segment = first; segment < end; segment++) {
        size_t cell = segment % making->segments_a_copy * SEGMENT_CELLS;
        size_t cells = MIN(swarm->pattern.count - cell, SEGMENT_CELLS);
        struct pose pose;
        draw_pose(swarm->dims, swarm, segment / making->segments_a_copy, &pose);
        place_cells(swarm, &pose, cell, cells, strips + count * stride, stride);
        count += join_cells(swarm->dims, strips + count * stride, cells);
    }
    return count;
}

/* In place. */
static size_t clip_strips(const struct soup *swarm, int64_t *numbers, size_t count) {
    unsigned dims = swarm->dims;
    size_t kept = 0;
    for (const int64_t *strip = numbers; strip < numbers + count * (dims + 1); strip += dims + 1) {
        uint64_t mask = strip_mask(strip, dims) & soup_row_in_box(swarm, strip, strip_last_x(strip, dims));
        if (!mask) continue;
        int64_t *clipped = memmove(numbers + kept++ * (dims + 1), strip, dims * sizeof *strip);
        clipped[0] += __builtin_ctzll(mask);
        clipped[dims] = (int64_t)(mask >> __builtin_ctzll(mask));
    }
    return kept;
}

static size_t make_segments(const void *job, uint64_t first, uint64_t end, int64_t *strips) {
    const struct making *making = job;
    size_t count = making->table ? BY_DIMS(copy_from_table, making->swarm->dims, making, first, end, strips)
                                 : copy_from_cells(making, first, end, strips);
    return making->is_clipped ? clip_strips(making->swarm, strips, count) : count;
}

ndlife_status swarm_visit(ndlife_context *context, const struct soup *swarm, strips_fn *take, void *user) {
    struct box bounds = swarm_bounds(swarm);
    struct making making = {.swarm = swarm,
                            .segments_a_copy = DIVIDE_UP(swarm->pattern.count, SEGMENT_CELLS),
                            .is_clipped = !box_covers(&swarm->box, swarm->dims, &bounds)};
    struct strip_maker maker = {.dims = swarm->dims,
                                .segments = swarm->copies * making.segments_a_copy,
                                .most_strips = MIN(swarm->pattern.count, SEGMENT_CELLS),
                                .make = make_segments,
                                .job = &making,
                                .decay = swarm->pattern.decay};
    ndlife_status status = make_table(context, &making);
    if (!status) status = strip_maker_run(context, &maker, take, user);
    memory_free(context, making.table);
    memory_free(context, making.table_counts);
    return status;
}
