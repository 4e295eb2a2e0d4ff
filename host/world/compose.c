/* Worlds made from others: moved, turned, cropped, combined, or under another rule. A folded world or a tree stays so
 * where the result keeps its form, and is otherwise listed. */
#include "base/overlay.h"
#include "base/tree_edit.h"
#include "world/compact.h"
#include "world/compare.h"
#include "world/edit.h"
#include "world/grid_fit.h"
#include "world/operand.h"
#include "world/query.h"
#include "world/trees.h"

static ndlife_status check_states(const ndlife_world *world, ndlife_world *pattern) {
    if (rule_states(&pattern->rule) <= rule_states(&world->rule)) return NDLIFE_OK;
    uint64_t counts[NDLIFE_MAX_STATES];
    TRY(ndlife_world_count_states(pattern, NULL, NULL, counts));
    for (unsigned state = rule_states(&pattern->rule) - 1; state; state--)
        if (counts[state - 1]) return world_check_state(world, state);
    return NDLIFE_OK;
}

/* Adds the image of the pattern's cells in the box. If they are refused, none is added. */
static ndlife_status add_image(ndlife_world *world, ndlife_world *pattern, const struct box *box,
                               struct transform transform) {
    struct box bounds;
    TRY(check_states(world, pattern));
    TRY(world_bounds(pattern, box, &bounds));
    for (unsigned axis = pattern->rule.dims; axis < world->rule.dims; axis++) bounds.min[axis] = bounds.max[axis] = 0;
    grid_shorten_move(world, &transform);
    TRY(grid_check_image(world, &transform, bounds));
    struct region region = {pattern, box};
    struct strip_source source;
    TRY(region_as_source(&region, &source));
    return strips_transform(world->context, &source, &transform, world_add_strips, world);
}

static ndlife_status add_unmoved(ndlife_world *world, ndlife_world *pattern, const struct box *box) {
    return add_image(world, pattern, box, (struct transform){.dims = world->rule.dims, .turn = no_turn()});
}

static bool stays_tree(const ndlife_world *world, const ndlife_world *pattern) {
    return world_is_tree(pattern) && world_tree_engine(world) &&
           rule_states(&pattern->rule) <= rule_states(&world->rule);
}

/* Fills a new world with the image of a tree's cells in the box. The transform may be null. */
static ndlife_status fill_from_tree(ndlife_world *world, ndlife_world *pattern, const struct box *box,
                                    const struct transform *transform) {
    struct tree tree;
    ndlife_status status = world_get_tree(pattern, box, world->context, &tree);
    if (!status && transform) status = tree_transform(&tree, transform);
    if (!status) status = world_set_tree(world, &tree);
    tree_free(&tree);
    return status;
}

/* Fills a new world of the same dimension. */
static ndlife_status fill(ndlife_world *world, ndlife_world *pattern) {
    if (stays_tree(world, pattern)) return fill_from_tree(world, pattern, &whole_lattice, NULL);
    struct compact_form form;
    TRY(world_compact_form(pattern, &whole_lattice, &form));
    return form.symmetric_axes && world_may_stay_compact(world, &form) ? world_copy_compact(pattern, &form, world)
                                                                       : add_unmoved(world, pattern, &whole_lattice);
}

static ndlife_status fill_transformed(ndlife_world *world, ndlife_world *pattern, const ndlife_transform *given) {
    struct transform transform;
    struct compact_form form;
    TRY(transform_parse(world->context, given, world->rule.dims, &transform));
    if (stays_tree(world, pattern)) return fill_from_tree(world, pattern, &whole_lattice, &transform);
    TRY(world_compact_form(pattern, &whole_lattice, &form));
    return transform_stays_within(&transform, form.symmetric_axes)
               ? fill(world, pattern)
               : add_image(world, pattern, &whole_lattice, transform);
}

static ndlife_status fill_cropped(ndlife_world *world, ndlife_world *pattern, const struct box *box) {
    if (stays_tree(world, pattern)) return fill_from_tree(world, pattern, box, NULL);
    struct compact_form form;
    struct box bounds;
    TRY(world_compact_form(pattern, &whole_lattice, &form));
    TRY(world_bounds(pattern, &whole_lattice, &bounds));
    bool keeps_form = form.symmetric_axes && world_may_stay_compact(world, &form);
    for (unsigned axis = form.dims - form.symmetric_axes; axis < form.dims; axis++)
        keeps_form &= box->min[axis] <= bounds.min[axis] && box->max[axis] >= bounds.max[axis];
    if (!keeps_form) return add_unmoved(world, pattern, box);
    TRY(world_copy_compact(pattern, &form, world));
    return world_clear_outside(world, box);
}

/* The other world goes first if it is folded or a tree, since it may then stay so. */
static ndlife_status fill_with_union(ndlife_world *world, ndlife_world *first, ndlife_world *second) {
    struct compact_form form;
    TRY(world_compact_form(second, &whole_lattice, &form));
    bool swaps = form.symmetric_axes || (world_is_tree(second) && !world_is_tree(first));
    TRY(fill(world, swaps ? second : first));
    return add_unmoved(world, swaps ? first : second, &whole_lattice);
}

