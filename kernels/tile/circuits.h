/* Adders and rules on bit planes: plane p of a number holds bit p of it for a whole word of cells.
 *
 * A `total` counts the cell with its neighbours. Up to 3D a rule is two masks, with a bit for each total at which a
 * dead cell, and a live one, lives next. From 4D it is a count of toggles, then the toggles: total << 2 | 1 if dead
 * cells change their fate from that total on | 2 if live ones do. */
#ifndef NDLIFE_TILE_CIRCUITS_H
#define NDLIFE_TILE_CIRCUITS_H

#include "tile/words.h"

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

/* A bound that is constant before inlining too lets every compiler unroll the loop. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares the name */
#define FOR_PLANES(plane, count)                                                                                       \
    UNROLL                                                                                                             \
    for (u32 plane = 0; plane < MAX_PLANES; plane++)                                                                   \
        if (plane < (count))
/* NOLINTEND(bugprone-macro-parentheses) */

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

/* Ends a sum of `terms`-plane numbers, as `planes` planes that stick at their largest value. */
INLINE void finish_sum(struct adder adder, word *sum, u32 terms, u32 planes, u32 most_planes) {
    word next = adder.carry ^ adder.ripple, last = adder.carry & adder.ripple;
    word overflow = planes == terms ? adder.carry | adder.ripple : planes == terms + 1 ? last : splat(0);
    FOR_PLANES (plane, most_planes) {
        if (plane >= terms) sum[plane] = plane == terms ? next : plane == terms + 1 ? last : splat(0);
        sum[plane] |= overflow;
    }
}

/* For constant sizes up to MAX_FUSED_PLANES. */
enum { MAX_FUSED_PLANES = 5 };
INLINE void add_three(const word *a, const word *b, const word *c, u32 terms, word *sum, u32 planes) {
    struct adder adder = {splat(0), splat(0)};
    FOR_PLANES (plane, terms) sum[plane] = add_plane(&adder, plane, a[plane], b[plane], c[plane]);
    finish_sum(adder, sum, terms, planes, MAX_FUSED_PLANES);
}

struct rule_masks {
    u32 dead, live;
    bool as_products; /* bit i then says whether the product of the planes in i is a term of an exclusive or */
};

INLINE u32 products_of(u32 mask) {
    mask ^= (mask & 0x55555555) << 1;
    mask ^= (mask & 0x33333333) << 2;
    mask ^= (mask & 0x0f0f0f0f) << 4;
    mask ^= (mask & 0x00ff00ff) << 8;
    return mask ^ mask << 16;
}

/* Without three-input gates a choice takes three operations, and a term two. Choices fold better for a constant rule.
 */
INLINE struct rule_masks rule_masks_of(u32 dead, u32 live, bool is_constant) {
    bool as_products = !is_constant && (LANES == 2 || LANES == 4);
    struct rule_masks rule = {as_products ? products_of(dead) : dead, as_products ? products_of(live) : live,
                              as_products};
    return rule;
}

enum { LIFE_DEAD = 1 << 3, LIFE_LIVE = 1 << 3 | 1 << 4 };

/* The next state of cells that all have one total. */
INLINE word fate_at(struct rule_masks rule, u32 total, word alive) {
    word dead = splat_bit(rule.dead >> total), live = splat_bit(rule.live >> total);
    return CHOICE(alive, live, dead);
}

/* That is one of four words. A CPU loads the right one faster than it loads two masks; a GPU cannot index registers. */
struct leaves {
    struct rule_masks rule;
    word fates[4];
};

INLINE word fate_of_1(const struct leaves *leaves, u32 first, u32 largest, const word *total) {
    (void)largest, (void)total;
    if (GPU_SHAPE) return fate_at(leaves->rule, first, leaves->fates[2]);
    return leaves->fates[(leaves->rule.dead >> first & 1) | (leaves->rule.live >> first & 1) << 1];
}

