/* The part of a tile that lies in a box. */
#ifndef NDLIFE_ENGINES_TILE_CLIP_H
#define NDLIFE_ENGINES_TILE_CLIP_H

#include "engines/tile/shape.h"

struct tile_clip {
    const struct tile_shape *shape;
    struct box places;          /* of the tiles that meet the box */
    unsigned low_bit, high_bit; /* of the box's corners in their tiles */
};

struct tile_clip tile_clip_of(const struct tile_shape *shape, const struct box *box);
/* Stores those of a tile's cells that are in the box, and says whether there are any. The tile must meet the box. */
bool tile_clip_cells(const struct tile_clip *clip, const int64_t *place, const u64 *words, u64 inside[TILE_WORDS]);

#endif
