/* SplitMix64, from which soups and digests are made. docs/usage.md defines both. */
#ifndef NDLIFE_COMMON_HASH_H
#define NDLIFE_COMMON_HASH_H

#include "common/portable.h"

#define GOLDEN_GAMMA 0x9e3779b97f4a7c15UL

/* Applies the finaliser to a variable, which may be a vector. */
#define MIX_IN_PLACE(z)                                                                                                \
    do {                                                                                                               \
        (z) = ((z) ^ (z) >> 30) * 0xbf58476d1ce4e5b9UL;                                                                \
        (z) = ((z) ^ (z) >> 27) * 0x94d049bb133111ebUL;                                                                \
        (z) ^= (z) >> 31;                                                                                              \
    } while (0)

INLINE u64 mix64(u64 z) {
    MIX_IN_PLACE(z);
    return z;
}

/* A cell's hash is 0 taken through this for each coordinate in turn. The digest is the sum of the hashes. */
INLINE u64 digest_step(u64 hash, u64 number) {
    return mix64(hash + number + GOLDEN_GAMMA);
}

/* The generator's state for a soup's draw, counted from 0. States add, so a draw can be reached from any other. */
INLINE u64 draw_state(u64 seed, u64 index) {
    return seed + (index + 1) * GOLDEN_GAMMA;
}

/* A cell of a soup lives if its draw, shifted down by this, is below the density times 2^53. */
enum { DRAW_SHIFT = 11 };

#endif
