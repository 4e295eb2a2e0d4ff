/* 0, -1, 1, -2... as 0, 1, 2, 3..., so that a small number of either sign makes a short varint. */
#ifndef NDLIFE_BASE_ZIGZAG_H
#define NDLIFE_BASE_ZIGZAG_H

#include <stdint.h>

static inline uint64_t zigzag_encode(uint64_t twos_complement) {
    return twos_complement << 1 ^ (0 - (twos_complement >> 63));
}

static inline uint64_t zigzag_decode(uint64_t code) {
    return code >> 1 ^ (0 - (code & 1));
}

#endif
