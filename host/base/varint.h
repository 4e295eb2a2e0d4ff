/* Numbers in 7 bits a byte, lowest first, with the top bit set on every byte but the last. */
#ifndef NDLIFE_BASE_VARINT_H
#define NDLIFE_BASE_VARINT_H

#include <stdbool.h>
#include <stdint.h>

enum { LONGEST_VARINT = 10 };

/* Returns the end of what it wrote. */
static inline uint8_t *varint_put(uint8_t *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7) *out++ = (uint8_t)(number | 0x80);
    *out = (uint8_t)number;
    return out + 1;
}

/* False if the number runs past `end`, or past 64 bits. */
static inline bool varint_take(const uint8_t **at, const uint8_t *end, uint64_t *number) {
    *number = 0;
    for (unsigned shift = 0; *at < end; shift += 7) {
        uint64_t byte = *(*at)++;
        if (shift == 63 && byte > 1) return false;
        *number |= (byte & 0x7f) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

/* 0, -1, 1, -2... as 0, 1, 2, 3..., so that a small number of either sign makes a short varint. */
static inline uint64_t zigzag_encode(uint64_t twos_complement) {
    return twos_complement << 1 ^ (0 - (twos_complement >> 63));
}

static inline uint64_t zigzag_decode(uint64_t code) {
    return code >> 1 ^ (0 - (code & 1));
}

#endif