/* A tree of choices by the total's planes. It is plain logic, so that a compiler folds it for constant masks. */
#define FATE_LEVEL(name, half, plane)                                                                                  \
    INLINE word name(const struct leaves *leaves, u32 first, u32 largest, const word *total) {                         \
        word low = half(leaves, first, largest, total);                                                                \
        if (first + (1 << (plane)) > largest) return low;                                                              \
        word high = half(leaves, first + (1 << (plane)), largest, total);                                              \
        return leaves->rule.as_products ? low ^ (total[plane] & high) : CHOICE(total[plane], high, low);               \
    }
FATE_LEVEL(fate_of_2, fate_of_1, 0)
FATE_LEVEL(fate_of_4, fate_of_2, 1)
FATE_LEVEL(fate_of_8, fate_of_4, 2)
FATE_LEVEL(fate_of_16, fate_of_8, 3)
FATE_LEVEL(fate_of_32, fate_of_16, 4)

/* The next state, for totals that never pass `largest`. */
INLINE word apply_masks(struct rule_masks rule, const word *total, u32 largest, word alive) {
    struct leaves leaves = {rule, {splat(0), ~alive, alive, splat(~0UL)}};
    return fate_of_32(&leaves, 0, largest, total);
}

/* Conway's rule, for two rows at once: both totals hold the sum of the two rows' own triples, and each adds the triple
 * on its far side. The four gates that finish a row come from an exhaustive search. */
INLINE void add_triples(const word *a, const word *b, word *pair) {
    pair[0] = a[0] ^ b[0];
    pair[1] = xor3(a[1], b[1], a[0] & b[0]);
    pair[2] = majority(a[1], b[1], a[0] & b[0]);
}

#define LIFE_TWOS(a, b, c) (((a) & (b)) | ((a) ^ (c)))
#define LIFE_ONES(a, b, c) (((a) & (b)) | ((b) ^ (c)))
#define LIFE_CHANCE(a, b, c) (((a) | (b)) ^ ((a) & (c)))
#define LIFE_FATE(a, b, c) (~((a) ^ (b)) & (c))
INLINE word apply_life(const word *pair, const word *far, word alive) {
    word twos = GATE(LIFE_TWOS, far[1], pair[2], pair[1]), ones = GATE(LIFE_ONES, alive, far[0], pair[0]);
    word chance = GATE(LIFE_CHANCE, twos, alive, pair[2]);
    return GATE(LIFE_FATE, ones, twos, chance);
}

/* Where one toggle flips the fate. */
INLINE word apply_toggle(u32 toggle, const word *total, u32 planes, u32 most_planes, word alive) {
    word reached = splat(~0UL);
    FOR_PLANES (plane, most_planes) {
        word may_be_clear = splat_bit(~toggle >> (plane + 2));
        if (plane < planes) reached = MAJORITY(total[plane], reached, may_be_clear);
    }
    struct rule_masks applies = {toggle & 1, toggle >> 1 & 1, false};
    return reached & fate_at(applies, 0, alive);
}

/* A program built for one rule defines RULE_WORDS, and its circuit is folded to fit. */
#ifdef RULE_WORDS
constant u32 fixed_rule[] = {RULE_WORDS};
#define RULE_OF(tiles) fixed_rule
#define RULE_IS_CONSTANT true
#define UNROLL_RULE UNROLL
#else
#define RULE_OF(tiles) (tiles)->rule
#define RULE_IS_CONSTANT false
#define UNROLL_RULE
#endif

/* The toggles as masks, for totals of up to 5 planes. */
INLINE struct rule_masks masks_of_toggles(const struct tiles *tiles) {
    u32 dead = 0, live = 0;
    UNROLL_RULE
    for (u32 index = 1; index <= RULE_OF(tiles)[0]; index++) {
        u32 toggle = RULE_OF(tiles)[index], from_here = ~0U << (toggle >> 2);
        dead ^= toggle & 1 ? from_here : 0;
        live ^= toggle & 2 ? from_here : 0;
    }
    return rule_masks_of(dead, live, RULE_IS_CONSTANT);
}

#endif
