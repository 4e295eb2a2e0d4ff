/* Reductions over the selected cells of some live records. Each group leaves a few results, which the host combines. */
#ifndef NDLIFE_BRICK_QUERY_H
#define NDLIFE_BRICK_QUERY_H

#include "brick/bricks.h"
#include "common/hash.h"
#include "common/reduce.h"

/* Gives the key of a record of the query, and its selected cells. */
INLINE u64 queried_cells(const struct bricks *bricks, u32 index, GLOBAL const u64 **key) {
    GLOBAL const u64 *record = record_at(bricks->live, bricks->params.first + index, bricks->params.key_words);
    *key = record + 1;
    return selected_cells(bricks, *key, *record);
}

INLINE u64 cell_coordinate(const struct bricks *bricks, GLOBAL const u64 *key, u32 bit, u32 axis) {
    struct field field = brick_field(bricks->params.dims, axis);
    return brick_origin(&bricks->request->layout, key, field) + offset_in(field, bit);
}

/* One result: the cells, or the sum of their hashes. */
INLINE void sum_bricks(const struct bricks *bricks, struct group group, bool hashes, LOCAL struct reduction *memory) {
    struct share share = share_of(group, bricks->params.length, ITEMS);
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

/* Two results an axis: the least coordinate, and the complement of the greatest, both counted from INT64_MIN. */
INLINE void bound_bricks(const struct bricks *bricks, struct group group, LOCAL struct reduction *memory) {
    u32 dims = bricks->params.dims;
    struct share share = share_of(group, bricks->params.length, ITEMS);
    for (u32 axis = 0; axis < dims; axis++) {
        struct field field = brick_field(dims, axis);
        u64 least = ~0UL, greatest = 0;
        FOR_EACH_ITEM (index, share) {
            GLOBAL const u64 *key = record_at(bricks->live, bricks->params.first + index, bricks->params.key_words) + 1;
            u64 first = brick_origin(&bricks->request->layout, key, field) ^ SIGN_BIT;
            if (least <= first && first + (1U << field.bits) - 1 <= greatest) continue;
            u64 cells = queried_cells(bricks, index, &key);
            if (!cells) continue;
            least = combine(LEAST, least, first + extreme_offset(field, 0, cells, false));
            greatest = combine(GREATEST, greatest, first + extreme_offset(field, 0, cells, true));
        }
        GLOBAL u64 *results = bricks->results + 2 * ((u64)group.index * dims + axis);
        reduce_group(least, LEAST, memory, results);
        reduce_group(~greatest, LEAST, memory, results + 1);
    }
}

/* Adds the cells to a density grid, whose counts take the place of the added records. */
INLINE void bin_bricks(const struct bricks *bricks, struct group group) {
    GLOBAL const struct brick_request *grid = bricks->request;
    struct share share = share_of(group, bricks->params.length, ITEMS);
    u64 latest = 0;
    u32 found = 0; /* in the latest bin */
    FOR_EACH_ITEM (index, share) {
        GLOBAL const u64 *key;
        for (u64 cells = queried_cells(bricks, index, &key); cells; cells &= cells - 1) {
            u64 bin = 0;
            for (u32 axis = 0; axis < bricks->params.dims; axis++) {
                u64 along = cell_coordinate(bricks, key, LOWEST_BIT(cells), axis) - (u64)grid->corner[axis];
                if (grid->sides[axis]) bin += along / grid->sides[axis] * grid->strides[axis];
            }
            if (bin != latest) add_to_count(bricks->added + latest, found);
            found = bin == latest ? found + 1 : 1;
            latest = bin;
        }
    }
    add_to_count(bricks->added + latest, found);
}

#endif
