/* Applies a rule to bit-sliced totals. A `total` counts a cell together with its neighbours.
 *
 * host/engines/rule_circuit.h encodes the rule as 32-bit words. Up to 3D they are two masks, for dead cells and for
 * live ones, with a bit for each total at which the cell lives next. From 4D they are a count and then that many
 * toggles, one for each total at which the next state differs from that at the total before: total << 2, plus 1 if it
 * differs for dead cells, plus 2 if it does for live ones. */
#ifndef NDLIFE_COMMON_RULE_CIRCUITS_H
#define NDLIFE_COMMON_RULE_CIRCUITS_H

#include "common/adders.h"

struct rule_masks {
    u32 dead, live;
    bool as_products; /* bit i then says whether the product of the planes in i is a term of an exclusive or */
};

/* Turns a truth table into its algebraic normal form. */
INLINE u32 products_of(u32 mask) {
    mask ^= (mask & 0x55555555) << 1;
    mask ^= (mask & 0x33333333) << 2;
    mask ^= (mask & 0x0f0f0f0f) << 4;
    mask ^= (mask & 0x00ff00ff) << 8;
    return mask ^ mask << 16;
}

/* Without three-input gates a multiplexer takes three operations and a product term two, so products are faster. For
 * a constant rule the compiler simplifies multiplexers better. */
INLINE struct rule_masks rule_masks_of(u32 dead, u32 live, bool is_constant) {
    bool as_products = !is_constant && (LANES == 2 || LANES == 4);
    struct rule_masks rule = {as_products ? products_of(dead) : dead, as_products ? products_of(live) : live,
                              as_products};
    return rule;
}

enum { LIFE_DEAD = 1 << 3, LIFE_LIVE = 1 << 3 | 1 << 4 };

/* The next state of cells that all have one total. */
INLINE word next_at(struct rule_masks rule, u32 total, word alive) {
    word dead = splat_bit(rule.dead >> total), live = splat_bit(rule.live >> total);
    return CHOICE(alive, live, dead);
}

/* At one total the next state is 0, ~alive, alive or all ones. A CPU looks it up in a table of those four faster than
 * it computes it; a GPU cannot index registers. */
struct leaves {
    struct rule_masks rule;
    word next[4];
};

INLINE word next_of_1(const struct leaves *leaves, u32 first, u32 largest, const word *total) {
    (void)largest, (void)total;
    if (GPU_SHAPE) return next_at(leaves->rule, first, leaves->next[2]);
    return leaves->next[(leaves->rule.dead >> first & 1) | (leaves->rule.live >> first & 1) << 1];
}

/* A multiplexer tree over the total's planes. It avoids GATE, so that the compiler simplifies it for constant masks. */
#define NEXT_LEVEL(name, half, plane)                                                                                  \
    INLINE word name(const struct leaves *leaves, u32 first, u32 largest, const word *total) {                         \
        word low = half(leaves, first, largest, total);                                                                \
        if (first + (1 << (plane)) > largest) return low;                                                              \
        word high = half(leaves, first + (1 << (plane)), largest, total);                                              \
        return leaves->rule.as_products ? low ^ (total[plane] & high) : CHOICE(total[plane], high, low);               \
    }
NEXT_LEVEL(next_of_2, next_of_1, 0)
NEXT_LEVEL(next_of_4, next_of_2, 1)
NEXT_LEVEL(next_of_8, next_of_4, 2)
NEXT_LEVEL(next_of_16, next_of_8, 3)
NEXT_LEVEL(next_of_32, next_of_16, 4)

/* The next state, for totals that never pass `largest`. */
INLINE word apply_masks(struct rule_masks rule, const word *total, u32 largest, word alive) {
    struct leaves leaves = {rule, {splat(0), ~alive, alive, splat(~0UL)}};
    return next_of_32(&leaves, 0, largest, total);
}

/* Conway's rule for two adjacent rows. A triple is the sum of three cells in a row. `pair`, the sum of the two rows'
 * triples, is shared, and each row adds the triple on its far side. The four gates that finish a row come from an
 * exhaustive search. */
INLINE void add_triples(const word *a, const word *b, word *pair) {
    pair[0] = a[0] ^ b[0];
    pair[1] = xor3(a[1], b[1], a[0] & b[0]);
    pair[2] = majority(a[1], b[1], a[0] & b[0]);
}

#define LIFE_TWOS(a, b, c) (((a) & (b)) | ((a) ^ (c)))
#define LIFE_ONES(a, b, c) (((a) & (b)) | ((b) ^ (c)))
#define LIFE_CHANCE(a, b, c) (((a) | (b)) ^ ((a) & (c)))
#define LIFE_NEXT(a, b, c) (~((a) ^ (b)) & (c))
INLINE word apply_life(const word *pair, const word *far, word alive) {
    word twos = GATE(LIFE_TWOS, far[1], pair[2], pair[1]), ones = GATE(LIFE_ONES, alive, far[0], pair[0]);
    word chance = GATE(LIFE_CHANCE, twos, alive, pair[2]);
    return GATE(LIFE_NEXT, ones, twos, chance);
}

/* The cells whose total has reached the toggle, and whose state it applies to. */
INLINE word apply_toggle(u32 toggle, const word *total, u32 planes, u32 most_planes, word alive) {
    word reached = splat(~0UL);
    FOR_PLANES (plane, most_planes) {
        word may_be_clear = splat_bit(~toggle >> (plane + 2));
        if (plane < planes) reached = MAJORITY(total[plane], reached, may_be_clear);
    }
    struct rule_masks applies = {toggle & 1, toggle >> 1 & 1, false};
    return reached & next_at(applies, 0, alive);
}

/* A program built for one rule defines RULE_WORDS, so that the compiler specialises the circuit. Others read
 * the words from memory. */
#ifdef RULE_WORDS
constant u32 fixed_rule[] = {RULE_WORDS};
#define RULE_OF(words) fixed_rule
#define RULE_IS_CONSTANT true
#define UNROLL_RULE UNROLL
#else
#define RULE_OF(words) (words)
#define RULE_IS_CONSTANT false
#define UNROLL_RULE
#endif

/* The next state, from 4D. */
INLINE word apply_toggles(GLOBAL const u32 *words, const word *total, u32 planes, u32 most_planes, word alive) {
    word next = splat(0);
    UNROLL_RULE
    for (u32 toggle = 1; toggle <= RULE_OF(words)[0]; toggle++)
        next ^= apply_toggle(RULE_OF(words)[toggle], total, planes, most_planes, alive);
    return next;
}

/* The toggles as masks, for totals of up to 5 planes. */
INLINE struct rule_masks masks_of_toggles(GLOBAL const u32 *words) {
    u32 dead = 0, live = 0;
    UNROLL_RULE
    for (u32 index = 1; index <= RULE_OF(words)[0]; index++) {
        u32 toggle = RULE_OF(words)[index], from_here = ~0U << (toggle >> 2);
        dead ^= toggle & 1 ? from_here : 0;
        live ^= toggle & 2 ? from_here : 0;
    }
    return rule_masks_of(dead, live, RULE_IS_CONSTANT);
}

#endif
