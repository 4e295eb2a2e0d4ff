#include "world/operand.h"

#include "util/label.h"
#include "world/compact.h"
#include "world/query.h"

#include <limits.h>

void operand_begin(ndlife_context *context, const ndlife_world *world) {
    if (world->context != context) *world->context->message = '\0';
}

ndlife_status operand_end(ndlife_context *context, const ndlife_world *world, ndlife_status status) {
    if (!status || world->context == context || !*world->context->message) return status;
    return FAIL(context, status, "%s", world->context->message);
}

ndlife_status world_check_listable(ndlife_world *world, const struct box *box) {
    struct big count;
    TRY(world_count(world, box, &count));
    if (!engine_implies_cells(world->engine->type) || big_saturated(&count) / CHAR_BIT <= world->context->memory_cap)
        return NDLIFE_OK;
    return FAIL(world->context, NDLIFE_OUT_OF_MEMORY, "out of memory: that would %s into %s cells",
                world_is_compact(world) ? "unfold a folded world" : "expand a tree",
                label_of_decimal(big_in_digits(&count).text).text);
}

static ndlife_status visit_region(void *state, strips_fn *take, void *user) {
    const struct region *region = state;
    return world_visit(region->world, region->box, take, user);
}

ndlife_status region_as_source(struct region *region, struct strip_source *source) {
    struct big count;
    TRY(world_check_listable(region->world, region->box));
    TRY(world_count(region->world, region->box, &count));
    *source = (struct strip_source){visit_region, region, big_saturated(&count)};
    return NDLIFE_OK;
}
