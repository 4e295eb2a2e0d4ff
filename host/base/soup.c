#include "base/soup.h"

#include "base/memory.h"
#include "base/pool.h"
#include "common/hash.h"

#include <math.h>

#define MAX_DRAWS (UINT64_C(1) << 44)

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
        too_many |= __builtin_mul_overflow(volume, soup->size[axis], &volume) || volume > MAX_DRAWS;
        if (!too_many && soup->spread && soup->spread - 1 > INT64_MAX - (soup->size[axis] - 1))
            return FAIL(context, NDLIFE_BAD_INPUT, "the soup's spread would put cells past the range of int64");
    }
    if (!too_many && soup->copies <= MAX_DRAWS / (volume + soup_corner_draws(soup))) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT,
                "the soup needs more than 2^44 random draws; for a sparse start, scatter "
                "small blocks with --copies and --spread");
}

uint64_t soup_volume(const struct soup *soup) {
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

/* The highest coordinate that a cell could have, if there were no box. */
static int64_t highest_on(const struct soup *soup, unsigned axis) {
    return (int64_t)(soup->size[axis] - 1 + (axis < soup_corner_draws(soup) ? soup->spread - 1 : 0));
}

struct box soup_bounds(const struct soup *soup) {
    struct box bounds = {{0}, {0}};
    for (unsigned axis = 0; axis < soup->dims; axis++) bounds.max[axis] = highest_on(soup, axis);
    return box_narrow(&bounds, soup->dims, &soup->box) ? bounds : empty_box;
}

uint64_t soup_locate(const struct soup *soup, uint64_t position, int64_t *cell) {
    uint64_t volume = soup_volume(soup), inside = position % volume, rest = inside;
    uint64_t corner_draws = soup_corner_draws(soup), first_draw = position / volume * (corner_draws + volume);
    for (unsigned axis = 0; axis < soup->axes; rest /= soup->size[axis++]) {
        uint64_t corner = corner_draws ? mix64(draw_state(soup->seed, first_draw + axis)) % soup->spread : 0;
        cell[axis] = (int64_t)(corner + rest % soup->size[axis]);
    }
    for (unsigned axis = soup->axes; axis < soup->dims; axis++) cell[axis] = 0;
    return first_draw + corner_draws + inside;
}

double soup_blocks(const struct soup *soup, const int64_t *sides) {
    struct box bounds = soup_bounds(soup);
    double overlapped = 1, reachable = 1, share_in_box = 1; /* `overlapped` counts the blocks that one copy touches */
    for (unsigned axis = 0; axis < soup->dims; axis++) {
        double size = (double)soup->size[axis], side = (double)sides[axis], extent = (double)highest_on(soup, axis) + 1;
        overlapped *= MIN(1 + (size - 1) / side, ceil(extent / side));
        reachable *= ceil(extent / side);
        share_in_box *= MAX((double)bounds.max[axis] - (double)bounds.min[axis] + 1, 0) / extent;
    }
    double filled = overlapped * (1 - pow(1 - soup->density, (double)soup_volume(soup) / overlapped));
    /* Each copy fills any one block with a chance of filled / reachable. */
    return share_in_box * reachable * -expm1((double)soup->copies * log1p(-MIN(filled / reachable, 1)));
}

double soup_population(const struct soup *soup) {
    int64_t single_cells[NDLIFE_MAX_DIMS];
    for (unsigned axis = 0; axis < soup->dims; axis++) single_cells[axis] = 1;
    return soup_blocks(soup, single_cells);
}

enum { PIECE_NUMBERS = 8 << 10, MAX_PIECES = 64 };

/* Rows are cut into segments of up to 64 positions, each of which gives at most one strip. A task makes a piece of so
 * many segments. */
struct making {
    const struct soup *soup;
    uint64_t threshold, segments_a_row, segments, first_segment;
    size_t piece_segments;
    int64_t *numbers; /* a fixed range for the strips of each piece */
    size_t counts[MAX_PIECES];
};

/* Which of `length` positions from this cell on lie in the box. */
static uint64_t positions_in_box(const struct soup *soup, const int64_t *cell, unsigned length) {
    for (unsigned axis = 1; axis < soup->dims; axis++)
        if (cell[axis] < soup->box.min[axis] || cell[axis] > soup->box.max[axis]) return 0;
    int64_t first = MAX(cell[0], soup->box.min[0]), last = MIN(cell[0] + (length - 1), soup->box.max[0]);
    return first > last ? 0 : UINT64_MAX >> (63 - (last - first)) << (first - cell[0]);
}

static int64_t *piece_at(const struct making *making, size_t piece) {
    return making->numbers + piece * making->piece_segments * (making->soup->dims + 1);
}

static void make_piece(void *job, size_t piece, unsigned worker) {
    (void)worker;
    struct making *making = job;
    const struct soup *soup = making->soup;
    int64_t *strip = piece_at(making, piece);
    size_t count = 0;
    uint64_t first = making->first_segment + piece * making->piece_segments;
    for (uint64_t segment = first; segment < MIN(making->segments, first + making->piece_segments); segment++) {
        uint64_t x = segment % making->segments_a_row * 64;
        uint64_t draw = soup_locate(soup, segment / making->segments_a_row * soup->size[0] + x, strip);
        unsigned length = (unsigned)MIN(soup->size[0] - x, 64);
        uint64_t wanted = positions_in_box(soup, strip, length), live = 0;
        for (unsigned bit = 0; wanted && bit < length; bit++)
            live |= (uint64_t)(mix64(draw_state(soup->seed, draw + bit)) >> DRAW_SHIFT < making->threshold) << bit;
        live &= wanted;
        if (!live) continue;
        strip[0] += __builtin_ctzll(live);
        strip[soup->dims] = (int64_t)(live >> __builtin_ctzll(live));
        strip += soup->dims + 1;
        count++;
    }
    making->counts[piece] = count;
}

static ndlife_status make_pieces(ndlife_context *context, struct making *making, size_t most_pieces, strips_fn *take,
                                 void *user) {
    while (making->first_segment < making->segments) {
        TRY(context_check_cancel(context));
        size_t pieces = MIN(most_pieces, DIVIDE_UP(making->segments - making->first_segment, making->piece_segments));
        pool_run(context, pieces, make_piece, making);
        for (size_t piece = 0; piece < pieces; piece++)
            if (making->counts[piece])
                TRY(take(user, &(struct strips){making->soup->dims, making->counts[piece], piece_at(making, piece)}));
        making->first_segment += pieces * making->piece_segments;
    }
    return NDLIFE_OK;
}

ndlife_status soup_visit(ndlife_context *context, const struct soup *soup, strips_fn *take, void *user) {
    struct making making = {
        .soup = soup, .threshold = soup_threshold(soup), .segments_a_row = DIVIDE_UP(soup->size[0], 64)};
    making.segments = soup_volume(soup) / soup->size[0] * making.segments_a_row * soup->copies;
    making.piece_segments = MIN(PIECE_NUMBERS / (soup->dims + 1), making.segments);
    size_t pieces = MIN(MIN(2 * context->threads, MAX_PIECES), DIVIDE_UP(making.segments, making.piece_segments));
    making.numbers = memory_new(context, pieces * making.piece_segments * (soup->dims + 1), sizeof *making.numbers);
    if (!making.numbers) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = make_pieces(context, &making, pieces, take, user);
    memory_free(context, making.numbers);
    return status;
}
