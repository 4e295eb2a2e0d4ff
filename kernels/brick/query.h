/* Reductions over the selected cells of some live records. Each group leaves a few results, which the host combines. */
#ifndef NDLIFE_BRICK_QUERY_H
#define NDLIFE_BRICK_QUERY_H

#include "brick/bricks.h"
#include "common/bins.h"
#include "common/hash.h"
#include "common/reduce.h"

/* A group's part of the launch's records, less those that the box rules out by their place in the array. */
INLINE struct share share_of_query(const struct bricks *bricks, struct group group) {
    struct record_range range =
        selected_records(bricks, bricks->params.first, bricks->params.first + bricks->params.length);
    struct share share = share_of(group, range.end - range.first, ITEMS);
    share.first += range.first;
    share.end += range.first;
    return share;
}

/* Gives the key of a live record, and its selected cells. */
INLINE u64 queried_cells(const struct bricks *bricks, u32 index, GLOBAL const u64 **key) {
    GLOBAL const u64 *record = record_at(bricks->live, index, bricks->params.key_words);
    *key = record + 1;
    return selected_cells(bricks, *key, *record);
}

INLINE u64 cell_coordinate(const struct bricks *bricks, GLOBAL const u64 *key, u32 bit, u32 axis) {
    struct field field = brick_field(bricks->params.dims, axis);
    return brick_origin(&bricks->request->layout, key, field) + offset_in(field, bit);
}

/* One result: the cells, or the sum of their hashes. */
INLINE void sum_bricks(const struct bricks *bricks, struct group group, bool hashes, LOCAL struct reduction *memory) {
    struct share share = share_of_query(bricks, group);
    u64 sum = 0;
    FOR_EACH_ITEM (index, share) {
        GLOBAL const u64 *key;
        u64 cells = queried_cells(bricks, index, &key);
        if (!hashes) sum += POPCOUNT(cells);
        for (; hashes && cells; cells &= cells - 1) {
            u64 hash = 0;
            for (u32 axis = 0; axis < bricks->params.dims; axis++)
                hash = digest_step(hash, cell_coordinate(bricks, key, LOWEST_BIT(cells), axis));
            sum += hash;
        }
    }
    reduce_group(sum, SUM, memory, bricks->results + group.index);
}

/* The axes that one pass over the records bounds. A GPU is short of registers rather than of bandwidth. */
enum { AXES_A_PASS = GPU_SHAPE ? 1 : 3 };

/* Two results an axis: the least coordinate, and the complement of the greatest, both counted from INT64_MIN. */
INLINE void bound_bricks(const struct bricks *bricks, struct group group, LOCAL struct reduction *memory) {
    u32 dims = bricks->params.dims;
    struct share share = share_of_query(bricks, group);
    for (u32 axis = 0; axis < dims; axis += AXES_A_PASS) {
        struct field fields[AXES_A_PASS]; /* the last pass may repeat the last axis */
        u64 least[AXES_A_PASS], greatest[AXES_A_PASS];
        UNROLL
        for (u32 i = 0; i < AXES_A_PASS; i++) {
            fields[i] = brick_field(dims, axis + i < dims ? axis + i : dims - 1);
            least[i] = ~0UL;
            greatest[i] = 0;
        }
        FOR_EACH_ITEM (index, share) {
            GLOBAL const u64 *key;
            u64 cells = queried_cells(bricks, index, &key);
            if (!cells) continue;
            UNROLL
            for (u32 i = 0; i < AXES_A_PASS; i++) {
                u64 first = brick_origin(&bricks->request->layout, key, fields[i]) ^ SIGN_BIT;
                if (least[i] <= first && first + (1U << fields[i].bits) - 1 <= greatest[i]) continue;
                least[i] = combine(LEAST, least[i], first + extreme_offset(fields[i], 0, cells, false));
                greatest[i] = combine(GREATEST, greatest[i], first + extreme_offset(fields[i], 0, cells, true));
            }
        }
        UNROLL
        for (u32 i = 0; i < AXES_A_PASS; i++) {
            GLOBAL u64 *results = bricks->results + 2 * ((u64)group.index * dims + fields[i].axis);
            reduce_group(least[i], LEAST, memory, results);
            reduce_group(~greatest[i], LEAST, memory, results + 1);
        }
    }
}

/* Adds the cells to a density grid, whose counts take the place of the added records. */
INLINE void bin_bricks(const struct bricks *bricks, struct group group) {
    GLOBAL const struct brick_request *grid = bricks->request;
    struct share share = share_of_query(bricks, group);
    u64 latest = 0;
    u32 found = 0; /* in the latest bin */
    FOR_EACH_ITEM (index, share) {
        GLOBAL const u64 *key;
        for (u64 rest = queried_cells(bricks, index, &key); rest;) {
            struct bin bin = {0, rest};
            for (u32 axis = 0; axis < bricks->params.dims; axis++) {
                struct field field = brick_field(bricks->params.dims, axis);
                u64 origin = brick_origin(&grid->layout, key, field) - (u64)grid->corner[axis];
                bin = narrow_bin(bin, field, LOWEST_BIT(rest), origin, grid->sides[axis], grid->strides[axis]);
            }
            if (bin.number != latest) add_to_count(bricks->added + latest, found);
            found = (bin.number == latest ? found : 0) + POPCOUNT(bin.bits);
            latest = bin.number;
            rest ^= bin.bits;
        }
    }
    add_to_count(bricks->added + latest, found);
}

#endif
