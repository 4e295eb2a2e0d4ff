/* Bit-sliced adders. A number is an array of planes: plane p holds bit p of the number for each cell of a word. */
#ifndef NDLIFE_COMMON_ADDERS_H
#define NDLIFE_COMMON_ADDERS_H

#include "common/words.h"

#define XOR3(a, b, c) ((a) ^ (b) ^ (c))
#define MAJORITY(a, b, c) (((a) & (b)) | (((a) ^ (b)) & (c)))
#define CHOICE(mask, set, clear) ((clear) ^ (((set) ^ (clear)) & (mask)))

INLINE word xor3(word a, word b, word c) {
    return GATE(XOR3, a, b, c);
}

INLINE word majority(word a, word b, word c) {
    return GATE(MAJORITY, a, b, c);
}

INLINE word choose(word mask, word set, word clear) {
    return GATE(CHOICE, mask, set, clear);
}

enum { MAX_PLANES = 20 }; /* enough to count 3^12 cells */

/* The bound is constant even before inlining, so that every compiler unrolls the loop. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define FOR_PLANES(plane, count)                                                                                       \
    UNROLL                                                                                                             \
    for (u32 plane = 0; plane < MAX_PLANES; plane++)                                                                   \
        if (plane < (count))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The planes that a sum over so many axes needs: those of 3^axes, or the `most` that the rule tells apart. */
INLINE u32 planes_for_axes(u32 axes, u32 most) {
    u32 needed = axes * 1585 / 1000 + 1;
    return needed < most ? needed : most;
}

/* Adds three numbers a plane at a time, lowest first. */
struct adder {
    word carry, ripple;
};

INLINE word add_plane(struct adder *adder, u32 plane, word a, word b, word c) {
    word odd = xor3(a, b, c), carry = adder->carry, ripple = adder->ripple;
    adder->carry = majority(a, b, c);
    if (plane == 0) return odd;
    adder->ripple = plane == 1 ? odd & carry : majority(odd, carry, ripple);
    return plane == 1 ? odd ^ carry : xor3(odd, carry, ripple);
}

/* Completes `sum`, whose lowest `terms` planes came from add_plane, as a number of `planes` planes that saturates.
 * `most_planes` is a constant, at least `planes`. */
INLINE void finish_sum(struct adder adder, word *sum, u32 terms, u32 planes, u32 most_planes) {
    word next = adder.carry ^ adder.ripple, last = adder.carry & adder.ripple;
    word overflow = planes == terms ? adder.carry | adder.ripple : planes == terms + 1 ? last : splat(0);
    FOR_PLANES (plane, most_planes) {
        if (plane >= terms) sum[plane] = plane == terms ? next : plane == terms + 1 ? last : splat(0);
        sum[plane] |= overflow;
    }
}

enum { MAX_FUSED_PLANES = 5 };

/* The saturating sum of three `terms`-plane numbers, for constant sizes up to MAX_FUSED_PLANES. */
INLINE void add_three(const word *a, const word *b, const word *c, u32 terms, word *sum, u32 planes) {
    struct adder adder = {splat(0), splat(0)};
    FOR_PLANES (plane, terms) sum[plane] = add_plane(&adder, plane, a[plane], b[plane], c[plane]);
    finish_sum(adder, sum, terms, planes, MAX_FUSED_PLANES);
}

#endif
