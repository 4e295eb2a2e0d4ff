/* One generation of an arena. A group's work-items share its words. */
#ifndef NDLIFE_SEARCH_GENERATION_H
#define NDLIFE_SEARCH_GENERATION_H

#include "common/rule_circuits.h"
#include "search/arena.h"
#include "tile/gates.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define FOR_OWN_WORDS(at, first, end) for (u64 at = (first) + (u64)ITEM * LANES; at < (end); at += (u64)ITEMS * LANES)

/* What a generation works on. Being private, it stays in registers while the planes are written. */
struct pass {
    GLOBAL const struct arena *arena;
    GLOBAL const u32 *circuit;
    GLOBAL const u64 *border, *inside, *neighbours;
    GLOBAL u64 *live, *next, *countdowns, *snapshot, *sums;
    u64 words, column_words, stride;
    u32 dims, total_planes, states, countdown_planes, neighbour_count;
    bool is_bounded;
    struct rule_masks masks; /* for TOTAL_2D and FEW_BY_AXES */
    word at_border, changed; /* since the snapshot */
};

/* The distances from a column to those beside it. The first and the last are neighbours. */
struct column {
    u64 first, end;
    i64 left, right;
};

INLINE struct column column_from(const struct pass *pass, u64 first) {
    u64 end = first + pass->column_words;
    i64 step = (i64)pass->column_words, across = (i64)pass->words - step;
    struct column column = {first, end, first ? -step : across, end < pass->words ? step : -across};
    return column;
}

/* The cells that are `distance` further along x, from -63 to 63. */
INLINE word cells_along_x(GLOBAL const u64 *at, struct column column, int distance) {
    word own = load_word(at);
    if (distance < 0) return own << -distance | load_word(at + column.left) >> (64 + distance);
    return distance ? own >> distance | load_word(at + column.right) << (64 - distance) : own;
}

INLINE void sum_along_x(GLOBAL const u64 *at, struct column column, word *sum) {
    word left = cells_along_x(at, column, -1), own = load_word(at), right = cells_along_x(at, column, 1);
    sum[0] = xor3(left, own, right);
    sum[1] = majority(left, own, right);
}

/* Takes what the rule makes of the live cells alone, and applies the grid and the dying states. */
INLINE void store_cells(struct pass *pass, u64 at, word next) {
    if (pass->is_bounded) next &= load_word(pass->inside + at);
    if (pass->countdown_planes) {
        word died = load_word(pass->live + at) & ~next, borrow = splat(0);
        if (pass->is_bounded) died &= load_word(pass->inside + at);
        for (u64 plane = 0; plane < pass->countdown_planes; plane++)
            borrow |= load_word(pass->countdowns + plane * pass->stride + at);
        next &= ~borrow;
        for (u32 plane = 0; plane < pass->countdown_planes; plane++) {
            u64 in_plane = plane * pass->stride + at;
            word old = load_word(pass->countdowns + in_plane);
            word bits = (old ^ borrow) | (died & splat_bit((pass->states - 2) >> plane));
            borrow &= ~old;
            store_word(pass->countdowns + in_plane, bits);
            pass->changed |= bits ^ load_word(pass->snapshot + pass->stride + in_plane);
        }
    }
    store_word(pass->next + at, next);
    pass->at_border |= next & load_word(pass->border + at);
    pass->changed |= next ^ load_word(pass->snapshot + at);
}

/* Sums along x and y. In 2D that is the total; else it goes to the first set of partial sums. */
INLINE void sum_squares(struct pass *pass, enum arena_kind kind, u32 most_planes) {
    for (u64 first = 0; first < pass->words; first += pass->column_words) {
        struct column column = column_from(pass, first);
        word before[2] = {splat(0), splat(0)}, own[2], after[2];
        if (!GPU_SHAPE) sum_along_x(pass->live + first, column, own);
        FOR_OWN_WORDS(at, first, column.end) {
            if (GPU_SHAPE) {
                sum_along_x(pass->live + at - 1, column, before);
                sum_along_x(pass->live + at, column, own);
            }
            sum_along_x(pass->live + at + LANES, column, after);
            word above[2] = {SLIDE_UP(before[0], own[0]), SLIDE_UP(before[1], own[1])};
            word below[2] = {SLIDE_DOWN(own[0], after[0]), SLIDE_DOWN(own[1], after[1])};
            word alive = load_word(pass->live + at), total[MAX_FUSED_PLANES];
            if (kind == LIFE_2D) {
                add_triples(above, own, total);
                store_cells(pass, at, apply_life(total, below, alive));
            } else if (kind == TOTAL_2D) {
                add_three(above, own, below, 2, total, 4);
                store_cells(pass, at, apply_masks(pass->masks, total, 9, alive));
            } else {
                u32 planes = planes_for_axes(2, most_planes);
                add_three(above, own, below, 2, total, planes);
                FOR_PLANES (plane, planes) store_word(pass->sums + plane * pass->stride + at, total[plane]);
            }
            FOR_PLANES (plane, 2) before[plane] = own[plane], own[plane] = after[plane];
        }
    }
}

