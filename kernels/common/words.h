/* `word`: as many 64-bit lanes of cells as one register holds, and the operations on it. A GPU's work-item has one
 * lane. On a CPU the width follows the instruction set that the including file is compiled for, unless that file
 * defines WORD_HAS_4_LANES. */
#ifndef NDLIFE_COMMON_WORDS_H
#define NDLIFE_COMMON_WORDS_H

#include "common/portable.h"

#if GPU_SHAPE
#define LANE_BITS 0
#elif defined(__AVX512F__) && !defined(WORD_HAS_4_LANES)
#define LANE_BITS 3
#define LANE_LIST(at) at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)
#define UPPER_LIST(at) at(8), at(9), at(10), at(11), at(12), at(13), at(14), at(15)
#define OPENCL_WORD ulong8
#define OPENCL_HALVES uint16
#elif defined(__AVX2__) || defined(WORD_HAS_4_LANES)
#define LANE_BITS 2
#define LANE_LIST(at) at(0), at(1), at(2), at(3)
#define UPPER_LIST(at) at(4), at(5), at(6), at(7)
#define OPENCL_WORD ulong4
#define OPENCL_HALVES uint8
#else
#define LANE_BITS 1
#define LANE_LIST(at) at(0), at(1)
#define UPPER_LIST(at) at(2), at(3)
#define OPENCL_WORD ulong2
#define OPENCL_HALVES uint4
#endif

enum { LANES = 1 << LANE_BITS };

/* A lane of a word in memory. */
typedef u64 lane_bits __attribute__((may_alias));

#if GPU_SHAPE
typedef u64 word;
typedef u64 unaligned_word;
#define WORD_OF(bits) ((word)(bits))
#define LANE(vector, lane) (vector)
#define LANE_NUMBERS ((word)0)
#define WHERE(condition) (-(word)(condition))
#define SLIDE_UP(before, vector) (before)
#define SLIDE_DOWN(vector, after) (after)
#else
#ifdef __OPENCL_C_VERSION__
typedef OPENCL_WORD word;
#define WORD_OF(lanes) ((word)(lanes))
#define WHERE(condition) __builtin_astype(condition, word)
#else
typedef u64 word __attribute__((vector_size(8 * LANES)));
#define WORD_OF(lanes) ((word){lanes})
#define WHERE(condition) ((word)(condition))
#endif
typedef word unaligned_word __attribute__((aligned(8), may_alias));
#define LANE(vector, lane) (vector)[lane]

/* Lane i of the result is lane at(i) of a followed by b. */
#ifdef __clang__
#define SHUFFLE(a, b, at) __builtin_shufflevector(a, b, LANE_LIST(at))
#else
#define SHUFFLE(a, b, at) __builtin_shuffle(a, b, WORD_OF(LANE_LIST(at)))
#endif
#define AT_SAME(lane) (lane)
#define AT_BEFORE(lane) ((lane) + LANES - 1)
#define AT_AFTER(lane) ((lane) + 1)
#define AT_EVEN(lane) (2 * (lane))
#define AT_ODD(lane) (2 * (lane) + 1)
#define AT_ZIP_LOW(lane) ((lane) / 2 + (lane) % 2 * LANES)
#define AT_ZIP_HIGH(lane) (AT_ZIP_LOW(lane) + LANES / 2)

#define LANE_NUMBERS WORD_OF(LANE_LIST(AT_SAME))
/* Each lane takes the value of the one before it, or after it. */
#define SLIDE_UP(before, vector) SHUFFLE(before, vector, AT_BEFORE)
#define SLIDE_DOWN(vector, after) SHUFFLE(vector, after, AT_AFTER)
#endif

/* `halves`: a word as twice as many lanes of 32 bits. A comparison of them gives all ones or 0 in each. */
#if GPU_SHAPE
typedef uint2 halves;
#define HALVES_UP(before, vector) ((vector) << 32 | (before) >> 32)
#define HALVES_DOWN(vector, after) ((vector) >> 32 | (after) << 32)
#define AS_HALVES as_uint2
#define AS_WORD as_ulong
#else
#ifdef __OPENCL_C_VERSION__
typedef OPENCL_HALVES halves;
#define AS_HALVES(vector) __builtin_astype(vector, halves)
#define AS_WORD(vector) __builtin_astype(vector, word)
#else
typedef u32 halves __attribute__((vector_size(8 * LANES)));
#define AS_HALVES(vector) ((halves)(vector))
#define AS_WORD(vector) ((word)(vector))
#endif
#ifdef __clang__
#define SHUFFLE_HALVES(a, b, at)                                                                                       \
    AS_WORD(__builtin_shufflevector(AS_HALVES(a), AS_HALVES(b), LANE_LIST(at), UPPER_LIST(at)))
#else
#define SHUFFLE_HALVES(a, b, at)                                                                                       \
    AS_WORD(__builtin_shuffle(AS_HALVES(a), AS_HALVES(b), (halves){LANE_LIST(at), UPPER_LIST(at)}))
#endif
#define AT_HALF_BEFORE(lane) ((lane) + 2 * LANES - 1)
#define HALVES_UP(before, vector) SHUFFLE_HALVES(before, vector, AT_HALF_BEFORE)
#define HALVES_DOWN(vector, after) SHUFFLE_HALVES(vector, after, AT_AFTER)
#endif

INLINE word splat(u64 bits) {
    return WORD_OF(0) + bits;
}

/* Copies the lowest bit to every bit. A GPU keeps it in one 32-bit register. */
INLINE word splat_bit(u32 bit) {
#if GPU_SHAPE
    return as_ulong((uint2)(-(bit & 1)));
#else
    return splat(-(u64)(bit & 1));
#endif
}

INLINE word load_word(GLOBAL const u64 *from) {
    return *(GLOBAL const unaligned_word *)from;
}

INLINE void store_word(GLOBAL u64 *to, word value) {
    *(GLOBAL unaligned_word *)to = value;
}

INLINE u64 or_of_lanes(word vector) {
#if !GPU_SHAPE
#define AT_HALF(lane) (((lane) ^ 4) % LANES)
#define AT_QUARTER(lane) (((lane) ^ 2) % LANES)
#define AT_PAIR(lane) ((lane) ^ 1)
    if (LANES > 4) vector |= SHUFFLE(vector, vector, AT_HALF);
    if (LANES > 2) vector |= SHUFFLE(vector, vector, AT_QUARTER);
    vector |= SHUFFLE(vector, vector, AT_PAIR);
#endif
    return LANE(vector, 0);
}

/* Applies a formula of three inputs. AVX-512 does any such in one instruction, which compilers often fail to find. */
#if LANE_BITS == 3
#ifdef __OPENCL_C_VERSION__
#define GATE(formula, a, b, c)                                                                                         \
    as_ulong8(__builtin_ia32_pternlogq512_mask(as_long8(a), as_long8(b), as_long8(c),                                  \
                                               formula(0xf0, 0xcc, 0xaa) & 0xff, 0xff))
#else
#include <immintrin.h>
#define GATE(formula, a, b, c)                                                                                         \
    ((word)_mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), formula(0xf0, 0xcc, 0xaa) & 0xff))
#endif
#else
#define GATE(formula, a, b, c) formula(a, b, c)
#endif

#endif
