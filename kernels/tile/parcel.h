/* The form in which single tiles travel to and from a device that has its own memory. */
#ifndef NDLIFE_TILE_PARCEL_H
#define NDLIFE_TILE_PARCEL_H

#include "tile/tiles.h"

enum { PARCEL_AXES = 12 };

struct tile_parcel {
    u32 tile, marks;
    i64 place[PARCEL_AXES];
    u64 words[TILE_WORDS];
};

#endif
