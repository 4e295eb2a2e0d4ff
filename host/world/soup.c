/* Random starts. Any draw can be computed alone, so threads make a soup piece by piece. */
#include "base/memory.h"
#include "base/pool.h"
#include "world/world.h"

#include <math.h>
#include <string.h>

#define MAX_DRAWS (UINT64_C(1) << 44)
enum { PIECE_NUMBERS = 24 << 10, MAX_PIECES = 64, RUN = 256 };

struct soup {
    unsigned dims, axes;
    const uint64_t *size;
    uint64_t seed, spread, threshold;
    uint64_t volume, positions; // of one copy, and of all
    struct box box;

    uint64_t first_position; // of the pieces being made
    size_t piece_positions;
    int64_t *cells; // PIECE_NUMBERS for each piece
    size_t counts[MAX_PIECES];
};

static uint64_t draw(const struct soup *soup, uint64_t index) {
    return mix64(soup->seed + (index + 1) * GOLDEN_GAMMA);
}

/* Stores the cell at a position, counted through all the copies, and gives the number of its draw. */
static uint64_t locate(const struct soup *soup, uint64_t position, int64_t *cell) {
    uint64_t inside = position % soup->volume, corner_draws = soup->spread ? soup->axes : 0;
    uint64_t rest = inside, copy_draw = position / soup->volume * (corner_draws + soup->volume);
    for (unsigned axis = 0; axis < soup->axes; rest /= soup->size[axis++])
        cell[axis] =
            (int64_t)(rest % soup->size[axis] + (soup->spread ? draw(soup, copy_draw + axis) % soup->spread : 0));
    return copy_draw + corner_draws + inside;
}

/* Appends the live cells among `length` positions along x from `start`, the first of which takes the given draw. */
static int64_t *make_run(const struct soup *soup, const int64_t *start, uint64_t first_draw, size_t length,
                         int64_t *out) {
    unsigned dims = soup->dims;
    for (unsigned axis = 1; axis < dims; axis++)
        if (start[axis] < soup->box.min[axis] || start[axis] > soup->box.max[axis]) return out;
    int64_t min = soup->box.min[0], max = soup->box.max[0];
    if (start[0] > max || start[0] + (int64_t)(length - 1) < min) return out;
    uint8_t live[RUN] = {0};
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        live[count] = (uint8_t)i;
        count += draw(soup, first_draw + i) >> 11 < soup->threshold;
    }
    for (size_t i = 0; i < count; i++) {
        int64_t x = start[0] + live[i];
        if (x < min || x > max) continue;
        *out++ = x;
        for (unsigned axis = 1; axis < dims; axis++) *out++ = start[axis];
    }
    return out;
}

static void make_piece(void *job, size_t piece, unsigned worker) {
    (void)worker;
    struct soup *soup = job;
    int64_t *cells = soup->cells + piece * PIECE_NUMBERS, *out = cells, start[NDLIFE_MAX_DIMS] = {0};
    uint64_t position = soup->first_position + piece * soup->piece_positions;
    uint64_t end = MIN(soup->positions, position + soup->piece_positions);
    while (position < end) {
        uint64_t first_draw = locate(soup, position, start), in_row = soup->size[0] - position % soup->size[0];
        size_t length = (size_t)MIN(MIN(in_row, end - position), RUN);
        out = make_run(soup, start, first_draw, length, out);
        position += length;
    }
    soup->counts[piece] = (size_t)(out - cells) / soup->dims;
}

static ndlife_status pour(ndlife_world *world, struct soup *soup, size_t most_pieces) {
    while (soup->first_position < soup->positions) {
        TRY(context_check_cancel(world->context));
        size_t pieces =
            (size_t)MIN(most_pieces, DIVIDE_UP(soup->positions - soup->first_position, soup->piece_positions));
        pool_run(world->context, pieces, make_piece, soup);
        for (size_t piece = 0; piece < pieces; piece++)
            TRY(ndlife_world_add(world, soup->cells + piece * PIECE_NUMBERS, soup->counts[piece]));
        soup->first_position += pieces * soup->piece_positions;
    }
    return NDLIFE_OK;
}