/* Adds the partial sums along an axis from z on. After the last it applies the rule. */
INLINE void sum_along(struct pass *pass, u32 axis, u32 most_planes) {
    u32 all_planes = most_planes == FEW_PLANES ? FEW_PLANES : pass->total_planes;
    u32 terms = most_planes == FEW_PLANES ? FEW_PLANES : planes_for_axes(axis, all_planes);
    u32 planes = most_planes == FEW_PLANES ? FEW_PLANES : planes_for_axes(axis + 1, all_planes);
    u64 step = pass->arena->strides[axis], set_words = all_planes * pass->stride;
    GLOBAL const u64 *from = pass->sums + axis % 2 * set_words;
    FOR_OWN_WORDS(at, 0, pass->words) {
        struct adder adder = {splat(0), splat(0)};
        word total[MAX_PLANES];
        FOR_PLANES (plane, most_planes) {
            total[plane] = splat(0);
            if (plane >= terms) continue;
            GLOBAL const u64 *own = from + plane * pass->stride + at;
            total[plane] = add_plane(&adder, plane, load_word(own - step), load_word(own), load_word(own + step));
        }
        finish_sum(adder, total, terms, planes, most_planes);
        if (axis + 1 == pass->dims) {
            word alive = load_word(pass->live + at);
            store_cells(pass, at,
                        most_planes == FEW_PLANES ? apply_masks(pass->masks, total, (1 << FEW_PLANES) - 1, alive)
                                                  : apply_toggles(pass->circuit, total, planes, most_planes, alive));
            continue;
        }
        GLOBAL u64 *to = pass->sums + (axis + 1) % 2 * set_words + at;
        FOR_PLANES (plane, most_planes)
            if (plane < planes) store_word(to + plane * pass->stride, total[plane]);
    }
}

INLINE word next_by_table(const struct pass *pass, u64 at, struct column column) {
    word signals[MAX_SIGNALS], rows[3][2], total[MAX_FUSED_PLANES];
    signals[SIGNAL_ZERO] = splat(0);
    signals[SIGNAL_ONE] = splat(~0UL);
    for (int y = 0; y < 3; y++) {
        GLOBAL const u64 *row = pass->live + at + y - 1;
        for (int x = 0; x < 3; x++) signals[SIGNAL_CELLS + 3 * y + x] = cells_along_x(row, column, x - 1);
        sum_along_x(row, column, rows[y]);
    }
    add_three(rows[0], rows[1], rows[2], 2, total, 4);
    FOR_PLANES (plane, 4) signals[SIGNAL_TOTAL + plane] = total[plane];
    for (u32 index = 0; index < pass->circuit[GATE_COUNT]; index++) {
        u32 gate = pass->circuit[FIRST_GATE + index];
        signals[operand_of(gate, GATE_OUTPUT)] =
            choose(signals[operand_of(gate, GATE_SELECTOR)], signals[operand_of(gate, GATE_IF_SET)],
                   signals[operand_of(gate, GATE_IF_CLEAR)]);
    }
    return signals[pass->circuit[GATE_RESULT]];
}

INLINE word next_by_neighbours(const struct pass *pass, u64 at, struct column column) {
    word total[NEIGHBOUR_PLANES], overflow = splat(0);
    FOR_PLANES (plane, NEIGHBOUR_PLANES) total[plane] = splat(0);
    GLOBAL const u64 *before = pass->live + at - pass->arena->guard_words;
    for (u32 index = 0; index < pass->neighbour_count; index++) {
        u64 neighbour = pass->neighbours[index];
        int x = (int)(neighbour % (1 << NEIGHBOUR_X_BITS)) - 64;
        word carry = cells_along_x(before + (neighbour >> NEIGHBOUR_X_BITS), column, x);
        FOR_PLANES (plane, NEIGHBOUR_PLANES) {
            if (plane >= pass->total_planes) continue;
            total[plane] ^= carry;
            carry &= ~total[plane];
        }
        overflow |= carry;
    }
    FOR_PLANES (plane, NEIGHBOUR_PLANES) total[plane] |= overflow;
    return apply_toggles(pass->circuit, total, pass->total_planes, NEIGHBOUR_PLANES, load_word(pass->live + at));
}

INLINE void make_generation(struct pass *pass, enum arena_kind kind) {
    if (kind == TABLE_2D || kind == BY_NEIGHBOURS) {
        for (u64 first = 0; first < pass->words; first += pass->column_words) {
            struct column column = column_from(pass, first);
            FOR_OWN_WORDS(at, first, column.end)
            store_cells(pass, at,
                        kind == TABLE_2D ? next_by_table(pass, at, column) : next_by_neighbours(pass, at, column));
        }
        return;
    }
    u32 most_planes = kind == FEW_BY_AXES ? FEW_PLANES : MANY_PLANES;
    sum_squares(pass, kind, most_planes);
    if (kind == LIFE_2D || kind == TOTAL_2D) return;
    for (u32 axis = 2; axis < pass->dims; axis++) {
        GLOBAL_BARRIER();
        sum_along(pass, axis, most_planes);
    }
}

#endif
