/* Whole numbers large enough for any population. GMP works on them in place, so it never allocates. */
#ifndef NDLIFE_BASE_BIG_H
#define NDLIFE_BASE_BIG_H

#include "base/context.h"

/* Enough for the largest folded world: 2^39 positions on its first axes, times 2^32 on each of 63 others. */
enum { BIG_LIMBS = 34, BIG_DIGITS = BIG_LIMBS * 20 };

/* Lowest limb first. */
struct big {
    uint64_t limbs[BIG_LIMBS];
};

/* `sum` gains `term` times `factor`. Both have `count` limbs, and the result must fit. */
void limbs_add_product(uint64_t *sum, const uint64_t *term, size_t count, unsigned __int128 factor);

bool big_fits(const struct big *number);
/* UINT64_MAX if it does not fit. */
uint64_t big_saturated(const struct big *number);

/* In decimal: `printf("%s", big_in_digits(&n).text)`. */
struct big_digits {
    char text[BIG_DIGITS];
};
struct big_digits big_in_digits(const struct big *number);

#endif
