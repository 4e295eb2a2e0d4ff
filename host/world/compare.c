/* Two worlds that are folded alike are compared by their classes of symmetric cells. */
#include "world/compare.h"

#include "world/compact.h"
#include "world/query.h"
#include "world/trees.h"

#include <string.h>

ndlife_status worlds_check_dims(ndlife_context *context, const ndlife_world *first, const ndlife_world *second) {
    if (first->rule.dims == second->rule.dims) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT, "one world has %u dimensions, and the other %u", first->rule.dims,
                second->rule.dims);
}

ndlife_status regions_overlay(ndlife_context *context, const struct region regions[2], overlay_fn *take, void *user) {
    for (unsigned i = 0; i < 2; i++) TRY(world_check_listable(regions[i].world, regions[i].box));
    ndlife_cursor *cursors[2] = {NULL, NULL};
    ndlife_status status = NDLIFE_OK;
    for (unsigned i = 0; i < 2 && !status; i++)
        status = ndlife_world_read(regions[i].world, regions[i].box->min, regions[i].box->max, &cursors[i]);
    if (!status) status = cursors_overlay(context, regions[0].world->rule.dims, cursors, take, user);
    for (unsigned i = 0; i < 2; i++) ndlife_cursor_free(cursors[i]);
    return status;
}

struct comparison {
    ndlife_world *worlds[2];
    unsigned symmetric_axes; /* of the cells that are handed over */
    bool differs;
    uint64_t only_in[2];
};

static ndlife_status compare(struct comparison *self, overlay_fn *take) {
    ndlife_world **worlds = self->worlds;
    for (unsigned i = 0; i < 2; i++)
        if (world_is_tree(worlds[i])) TRY(world_check_listable(worlds[i], &whole_lattice));
    ndlife_cursor *cursors[2] = {NULL, NULL};
    unsigned axes[2] = {0, 0};
    ndlife_status status = NDLIFE_OK;
    for (unsigned i = 0; i < 2 && !status; i++) status = world_read_classes(worlds[i], &cursors[i], &axes[i]);
    bool are_alike = axes[0] == axes[1];
    self->symmetric_axes = are_alike ? axes[0] : 0;
    if (!status && are_alike) status = cursors_overlay(worlds[0]->context, worlds[0]->rule.dims, cursors, take, self);
    for (unsigned i = 0; i < 2; i++) ndlife_cursor_free(cursors[i]);
    if (status || are_alike) return status;
    const struct region regions[] = {{worlds[0], &whole_lattice}, {worlds[1], &whole_lattice}};
    return regions_overlay(worlds[0]->context, regions, take, self);
}

/* Ends the walk at the first difference. */
static ndlife_status find_difference(void *user, const struct overlay *overlay) {
    struct comparison *self = user;
    self->differs = overlay->masks[0] != overlay->masks[1] || overlay->decays[0] != overlay->decays[1];
    return self->differs ? NDLIFE_CANCELLED : NDLIFE_OK;
}

/* The nodes of a world's tree, and their order, depend only on its cells and how many states its rule has. */
static ndlife_status compare_trees(ndlife_world *world, ndlife_world *other, bool *are_equal) {
    struct tree first, second = {.nodes.context = world->context};
    ndlife_status status = world_get_tree(world, &whole_lattice, world->context, &first);
    if (!status) status = world_get_tree(other, &whole_lattice, world->context, &second);
    size_t bytes = (size_t)first.nodes.last * first.nodes.width * sizeof(uint64_t);
    *are_equal = !status && first.nodes.last == second.nodes.last &&
                 (!bytes || !memcmp(record_set_at(&first.nodes, 1), record_set_at(&second.nodes, 1), bytes));
    tree_free(&first);
    tree_free(&second);
    return status;
}

static ndlife_status test_equality(ndlife_world *world, ndlife_world *other, bool *are_equal) {
    if (world->rule.dims != other->rule.dims) return NDLIFE_OK;
    struct comparison comparison = {.worlds = {world, other}};
    struct big counts[2];
    for (unsigned i = 0; i < 2; i++) TRY(world_count(comparison.worlds[i], &whole_lattice, &counts[i]));
    if (memcmp(&counts[0], &counts[1], sizeof *counts) != 0) return NDLIFE_OK;
    if (world_is_tree(world) && world_is_tree(other) && rule_states(&world->rule) == rule_states(&other->rule))
        return compare_trees(world, other, are_equal);
    ndlife_status status = compare(&comparison, find_difference);
    *are_equal = !status;
    return comparison.differs ? NDLIFE_OK : status;
}

ndlife_status ndlife_world_equal(ndlife_world *world, ndlife_world *other, bool *are_equal) {
    *are_equal = false;
    operand_begin(world->context, other);
    return operand_end(world->context, other, test_equality(world, other, are_equal));
}

/* The signed permutations of coordinates that ascend from 0 or more. Past 64 bits it is not exact. */
static unsigned __int128 class_size(const int64_t *coordinates, unsigned count) {
    unsigned __int128 size = 1;
    for (unsigned i = 0, repeats = 0; i < count && size <= UINT64_MAX; i++) {
        repeats = i && coordinates[i] == coordinates[i - 1] ? repeats + 1 : 1;
        size = size * (i + 1) / repeats * (coordinates[i] ? 2 : 1);
    }
    return size;
}

static ndlife_status count_differences(void *user, const struct overlay *overlay) {
    struct comparison *self = user;
    unsigned own_axes = self->worlds[0]->rule.dims - self->symmetric_axes;
    unsigned __int128 size = class_size(overlay->position + own_axes, self->symmetric_axes);
    for (unsigned i = 0; i < 2; i++) {
        unsigned classes = (unsigned)__builtin_popcountll(overlay->masks[i] & ~overlay->masks[!i]);
        if (__builtin_add_overflow(self->only_in[i], size * classes, &self->only_in[i]))
            return FAIL(self->worlds[0]->context, NDLIFE_OUT_OF_RANGE, "the births or the deaths pass 64 bits");
    }
    return NDLIFE_OK;
}

ndlife_status ndlife_world_count_changes(ndlife_world *before, ndlife_world *after, uint64_t *births,
                                         uint64_t *deaths) {
    TRY(worlds_check_dims(before->context, before, after));
    struct comparison comparison = {.worlds = {before, after}};
    operand_begin(before->context, after);
    TRY(operand_end(before->context, after, compare(&comparison, count_differences)));
    *deaths = comparison.only_in[0];
    *births = comparison.only_in[1];
    return NDLIFE_OK;
}