struct selection {
    uint64_t flip; /* all ones to keep the first world's cells that the second lacks, and 0 for those that it has */
    struct strip_writer writer;
};

static ndlife_status select_cells(void *user, const struct overlay *overlay) {
    struct selection *selection = user;
    uint64_t mask = overlay->masks[0] & (overlay->masks[1] ^ selection->flip);
    if (mask) TRY(strip_writer_set_decay(&selection->writer, overlay->decays[0]));
    return strip_writer_put(&selection->writer, overlay->position, mask);
}

static ndlife_status fill_with_selection(ndlife_world *world, ndlife_world *first, ndlife_world *second,
                                         bool is_shared) {
    struct box shared, other;
    TRY(world_bounds(first, &whole_lattice, &shared));
    TRY(world_bounds(second, &whole_lattice, &other));
    if (!box_narrow(&shared, world->rule.dims, &other)) return is_shared ? NDLIFE_OK : fill(world, first);
    struct selection selection = {.flip = is_shared ? 0 : UINT64_MAX};
    strip_writer_init(&selection.writer, world->rule.dims, world_add_strips, world);
    const struct region regions[] = {{first, is_shared ? &shared : &whole_lattice}, {second, &shared}};
    TRY(regions_overlay(world->context, regions, select_cells, &selection));
    return strip_writer_flush(&selection.writer);
}

static ndlife_status fill_combined(ndlife_world *world, ndlife_world *first, ndlife_operation operation,
                                   ndlife_world *second) {
    TRY(worlds_check_dims(world->context, first, second));
    switch (operation) {
    case NDLIFE_UNION: return fill_with_union(world, first, second);
    case NDLIFE_INTERSECTION: return fill_with_selection(world, first, second, true);
    case NDLIFE_DIFFERENCE: return fill_with_selection(world, first, second, false);
    }
    return FAIL(world->context, NDLIFE_BAD_INPUT, "%d is not an ndlife_operation", (int)operation);
}

/* Makes the empty result. */
static ndlife_status begin(ndlife_context *context, const ndlife_world *world, const char *rule,
                           ndlife_world **result) {
    operand_begin(context, world);
    TRY(ndlife_world_new(context, world->rule.dims, rule, result));
    (*result)->generation = world->generation;
    return NDLIFE_OK;
}

/* Takes the status of filling it. */
static ndlife_status finish(const ndlife_world *world, ndlife_world **result, ndlife_status status) {
    if (!operand_end((*result)->context, world, status)) return NDLIFE_OK;
    ndlife_world_free(*result);
    *result = NULL;
    return status;
}

ndlife_status ndlife_world_transform(ndlife_context *context, ndlife_world *world, const ndlife_transform *transform,
                                     ndlife_world **result) {
    TRY(begin(context, world, world->notation, result));
    return finish(world, result, fill_transformed(*result, world, transform));
}

ndlife_status ndlife_world_crop(ndlife_context *context, ndlife_world *world, const int64_t *min, const int64_t *max,
                                ndlife_world **result) {
    struct box box = box_between(world->rule.dims, min, max);
    TRY(begin(context, world, world->notation, result));
    return finish(world, result, fill_cropped(*result, world, &box));
}

ndlife_status ndlife_world_combine(ndlife_context *context, ndlife_world *world, ndlife_operation operation,
                                   ndlife_world *other, ndlife_world **result) {
    TRY(begin(context, world, world->notation, result));
    operand_begin(context, other);
    return finish(world, result, operand_end(context, other, fill_combined(*result, world, operation, other)));
}

ndlife_status ndlife_world_with_rule(ndlife_context *context, ndlife_world *world, const char *rule,
                                     ndlife_world **result) {
    TRY(begin(context, world, rule, result));
    return finish(world, result, fill(*result, world));
}

static ndlife_status place(ndlife_world *world, ndlife_world *pattern, const ndlife_transform *given) {
    if (pattern->rule.dims > world->rule.dims)
        return FAIL(world->context, NDLIFE_BAD_INPUT, "the pattern has %u dimensions, but the world has %u",
                    pattern->rule.dims, world->rule.dims);
    struct transform transform;
    TRY(transform_parse(world->context, given, world->rule.dims, &transform));
    return add_image(world, pattern, &whole_lattice, transform);
}

ndlife_status ndlife_world_place(ndlife_world *world, ndlife_world *pattern, const ndlife_transform *transform) {
    TRY(world_check_no_cursor(world));
    ndlife_world *copy = NULL;
    if (pattern == world) TRY(ndlife_world_copy(world, &copy));
    operand_begin(world->context, pattern);
    ndlife_status status = place(world, copy ? copy : pattern, transform);
    ndlife_world_free(copy);
    return operand_end(world->context, pattern, status);
}
