/* How cells map to tiles, and a rule to the kernels' parameters. */
#ifndef NDLIFE_ENGINES_TILE_SHAPE_H
#define NDLIFE_ENGINES_TILE_SHAPE_H

#include "engines/engine.h"
#include "tile/tiles.h"

struct tile_shape {
    unsigned dims;
    int64_t side[ENGINE_MAX_DIMS];
    /* A cell's bit in a tile is first_bit + the sum of its offset on each axis << shift. */
    unsigned side_bits[ENGINE_MAX_DIMS], shift[ENGINE_MAX_DIMS], first_bit;
};

const char *tile_refusal(const struct rule *rule);
struct tile_shape tile_shape_of(unsigned dims);
/* Fills in what follows from the rule. */
struct tile_params tile_params_of(const struct rule *rule);
/* What one tile takes in all the arrays. */
size_t tile_bytes(const struct tile_params *is);

/* The rule as circuits.h reads it, from memory_new. */
u32 *tile_rule_words(ndlife_context *context, const struct rule *rule, size_t *count);
/* The constant that the step's code is built for; at least is->planes. */
u32 tile_step_planes(const struct tile_params *is);
bool tile_rule_is_life(const struct rule *rule);

static inline u32 tile_directions(u32 dims) {
    return dims == 2 ? 9 : dims == 3 ? 27 : 2 * dims + 1;
}

/* The same tiles. For a constant `dims`, the loops over axes unroll and divisions become multiplications. */
INLINE struct tiles with_dims(struct tiles tiles, u32 dims) {
    tiles.is.dims = dims;
    tiles.is.directions = tile_directions(dims);
    return tiles;
}

/* Stores the place of the cell's tile, and gives the cell's bit in it. */
INLINE unsigned tile_locate(const struct tile_shape *shape, const int64_t *cell, int64_t *place) {
    unsigned bit = shape->first_bit;
    for (unsigned axis = 0; axis < shape->dims; axis++) {
        int64_t at = cell[axis];
        place[axis] = shape->dims == 2 ? at / CORE - (at % CORE < 0) : at >> shape->side_bits[axis];
        bit += (unsigned)((uint64_t)at - (uint64_t)place[axis] * (uint64_t)shape->side[axis]) << shape->shift[axis];
    }
    return bit;
}

/* A tile may overhang the range of int64, though its live cells never do. */
static inline int64_t tile_coordinate(const struct tile_shape *shape, const int64_t *place, unsigned axis,
                                      unsigned offset) {
    return (int64_t)((uint64_t)place[axis] * (uint64_t)shape->side[axis] + offset);
}

/* How far along the axis a bit of a tile lies. */
static inline unsigned tile_offset(const struct tile_shape *shape, unsigned bit, unsigned axis) {
    return (bit - shape->first_bit) >> shape->shift[axis] & ((1U << shape->side_bits[axis]) - 1);
}

static inline void tile_cell_at(const struct tile_shape *shape, const int64_t *place, unsigned bit, int64_t *cell) {
    for (unsigned axis = 0; axis < shape->dims; axis++)
        cell[axis] = tile_coordinate(shape, place, axis, tile_offset(shape, bit, axis));
}

#endif
