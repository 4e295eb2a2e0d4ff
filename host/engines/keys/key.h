/* Arithmetic on keys of any width. Each function takes the width in bytes, and is inlined, so that it shrinks to an
 * instruction or two where the width is a constant. */
#ifndef NDLIFE_ENGINES_KEYS_KEY_H
#define NDLIFE_ENGINES_KEYS_KEY_H

#include "engines/engine.h"

/* A word an axis for a cell. The record of a brick, which is sorted as a key, takes two more. */
enum { KEY_MAX_WORDS = ENGINE_MAX_DIMS + 2 };

/* Calls an ALWAYS_INLINE function whose last parameter is the width, compiling it anew for each common one. */
#define BY_KEY_WIDTH(bytes, function, ...)                                                                             \
    ((bytes) == 4    ? function(__VA_ARGS__, 4)                                                                        \
     : (bytes) == 8  ? function(__VA_ARGS__, 8)                                                                        \
     : (bytes) == 16 ? function(__VA_ARGS__, 16)                                                                       \
                     : function(__VA_ARGS__, bytes))

/* A file that sees only short keys may lower this, so that the compiler keeps them in registers. Such a file must not
 * hand a struct key to another. */
#ifndef KEY_HELD_WORDS
#define KEY_HELD_WORDS KEY_MAX_WORDS
#endif

/* A key out of its array. Bits past its width are zero. */
struct key {
    uint64_t word[KEY_HELD_WORDS];
};

ALWAYS_INLINE size_t key_words(size_t bytes) {
    return bytes <= 8 ? 1 : MIN(bytes / 8, KEY_HELD_WORDS);
}

ALWAYS_INLINE struct key key_of(uint64_t value) {
    return (struct key){{value}};
}

ALWAYS_INLINE struct key key_load(const void *keys, size_t index, size_t bytes) {
    if (bytes == 4) return key_of(((const uint32_t *)keys)[index]);
    struct key key = key_of(0);
    for (size_t i = 0; i < key_words(bytes); i++) key.word[i] = ((const uint64_t *)keys)[index * key_words(bytes) + i];
    return key;
}

ALWAYS_INLINE void key_store(void *keys, size_t index, struct key key, size_t bytes) {
    if (bytes == 4) {
        ((uint32_t *)keys)[index] = (uint32_t)key.word[0];
        return;
    }
    for (size_t i = 0; i < key_words(bytes); i++) ((uint64_t *)keys)[index * key_words(bytes) + i] = key.word[i];
}

ALWAYS_INLINE void *key_at(void *keys, size_t index, size_t bytes) {
    return (char *)keys + index * bytes;
}

/* Zero only for equal keys. */
ALWAYS_INLINE uint64_t key_mismatch(struct key a, struct key b, size_t bytes) {
    uint64_t mismatch = 0;
    for (size_t i = 0; i < key_words(bytes); i++) mismatch |= a.word[i] ^ b.word[i];
    return mismatch;
}

ALWAYS_INLINE bool key_less(struct key a, struct key b, size_t bytes) {
    for (size_t i = key_words(bytes) - 1; i > 0; i--)
        if (a.word[i] != b.word[i]) return a.word[i] < b.word[i];
    return a.word[0] < b.word[0];
}

/* Modulo the width. */
ALWAYS_INLINE struct key key_add(struct key a, struct key b, size_t bytes) {
    if (bytes == 4) return key_of((uint32_t)(a.word[0] + b.word[0]));
    bool carry = false;
    for (size_t i = 0; i < key_words(bytes); i++) {
        uint64_t sum = a.word[i] + b.word[i] + carry;
        carry = carry ? sum <= a.word[i] : sum < a.word[i];
        a.word[i] = sum;
    }
    return a;
}

ALWAYS_INLINE struct key key_invert(struct key key, size_t bytes) {
    if (bytes == 4) return key_of((uint32_t)~key.word[0]);
    for (size_t i = 0; i < key_words(bytes); i++) key.word[i] = ~key.word[i];
    return key;
}

/* Sets bits that were clear: `value` goes to bit `shift` and up, and must fit in the key. */
ALWAYS_INLINE struct key key_with_field(struct key key, unsigned shift, uint64_t value, size_t bytes) {
    if (bytes <= 8) return key_of(key.word[0] | value << shift);
    size_t word = shift / 64;
    key.word[word] |= value << shift % 64;
    if (word + 1 < key_words(bytes)) key.word[word + 1] |= value >> 1 >> (63 - shift % 64);
    return key;
}

/* `bits` is below 64. */
ALWAYS_INLINE uint64_t key_field(struct key key, unsigned shift, unsigned bits, size_t bytes) {
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    if (bytes <= 8) return key.word[0] >> shift & mask;
    size_t word = shift / 64;
    uint64_t above = word + 1 < key_words(bytes) ? key.word[word + 1] : 0;
    return (key.word[word] >> shift % 64 | above << 1 << (63 - shift % 64)) & mask;
}

/* The same for a key in an array. It reads only the words that the field may lie in. */
ALWAYS_INLINE uint64_t key_field_at(const void *keys, size_t index, unsigned shift, unsigned bits, size_t bytes) {
    if (bytes <= 8) return key_field(key_load(keys, index, bytes), shift, bits, bytes);
    const uint64_t *words = (const uint64_t *)keys + index * (bytes / 8) + shift / 64;
    uint64_t above = shift / 64 + 1 < bytes / 8 ? words[1] : 0;
    return (words[0] >> shift % 64 | above << 1 << (63 - shift % 64)) & ((UINT64_C(1) << bits) - 1);
}

/* key_with_field for a key in an array. */
ALWAYS_INLINE void key_set_field_at(void *keys, size_t index, unsigned shift, uint64_t value, size_t bytes) {
    if (bytes <= 8) {
        key_store(keys, index, key_with_field(key_load(keys, index, bytes), shift, value, bytes), bytes);
        return;
    }
    uint64_t *words = (uint64_t *)keys + index * (bytes / 8) + shift / 64;
    words[0] |= value << shift % 64;
    if (shift / 64 + 1 < bytes / 8) words[1] |= value >> 1 >> (63 - shift % 64);
}

/* These two shift by fewer than 64 bits. No set bit may pass the top of the key. */
ALWAYS_INLINE struct key key_shift_up(struct key key, unsigned bits, size_t bytes) {
    for (size_t i = key_words(bytes); i-- > 0;)
        key.word[i] = key.word[i] << bits | (i ? key.word[i - 1] >> 1 >> (63 - bits) : 0);
    return key;
}

ALWAYS_INLINE struct key key_shift_down(struct key key, unsigned bits, size_t bytes) {
    for (size_t i = 0; i < key_words(bytes); i++)
        key.word[i] = key.word[i] >> bits | (i + 1 < key_words(bytes) ? key.word[i + 1] << 1 << (63 - bits) : 0);
    return key;
}

/* Sets the lowest bits, fewer than 64. Given the bits of the decay, that gives the last key of the same cell. */
ALWAYS_INLINE struct key key_fill_low(struct key key, unsigned bits) {
    key.word[0] |= (UINT64_C(1) << bits) - 1;
    return key;
}

/* The position of the highest set bit, plus one; 0 for a key of 0. */
ALWAYS_INLINE unsigned key_bit_length(struct key key, size_t bytes) {
    for (size_t i = key_words(bytes); i-- > 0;)
        if (key.word[i]) return 64 * ((unsigned)i + 1) - (unsigned)__builtin_clzll(key.word[i]);
    return 0;
}

#endif
