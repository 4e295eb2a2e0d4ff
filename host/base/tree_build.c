/* The cells come row by row, so each level gathers one row of its nodes at a time, and then hands it up. */
#include "base/tree_build.h"

#include "base/memory.h"

#include <stdlib.h>

enum { MOST_LEVELS = 67 };

/* A part of a node: a leaf's cell with its state, or a child. */
struct part {
    uint64_t column; /* of the node */
    uint32_t index, value;
};

struct band {
    uint64_t row;
    struct part *parts;
    size_t count, capacity;
};

struct builder {
    struct tree *tree;
    struct band bands[MOST_LEVELS];
};

static ndlife_status finish_band(struct builder *builder, unsigned level);

/* NOLINTNEXTLINE(misc-no-recursion): once a level */
static ndlife_status add_part(struct builder *builder, unsigned level, uint64_t row, struct part part) {
    struct band *band = &builder->bands[level];
    if (row != band->row) TRY(finish_band(builder, level));
    band->row = row;
    if (band->count == band->capacity) {
        size_t capacity = 2 * band->capacity + 16;
        struct part *grown = memory_resize(builder->tree->nodes.context, band->parts, capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        band->parts = grown;
        band->capacity = capacity;
    }
    band->parts[band->count++] = part;
    return NDLIFE_OK;
}

static int by_column(const void *first, const void *second) {
    const struct part *a = first, *b = second;
    return (a->column > b->column) - (a->column < b->column);
}

/* NOLINTNEXTLINE(misc-no-recursion): once a level */
static ndlife_status finish_band(struct builder *builder, unsigned level) {
    struct tree *tree = builder->tree;
    struct band *band = &builder->bands[level];
    if (!band->count) return NDLIFE_OK;
    qsort(band->parts, band->count, sizeof *band->parts, by_column);
    for (const struct part *part = band->parts, *end = part + band->count; part < end;) {
        uint64_t column = part->column;
        uint8_t states[TREE_LEAF_CELLS] = {0};
        uint32_t children[TREE_CHILDREN] = {0};
        for (; part < end && part->column == column; part++) {
            if (level == tree->leaf_level)
                states[part->index] = (uint8_t)part->value;
            else
                children[part->index] = part->value;
        }
        TRY(level == tree->leaf_level ? tree_add_leaf(tree, states, &tree->root)
                                      : tree_add_branch(tree, children, &tree->root));
        struct part child = {column / 2, (uint32_t)(band->row % 2 * 2 + column % 2), tree->root};
        if (level < tree->level) TRY(add_part(builder, level + 1, band->row / 2, child));
    }
    band->count = 0;
    return NDLIFE_OK;
}

static ndlife_status add_cells(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct builder *builder = user;
    const struct tree *tree = builder->tree;
    unsigned bits = tree->leaf_level, last = (1U << bits) - 1;
    for (size_t i = 0; i < count; i++) {
        wide x = cells[2 * i] - tree->corner[0], y = cells[2 * i + 1] - tree->corner[1];
        struct part cell = {(uint64_t)(x >> bits), ((unsigned)y & last) << bits | ((unsigned)x & last), states[i]};
        TRY(add_part(builder, bits, (uint64_t)(y >> bits), cell));
    }
    return NDLIFE_OK;
}

ndlife_status tree_build_2d(struct tree *tree, ndlife_cursor *cursor) {
    struct builder builder = {.tree = tree};
    ndlife_status status = cursor_drain_states(cursor, add_cells, &builder);
    for (unsigned level = tree->leaf_level; !status && level <= tree->level; level++)
        status = finish_band(&builder, level);
    for (unsigned level = 0; level < MOST_LEVELS; level++) memory_free(tree->nodes.context, builder.bands[level].parts);
    return status;
}
