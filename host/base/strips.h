/* The one form in which engines, files and ranks exchange cells, and its adapters to and from coordinates.
 *
 * A strip is up to 64 cells of one row, in dims + 1 numbers: the coordinates of a live cell, then a mask whose bit i
 * stands for the cell i further along x. So bit 0 is set, and no cell is past the range of int64. */
#ifndef NDLIFE_BASE_STRIPS_H
#define NDLIFE_BASE_STRIPS_H

#include "base/box.h"

/* A batch of this many numbers fits the stack and the first-level cache. */
enum { BATCH_NUMBERS = 3072 };

/* State 0 is dead, 1 is live, and the later ones are dying. */
enum { MOST_STATES = 256 };

/* A batch. All its cells are in one state. */
struct strips {
    unsigned dims;
    size_t count;
    const int64_t *numbers;
    unsigned decay; /* the state less 1, so 0 for live cells */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define FOR_EACH_STRIP(name, strips)                                                                                   \
    for (const int64_t *name = (strips)->numbers, *name##_end = name + (strips)->count * ((strips)->dims + 1);         \
         name < name##_end; name += (strips)->dims + 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline uint64_t strip_mask(const int64_t *strip, unsigned dims) {
    return (uint64_t)strip[dims];
}

/* The x of the last live cell. */
static inline int64_t strip_last_x(const int64_t *strip, unsigned dims) {
    return strip[0] + (63 - __builtin_clzll(strip_mask(strip, dims)));
}

/* Calls an inline function whose first parameter is the dimension, compiling it anew for the common ones. */
#define BY_DIMS(function, dims, ...)                                                                                   \
    ((dims) == 2 ? function(2, __VA_ARGS__) : (dims) == 3 ? function(3, __VA_ARGS__) : function(dims, __VA_ARGS__))

/* Receivers of batches: of strips, of cells as coordinates whatever their states, and of cells with their states. */
typedef ndlife_status strips_fn(void *user, const struct strips *strips);
typedef ndlife_status cells_fn(void *user, const int64_t *cells, size_t count);
typedef ndlife_status states_fn(void *user, const int64_t *cells, const uint8_t *states, size_t count);

/* Cells that can be handed over again and again. */
struct strip_source {
    ndlife_status (*visit)(void *state, strips_fn *take, void *user);
    void *state;
    uint64_t population; /* roughly */
};

uint64_t strips_population(const struct strips *strips);
void strips_extend_box(const struct strips *strips, struct box *box);
/* Hands over the same cells, in the same order, as coordinates. */
ndlife_status strips_to_cells(const struct strips *strips, cells_fn *take, void *user);
/* Hands over the same cells, in the same order, as strips. Successive cells share one if they ascend along a row. */
ndlife_status cells_to_strips(unsigned dims, const int64_t *cells, size_t count, strips_fn *take, void *user);
/* Hands over strips of dims + 2 numbers, the last of which is the state, in one batch or more for each state. Only
 * those of the same state keep their order. */
ndlife_status strips_group_by_state(unsigned dims, const int64_t *numbers, size_t count, strips_fn *take, void *user);
/* Hands over cells with states as strips, in the same way. Those in state 0 are left out. */
ndlife_status states_to_strips(unsigned dims, const int64_t *cells, const uint8_t *states, size_t count,
                               strips_fn *take, void *user);

/* Collects strips into batches. They are live until strip_writer_set_decay says otherwise. */
struct strip_writer {
    unsigned dims, decay;
    strips_fn *take;
    void *user;
    size_t count;
    int64_t numbers[BATCH_NUMBERS];
};

void strip_writer_init(struct strip_writer *writer, unsigned dims, strips_fn *take, void *user);
ndlife_status strip_writer_flush(struct strip_writer *writer);
/* A change ends the batch, so put many strips of one state together. */
ndlife_status strip_writer_set_decay(struct strip_writer *writer, unsigned decay);

/* Adds the cells of any mask, whose bit 0 is at `position`. Only the live ones need be within int64. */
static inline ndlife_status strip_writer_put(struct strip_writer *writer, const int64_t *position, uint64_t mask) {
    if (!mask) return NDLIFE_OK;
    unsigned dims = writer->dims, first = (unsigned)__builtin_ctzll(mask);
    int64_t *strip = writer->numbers + writer->count++ * (dims + 1);
    strip[0] = (int64_t)((uint64_t)position[0] + first);
    for (unsigned axis = 1; axis < dims; axis++) strip[axis] = position[axis];
    strip[dims] = (int64_t)(mask >> first);
    return (writer->count + 1) * (dims + 1) > BATCH_NUMBERS ? strip_writer_flush(writer) : NDLIFE_OK;
}

#endif
