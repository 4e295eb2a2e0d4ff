/* How coordinates map to the bit fields of a key. */
#ifndef NDLIFE_ENGINES_KEYS_KEY_LAYOUT_H
#define NDLIFE_ENGINES_KEYS_KEY_LAYOUT_H

#include "engines/engine.h"

/* A coordinate counted from INT64_MIN, so that it orders and subtracts as an unsigned number. */
static inline uint64_t biased(int64_t coordinate) {
    return (uint64_t)coordinate ^ UINT64_C(1) << 63;
}

/* Where the cells lie on one axis, in biased coordinates. */
struct occupancy {
    uint64_t first, last;
    uint64_t *coordinates; /* each occupied one, ascending; null if the gaps were not looked for */
    size_t count;
};

/* An ascending number for each span, with an index that keeps a search among millions to a few cache misses. The span
 * of a number n is from buckets[b] to buckets[b + 1], where b is (n - starts[0]) >> shift, up to `last_bucket`. */
struct span_starts {
    uint64_t *starts, *buckets;
    size_t last_bucket;
    unsigned shift;
};

/* A span is an occupied stretch of an axis, with a margin at each end. The field's values cover the spans one after
 * another, and leave out the gaps between them. */
struct axis_layout {
    unsigned shift, bits;
    size_t spans;
    struct span_starts values;      /* of each span's lower margin */
    struct span_starts coordinates; /* biased, of each span's first cell when the keys were laid out */
};

struct key_layout {
    unsigned dims, key_bits;
    /* A field below all the axes holds the cell's decay. Under a rule with a table it has at least 3 bits, in which
     * cl-sort's offsets number themselves. Other rules of two states have none. */
    unsigned decay_bits;
    size_t key_bytes;
    uint64_t generations, margin;
    struct axis_layout axes[ENGINE_MAX_DIMS];
    size_t table_words;
    _Alignas(64) uint64_t tables[]; /* what the axes point into; aligned so that a device can borrow them */
};

/* What the margins of a layout for this horizon allow at least. */
uint64_t key_layout_least_generations(const struct rule *rule, uint64_t horizon);
/* Whether keys over the whole bounding box of so many cells would waste too few bits for gaps to be worth finding. */
bool key_layout_is_dense(const struct rule *rule, const struct occupancy *axes, uint64_t population, uint64_t horizon);
/* One block from memory_new. */
ndlife_status key_layout_new(ndlife_context *context, const struct rule *rule, const struct occupancy *axes,
                             uint64_t horizon, struct key_layout **made);
/* Null if memory runs out. */
struct key_layout *key_layout_copy(ndlife_context *context, const struct key_layout *layout);

/* The cells must be among those that the layout was made for. They are packed as live. */
void key_layout_pack(const struct key_layout *layout, const int64_t *cells, size_t count, void *keys);
/* A key in a margin that hangs over the edge of int64 wraps around. */
void key_layout_unpack(const struct key_layout *layout, const void *keys, size_t count, int64_t *cells);
/* Likewise, in the form that a cursor's source gives: with a field of decay, each cell is followed by its state. */
void key_layout_unpack_states(const struct key_layout *layout, const void *keys, size_t count, int64_t *numbers);
static inline size_t key_layout_unpacked_numbers(const struct key_layout *layout) {
    return layout->dims + (layout->decay_bits > 0);
}
unsigned key_layout_decay(const struct key_layout *layout, const void *keys, size_t index);
/* The cell must be live so far. */
void key_layout_set_decay(const struct key_layout *layout, void *keys, size_t index, unsigned decay);
/* The coordinate that a field's value stands for. */
int64_t key_layout_coordinate(const struct key_layout *layout, unsigned axis, uint64_t value);

/* A box as ranges of the fields' values. Those ascend with the coordinates, so a key is tested without unpacking it. */
struct key_box {
    uint64_t low[ENGINE_MAX_DIMS], length[ENGINE_MAX_DIMS];
};

struct key_box key_layout_box(const struct key_layout *layout, const struct box *box);
/* Copies the keys that are inside the box, or else those outside it, and counts them. `to` may be `from`, or lower. */
size_t key_layout_filter(const struct key_layout *layout, const struct key_box *box, bool keeps_inside,
                         const void *from, size_t count, void *to);

#endif
