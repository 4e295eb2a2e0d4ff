#include "base/soup.h"

#include "base/strip_maker.h"
#include "base/swarm.h"
#include "common/hash.h"

#include <math.h>

ndlife_status soup_check(ndlife_context *context, const struct soup *soup) {
    if (!(soup->density >= 0 && soup->density <= 1))
        return FAIL(context, NDLIFE_BAD_INPUT, "a soup's density must be from 0 to 1");
    if (soup->axes < 1 || soup->axes > soup->dims)
        return FAIL(context, NDLIFE_BAD_INPUT, "a soup with %u axes does not fit a %uD world", soup->axes, soup->dims);
    if (!soup->copies) return FAIL(context, NDLIFE_BAD_INPUT, "a soup needs at least 1 copy");
    bool too_many = false;
    uint64_t volume = 1;
    for (unsigned axis = 0; axis < soup->axes; axis++) {
        if (!soup->size[axis]) return FAIL(context, NDLIFE_BAD_INPUT, "each side of a soup must be at least 1");
        too_many |= __builtin_mul_overflow(volume, soup->size[axis], &volume) || volume > SOUP_MOST_POSITIONS;
        if (!too_many && soup->spread && soup->spread - 1 > INT64_MAX - (soup->size[axis] - 1))
            return FAIL(context, NDLIFE_BAD_INPUT, "the soup's spread would put cells past the range of int64");
    }
    if (!too_many && soup->copies <= SOUP_MOST_POSITIONS / (volume + soup_corner_draws(soup))) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT,
                "the soup needs more than 2^44 random draws; for a sparse start, scatter "
                "small blocks with --copies and --spread");
}

uint64_t soup_volume(const struct soup *soup) {
    if (soup_is_swarm(soup)) return soup->pattern.count;
    uint64_t volume = 1;
    for (unsigned axis = 0; axis < soup->axes; axis++) volume *= soup->size[axis];
    return volume;
}

unsigned soup_corner_draws(const struct soup *soup) {
    return soup->spread ? soup->axes : 0;
}

uint64_t soup_threshold(const struct soup *soup) {
    return (uint64_t)ceil(ldexp(soup->density, 64 - DRAW_SHIFT));
}

/* The highest coordinate that a cell could have, from the origin, if there were no box. */
static int64_t highest_on(const struct soup *soup, unsigned axis) {
    return (int64_t)(soup->size[axis] - 1 + (axis < soup_corner_draws(soup) ? soup->spread - 1 : 0));
}

static struct box blocks_bounds(const struct soup *soup) {
    struct box bounds = {{0}, {0}};
    for (unsigned axis = 0; axis < soup->dims; axis++) {
        bounds.min[axis] = soup->origin[axis];
        bounds.max[axis] = soup->origin[axis] + highest_on(soup, axis);
    }
    return bounds;
}

struct box soup_bounds(const struct soup *soup) {
    struct box bounds = soup_is_swarm(soup) ? swarm_bounds(soup) : blocks_bounds(soup);
    return box_narrow(&bounds, soup->dims, &soup->box) ? bounds : empty_box;
}

uint64_t soup_locate(const struct soup *soup, uint64_t position, int64_t *cell) {
    if (soup_is_swarm(soup)) {
        swarm_locate(soup, position, cell);
        return 0;
    }
    uint64_t volume = soup_volume(soup), inside = position % volume, rest = inside;
    uint64_t corner_draws = soup_corner_draws(soup), first_draw = position / volume * (corner_draws + volume);
    for (unsigned axis = 0; axis < soup->axes; rest /= soup->size[axis++]) {
        uint64_t corner = corner_draws ? mix64(draw_state(soup->seed, first_draw + axis)) % soup->spread : 0;
        cell[axis] = soup->origin[axis] + (int64_t)(corner + rest % soup->size[axis]);
    }
    for (unsigned axis = soup->axes; axis < soup->dims; axis++) cell[axis] = 0;
    return first_draw + corner_draws + inside;
}

double soup_blocks(const struct soup *soup, const int64_t *sides) {
    if (soup_is_swarm(soup)) return swarm_blocks(soup, sides);
    struct box bounds = soup_bounds(soup);
    double overlapped = 1, reachable = 1, share_in_box = 1; /* `overlapped` counts the blocks that one copy touches */
    for (unsigned axis = 0; axis < soup->dims; axis++) {
        double size = (double)soup->size[axis], side = (double)sides[axis], extent = (double)highest_on(soup, axis) + 1;
        overlapped *= MIN(1 + (size - 1) / side, ceil(extent / side));
        reachable *= ceil(extent / side);
        share_in_box *= MAX((double)bounds.max[axis] - (double)bounds.min[axis] + 1, 0) / extent;
    }
    double filled = overlapped * (1 - pow(1 - soup->density, (double)soup_volume(soup) / overlapped));
    return share_in_box * soup_union_size(soup->copies, filled, reachable);
}

double soup_population(const struct soup *soup) {
    int64_t single_cells[NDLIFE_MAX_DIMS];
    for (unsigned axis = 0; axis < soup->dims; axis++) single_cells[axis] = 1;
    return soup_blocks(soup, single_cells);
}

/* A segment is up to 64 positions of a row, so it gives at most one strip. */
static size_t make_segments(const void *job, uint64_t first, uint64_t end, int64_t *strip) {
    const struct soup *soup = job;
    uint64_t threshold = soup_threshold(soup), segments_a_row = DIVIDE_UP(soup->size[0], 64);
    size_t count = 0;
    for (uint64_t segment = first; segment < end; segment++) {
        uint64_t x = segment % segments_a_row * 64;
        uint64_t draw = soup_locate(soup, segment / segments_a_row * soup->size[0] + x, strip);
        unsigned length = (unsigned)MIN(soup->size[0] - x, 64);
        uint64_t wanted = soup_row_in_box(soup, strip, strip[0] + (length - 1)), live = 0;
        for (unsigned bit = 0; wanted && bit < length; bit++)
            live |= (uint64_t)(mix64(draw_state(soup->seed, draw + bit)) >> DRAW_SHIFT < threshold) << bit;
        live &= wanted;
        if (!live) continue;
        strip[0] += __builtin_ctzll(live);
        strip[soup->dims] = (int64_t)(live >> __builtin_ctzll(live));
        strip += soup->dims + 1;
        count++;
    }
    return count;
}

ndlife_status soup_visit(ndlife_context *context, const struct soup *soup, strips_fn *take, void *user) {
    if (soup_is_swarm(soup)) return swarm_visit(context, soup, take, user);
    uint64_t rows = soup_volume(soup) / soup->size[0] * soup->copies;
    struct strip_maker maker = {.dims = soup->dims,
                                .segments = rows * DIVIDE_UP(soup->size[0], 64),
                                .most_strips = 1,
                                .make = make_segments,
                                .job = soup};
    return strip_maker_run(context, &maker, take, user);
}
