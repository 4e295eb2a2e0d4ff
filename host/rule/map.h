/* The MAP notation: a rule's table in base64, first bit first. Its shorter forms leave out some of the neighbours. */
#ifndef NDLIFE_RULE_MAP_H
#define NDLIFE_RULE_MAP_H

#include "rule/rule.h"

#define MAP_DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

/* The cells of an arrangement that each form has: Moore's, the hexagonal and von Neumann's. */
enum { MAP_MOORE = 0777, MAP_HEXAGONAL = 0673, MAP_VON_NEUMANN = 0272, MAP_DIGIT_BITS = 6, MAP_MOST_DIGITS = 86 };

static inline size_t map_digits(unsigned cells) {
    return DIVIDE_UP((size_t)1 << __builtin_popcount(cells), MAP_DIGIT_BITS);
}

/* The number of the bit that a form has for an arrangement. */
static inline unsigned map_bit(unsigned cells, unsigned arrangement) {
    unsigned bit = 0;
    for (unsigned cell = ARRANGEMENTS / 2; cell; cell /= 2)
        if (cells & cell) bit = 2 * bit + ((arrangement & cell) != 0);
    return bit;
}

#endif