/* For an engine that makes the soup itself. */
static ndlife_status delegate(ndlife_world *world, const struct soup *soup, double density, uint64_t copies) {
    enum { SAMPLES = 8192 };
    TRY(world_begin_change(world));
    int64_t *sample = memory_new(world->context, (size_t)SAMPLES * soup->dims, sizeof *sample);
    if (!sample) return NDLIFE_OUT_OF_MEMORY;
    for (size_t i = 0; i < SAMPLES; i++) locate(soup, mix64(i) % soup->positions, sample + i * soup->dims);
    struct soup_request request = {.seed = soup->seed,
                                   .copies = copies,
                                   .spread = soup->spread,
                                   .axes = soup->axes,
                                   .density = density,
                                   .box = soup->box};
    int64_t corners[2][NDLIFE_MAX_DIMS] = {{0}};
    for (unsigned axis = 0; axis < soup->axes; axis++) {
        request.size[axis] = soup->size[axis];
        corners[1][axis] = (int64_t)(soup->size[axis] - 1 + (soup->spread ? soup->spread - 1 : 0));
    }
    for (size_t i = 0; i < COUNT_OF(corners); i++) box_extend(&world->reach, soup->dims, corners[i], 1);
    world->engine_is_prepared = false;
    ndlife_status status = world->engine->type->add_soup(world->engine, &request, sample, SAMPLES);
    memory_free(world->context, sample);
    return status;
}

static ndlife_status measure(ndlife_context *context, struct soup *soup, uint64_t copies) {
    if (soup->axes < 1 || soup->axes > soup->dims)
        return FAIL(context, NDLIFE_BAD_INPUT, "a soup with %u axes does not fit a %uD world", soup->axes, soup->dims);
    if (!copies) return FAIL(context, NDLIFE_BAD_INPUT, "a soup needs at least 1 copy");
    bool too_many = false;
    soup->volume = 1;
    for (unsigned axis = 0; axis < soup->axes; axis++) {
        if (!soup->size[axis]) return FAIL(context, NDLIFE_BAD_INPUT, "each side of a soup must be at least 1");
        too_many |= __builtin_mul_overflow(soup->volume, soup->size[axis], &soup->volume) || soup->volume > MAX_DRAWS;
        if (!too_many && soup->spread && soup->spread - 1 > INT64_MAX - (soup->size[axis] - 1))
            return FAIL(context, NDLIFE_BAD_INPUT, "the soup's spread would put cells past the range of int64");
    }
    if (too_many || copies > MAX_DRAWS / (soup->volume + (soup->spread ? soup->axes : 0)))
        return FAIL(context, NDLIFE_BAD_INPUT,
                    "the soup needs more than 2^44 random draws; for a sparse start, scatter "
                    "small blocks with --copies and --spread");
    soup->positions = soup->volume * copies;
    return NDLIFE_OK;
}

ndlife_status ndlife_world_add_soup(ndlife_world *world, const uint64_t *size, unsigned axes, double density,
                                    uint64_t seed, uint64_t copies, uint64_t spread, const int64_t *min,
                                    const int64_t *max) {
    ndlife_context *context = world->context;
    if (!(density >= 0 && density <= 1)) return FAIL(context, NDLIFE_BAD_INPUT, "a soup's density must be from 0 to 1");
    unsigned dims = world->rule.dims;
    struct soup soup = {.dims = dims,
                        .axes = axes,
                        .size = size,
                        .seed = seed,
                        .spread = spread,
                        .threshold = (uint64_t)ceil(ldexp(density, 53)),
                        .box = box_between(dims, min, max),
                        .piece_positions = PIECE_NUMBERS / dims};
    TRY(measure(context, &soup, copies));
    if (world->engine && world->engine->type->add_soup) return delegate(world, &soup, density, copies);
    size_t pieces = (size_t)MIN(MIN(2 * context->threads, MAX_PIECES), DIVIDE_UP(soup.positions, soup.piece_positions));
    soup.cells = memory_new(context, (size_t)MIN(pieces * PIECE_NUMBERS, soup.positions * dims), sizeof *soup.cells);
    if (!soup.cells) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = pour(world, &soup, pieces);
    memory_free(context, soup.cells);
    return status;
}
