/* The distinct orientations of a world's cells. */
#include "base/orientations.h"

#include "base/memory.h"
#include "world/operand.h"
#include "world/query.h"

/* A small pattern may be read thousands of times, which is faster from a log than from a device. */
enum { MOST_LOGGED_CELLS = 1 << 20 };

static ndlife_status list_turns(ndlife_world *world, struct strip_log *log, struct turn **turns, size_t *count) {
    struct region region = {world, &whole_lattice};
    struct strip_source source;
    struct box bounds;
    TRY(world_bounds(world, &whole_lattice, &bounds));
    TRY(region_as_source(&region, &source));
    if (source.population <= MOST_LOGGED_CELLS) {
        TRY(source.visit(source.state, strip_log_add, log));
        source = strip_log_as_source(log);
    }
    return orientations_list(world->context, &source, world->rule.dims, &bounds, turns, count);
}

ndlife_status ndlife_world_orientations(ndlife_world *world, ndlife_turn_fn *visit, void *user) {
    struct strip_log log = {.context = world->context, .dims = world->rule.dims};
    struct turn *turns = NULL;
    size_t count = 0;
    ndlife_status status = list_turns(world, &log, &turns, &count);
    strip_log_empty(&log);
    for (size_t i = 0; i < count && !status; i++) status = visit(user, turn_in_words(&turns[i], world->rule.dims).text);
    memory_free(world->context, turns);
    return status;
}
