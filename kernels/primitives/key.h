/* Unsigned integers of KEY_BYTES bytes: 4, or a multiple of 8 with the least significant word first. Every loop over
 * the words unrolls, so a key stays in registers. */
#ifndef NDLIFE_PRIMITIVES_KEY_H
#define NDLIFE_PRIMITIVES_KEY_H

#include "primitives/group.h"

#ifndef KEY_BYTES
#define KEY_BYTES 8
#endif

#if KEY_BYTES == 4
typedef uint key_word;
#define WORD_BITS 32
#else
typedef ulong key_word;
#define WORD_BITS 64
#endif
#define KEY_WORDS (KEY_BYTES * 8 / WORD_BITS)
#define EACH_WORD(w)                                                                                                   \
    UNROLL                                                                                                             \
    for (uint w = 0; w < KEY_WORDS; w++)

typedef struct {
    key_word word[KEY_WORDS];
} key;

INLINE key key_all_ones(void) {
    key ones;
    EACH_WORD(w) ones.word[w] = ~(key_word)0;
    return ones;
}

INLINE key key_add(key a, key b) {
    bool carry = false;
    EACH_WORD(w) {
        key_word sum = a.word[w] + b.word[w] + carry;
        carry = carry ? sum <= a.word[w] : sum < a.word[w];
        a.word[w] = sum;
    }
    return a;
}

INLINE key key_subtract(key a, key b) {
    bool borrow = false;
    EACH_WORD(w) {
        key_word difference = a.word[w] - b.word[w] - borrow;
        borrow = borrow ? difference >= a.word[w] : difference > a.word[w];
        a.word[w] = difference;
    }
    return a;
}

INLINE bool key_less(key a, key b) {
    bool less = false;
    EACH_WORD(w) less = a.word[w] == b.word[w] ? less : a.word[w] < b.word[w];
    return less;
}

/* The bits from `shift` up, under the mask. */
INLINE uint key_digit(key a, uint shift, uint mask) {
    if (KEY_WORDS == 1) return (uint)(a.word[0] >> shift) & mask;
    uint low_word = shift / WORD_BITS, within = shift % WORD_BITS;
    key_word bits = 0;
    EACH_WORD(w) {
        if (w == low_word) bits |= a.word[w] >> within;
        if (w == low_word + 1 && within) bits |= a.word[w] << (WORD_BITS - within);
    }
    return (uint)bits & mask;
}

/* An array of small keys holds only the low `bytes` of each: 4, or a multiple of 8. */
INLINE key key_load(const global void *array, uint index, uint bytes) {
    key loaded;
    if (KEY_BYTES == 4 || bytes == 4) {
        EACH_WORD(w) loaded.word[w] = w ? 0 : ((const global uint *)array)[index];
    } else {
        uint words = KEY_WORDS == 1 ? 1 : bytes / 8;
        EACH_WORD(w) loaded.word[w] = w < words ? ((const global key_word *)array)[(size_t)index * words + w] : 0;
    }
    return loaded;
}

INLINE void key_store(global void *array, uint index, uint bytes, key stored) {
    if (KEY_BYTES == 4 || bytes == 4) {
        ((global uint *)array)[index] = (uint)stored.word[0];
    } else {
        uint words = KEY_WORDS == 1 ? 1 : bytes / 8;
        EACH_WORD(w) if (w < words)((global key_word *)array)[(size_t)index * words + w] = stored.word[w];
    }
}

#endif
