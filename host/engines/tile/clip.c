#include "engines/tile/clip.h"

#include <string.h>

struct tile_clip tile_clip_of(const struct tile_shape *shape, const struct box *box) {
    struct tile_clip clip = {.shape = shape, .places = *box};
    clip.low_bit = tile_locate(shape, box->min, clip.places.min);
    clip.high_bit = tile_locate(shape, box->max, clip.places.max);
    return clip;
}

bool tile_clip_cells(const struct tile_clip *clip, const int64_t *place, const u64 *words, u64 inside[TILE_WORDS]) {
    const struct tile_shape *shape = clip->shape;
    unsigned count = cell_words(shape->dims);
    memcpy(inside, words, count * sizeof *words);
    u64 mask = ~(u64)0, any = 0;
    for (unsigned axis = 0; axis < shape->dims; axis++) {
        unsigned last = (unsigned)shape->side[axis] - 1;
        unsigned low = place[axis] == clip->places.min[axis] ? tile_offset(shape, clip->low_bit, axis) : 0;
        unsigned high = place[axis] == clip->places.max[axis] ? tile_offset(shape, clip->high_bit, axis) : last;
        if (low == 0 && high == last) continue;
        // Runs of bits share an offset. An axis that lies within a word is the same in every word.
        bool within = shape->shift[axis] + shape->side_bits[axis] <= 6;
        unsigned run = 1U << MIN(shape->shift[axis], 6);
        for (unsigned bit = 0; bit < (within ? 64 : 64 * count); bit += run) {
            unsigned offset = tile_offset(shape, within ? bit : bit + shape->first_bit, axis);
            if (offset < low || offset > high)
                *(within ? &mask : &inside[bit / 64]) &= ~(~(u64)0 >> (64 - run) << bit % 64);
        }
    }
    for (unsigned index = 0; index < count; index++) any |= inside[index] &= mask;
    return any;
}
