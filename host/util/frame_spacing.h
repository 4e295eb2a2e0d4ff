/* How many generations lie between the frames of an animation. */
#ifndef NDLIFE_UTIL_FRAME_SPACING_H
#define NDLIFE_UTIL_FRAME_SPACING_H

#include <stdint.h>

/* After the first. */
enum { DEFAULT_MOST_FRAMES = 120, MOST_FRAMES = 10000 };

/* The least of 1, 2, 5, 10, 20... that gives few enough frames. */
static inline uint64_t default_frame_spacing(uint64_t generations) {
    uint64_t every = 1;
    for (unsigned turn = 0; generations / every > DEFAULT_MOST_FRAMES; turn++)
        every = turn % 3 == 1 ? every / 2 * 5 : every * 2;
    return every;
}

static inline uint64_t least_frame_spacing(uint64_t generations) {
    return generations ? (generations - 1) / MOST_FRAMES + 1 : 1;
}

#endif
