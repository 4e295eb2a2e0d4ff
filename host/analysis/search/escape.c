#include "analysis/search/escape.h"

#include <string.h>

/* Behind a wider gap, larger patterns and longer periods are worth trying. */
enum { GAPS_FOR_ANY_PERIOD = 8 };

/* A box that holds something at all times, if it moves steadily from where it is at generation 0. */
struct path {
    double min[ARENA_MAX_DIMS], max[ARENA_MAX_DIMS], velocity[ARENA_MAX_DIMS];
};

struct side {
    unsigned axis;
    int sign;
};

struct ship {
    struct path path;
    struct side side;          /* that it left by */
    size_t first_run, end_run; /* of all the ships that were removed with it */
    bool needs_any_period;
};

/* The outermost cells at one side, up to a gap. */
struct cut {
    struct side side;
    int32_t innermost, gap; /* the first layer of those cells, and the empty layers behind it */
};

void escapes_reset(struct escapes *escapes, int32_t gap) {
    escapes->gap = gap;
    escapes->is_premature = false;
    escapes->ships.count = escapes->runs.count = 0;
}

void escapes_free(ndlife_context *context, struct escapes *escapes) {
    FREE_LIST(context, escapes->ships);
    FREE_LIST(context, escapes->runs);
}

/* Whether the two may come near enough to share a neighbour, from this generation on. Bounded axes part nothing. */
static bool paths_meet(const struct rule *rule, const struct path *a, const struct path *b, double first) {
    double last = INFINITY, reach = 2.0 * rule->range;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        if (rule->grid.sides[axis]) continue;
        double speed = a->velocity[axis] - b->velocity[axis];
        double least = b->min[axis] - a->max[axis] - reach, most = b->max[axis] - a->min[axis] + reach;
        if (speed == 0 && (least > 0 || most < 0)) return false;
        if (speed == 0) continue;
        first = MAX(first, (speed > 0 ? least : most) / speed);
        last = MIN(last, (speed > 0 ? most : least) / speed);
    }
    return first <= last;
}

/* The outermost layer, times the side's sign, whose cells cannot affect the ship at this generation. */
static int32_t last_clear_layer(const struct rule *rule, const struct ship *ship, uint32_t generation) {
    unsigned axis = ship->side.axis;
    double rear =
        (ship->side.sign > 0 ? ship->path.min : ship->path.max)[axis] + ship->path.velocity[axis] * generation;
    return (int32_t)floor(rear * ship->side.sign) - 2 * (int32_t)rule->range - 1;
}

/* The cut's gap is 0 if there is none. The far side of the interior ends a gap as cells would. */
static ndlife_status find_cut(struct worker *worker, const struct extent *interior, const struct extent *cells,
                              int32_t least_gap, struct cut *cut) {
    unsigned axis = cut->side.axis;
    int32_t first = MIN(interior->min[axis], cells->min[axis]), last = MAX(interior->max[axis], cells->max[axis]);
    size_t words = (size_t)(last - first) / 64 + 2;
    TRY(RESERVE(worker->plan->context, worker->layers, words));
    uint64_t *layers = memset(worker->layers.items, 0, words * sizeof *layers);
    for (const struct run *run = worker->runs.items, *end = run + worker->runs.count; run < end; run++) {
        int32_t skipped = axis ? 0 : __builtin_ctzll(run->bits);
        uint32_t layer = (uint32_t)(run->at[axis] + skipped - first);
        uint64_t bits = axis ? 1 : run->bits >> skipped;
        layers[layer / 64] |= bits << layer % 64;
        if (!axis) layers[layer / 64 + 1] |= bits >> 1 >> ~layer % 64;
    }
    int32_t sign = cut->side.sign, gap = 0;
    cut->innermost = sign > 0 ? cells->max[axis] : cells->min[axis];
    for (int32_t layer = cut->innermost - first; layer >= 0 && layer <= last - first; layer -= sign, gap++) {
        if (!(layers[layer / 64] >> layer % 64 & 1)) continue;
        if (gap >= least_gap) break;
        cut->innermost = layer + first;
        gap = -1;
    }
    cut->gap = gap >= least_gap ? gap : 0;
    return NDLIFE_OK;
}

static uint64_t bits_beyond(const struct cut *cut, const struct run *run) {
    int32_t inwards = cut->innermost - run->at[cut->side.axis];
    if (cut->side.axis) return inwards * cut->side.sign <= 0 ? run->bits : 0;
    int32_t boundary = inwards + (cut->side.sign < 0);
    uint64_t upper = boundary <= 0 ? UINT64_MAX : boundary < 64 ? UINT64_MAX << boundary : 0;
    return run->bits & (cut->side.sign > 0 ? upper : ~upper);
}

/* Puts the cells beyond the cut, or the others, in `to`, which may be the runs. */
static void select_runs(const run_list *runs, const struct cut *cut, bool beyond, run_list *to) {
    struct run *kept = to->items;
    for (const struct run *run = runs->items, *end = run + runs->count; run < end; run++) {
        uint64_t bits = bits_beyond(cut, run) ^ (beyond ? 0 : run->bits);
        if (!bits) continue;
        *kept = *run;
        kept++->bits = bits;
    }
    to->count = (size_t)(kept - to->items);
}

static bool is_leaving(const struct rule *rule, const struct piece *piece, struct side side) {
    for (unsigned axis = 0; axis < rule->dims; axis++)
        if (rule->grid.sides[axis] && piece->shift[axis] && rule->grid.topology != TORUS) return false;
    return piece->object && piece->shift[side.axis] * side.sign > 0;
}

/* Within a period a ship strays from its steady course by no more than light could. */
static struct path path_of(const struct worker *worker, const struct separation *separation, size_t index,
                           uint32_t generation) {
    const struct rule *rule = worker->plan->settings.rule;
    const struct piece *piece = &separation->pieces[index];
    const int64_t *cells = worker->cells.items;
    struct path path = {0};
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        int64_t min = INT64_MAX, max = INT64_MIN;
        for (size_t cell = 0; cell < worker->cells.count / rule->dims; cell++) {
            if (separation->piece_of_cell[cell] != index) continue;
            min = MIN(min, cells[cell * rule->dims + axis]);
            max = MAX(max, cells[cell * rule->dims + axis]);
        }
        double period = (double)piece->object->period, velocity = piece->shift[axis] / period;
        double slack = (period - 1) * (rule->range + fabs(velocity));
        path.velocity[axis] = velocity;
        path.min[axis] = (double)min - slack - velocity * generation;
        path.max[axis] = (double)max + slack - velocity * generation;
    }
    return path;
}

static bool move_alike(const struct path *a, const struct path *b) {
    for (unsigned axis = 0; axis < ARENA_MAX_DIMS; axis++)
        if (a->velocity[axis] != b->velocity[axis]) return false;
    return true;
}

/* Records the worker's `part` if it is all spaceships that are leaving, and that will never meet. */
static ndlife_status record_ships(struct escapes *escapes, struct worker *worker, const struct cut *cut,
                                  uint32_t generation, bool *are_ships) {
    const struct batch_plan *plan = worker->plan;
    const struct rule *rule = plan->settings.rule;
    const run_list *part = &worker->part;
    *are_ships = false;
    uint64_t most_cells = (uint64_t)cut->gap * (uint64_t)cut->gap * rule->range / (uint64_t)plan->gap;
    if (runs_population(part->items, part->count) > most_cells) return NDLIFE_OK;
    bool any_period = cut->gap >= GAPS_FOR_ANY_PERIOD * plan->gap;
    struct separation separation;
    TRY(worker_separate(worker, part->items, part->count, any_period, &separation));
    size_t first = escapes->ships.count, end_run = escapes->runs.count + part->count;
    TRY(RESERVE(plan->context, escapes->ships, first + separation.count));
    TRY(RESERVE(plan->context, escapes->runs, end_run));
    struct ship *ships = escapes->ships.items;
    bool meets_earlier = false;
    for (size_t index = 0; index < separation.count; index++) {
        if (!is_leaving(rule, &separation.pieces[index], cut->side)) return NDLIFE_OK;
        struct ship *ship = &ships[first + index];
        *ship = (struct ship){path_of(worker, &separation, index, generation), cut->side, escapes->runs.count, end_run,
                              any_period};
        if (last_clear_layer(rule, ship, generation) < cut->innermost * cut->side.sign - cut->gap) return NDLIFE_OK;
        for (const struct ship *other = ships; other < ship; other++) {
            if (!paths_meet(rule, &ship->path, &other->path, generation)) continue;
            if (other < ships + first)
                meets_earlier = true;
            else if (!move_alike(&ship->path, &other->path))
                return NDLIFE_OK;
        }
    }
    memcpy(escapes->runs.items + escapes->runs.count, part->items, part->count * sizeof(struct run));
    escapes->runs.count = end_run;
    escapes->ships.count += separation.count;
    escapes->is_premature |= meets_earlier;
    *are_ships = true;
    return NDLIFE_OK;
}

static ndlife_status remove_at(struct escapes *escapes, struct worker *worker, const struct extent *interior,
                               struct side side, uint32_t generation, struct extent *cells) {
    run_list *runs = &worker->runs;
    for (bool are_ships = true; are_ships && runs->count;) {
        struct cut cut = {.side = side};
        TRY(find_cut(worker, interior, cells, escapes->gap, &cut));
        if (!cut.gap) break;
        TRY(RESERVE(worker->plan->context, worker->part, runs->count));
        select_runs(runs, &cut, true, &worker->part);
        TRY(record_ships(escapes, worker, &cut, generation, &are_ships));
        if (!are_ships) break;
        select_runs(runs, &cut, false, runs);
        *cells = runs_extent(runs->items, runs->count, worker->plan->settings.rule->dims);
    }
    return NDLIFE_OK;
}

ndlife_status escapes_remove(struct escapes *escapes, struct worker *worker, const struct extent *interior,
                             uint32_t generation, struct extent *cells) {
    for (unsigned axis = 0; axis < worker->plan->settings.rule->dims; axis++) {
        if (cells->min[axis] < interior->min[axis])
            TRY(remove_at(escapes, worker, interior, (struct side){axis, -1}, generation, cells));
        if (cells->max[axis] > interior->max[axis])
            TRY(remove_at(escapes, worker, interior, (struct side){axis, 1}, generation, cells));
    }
    return NDLIFE_OK;
}

void escapes_keep_clear(struct escapes *escapes, const struct batch_plan *plan, uint32_t generation,
                        const struct extent *cells, struct extent *interior) {
    const struct rule *rule = plan->settings.rule;
    const struct ship *ships = escapes->ships.items;
    struct path box = {0};
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        box.min[axis] = interior->min[axis];
        box.max[axis] = interior->max[axis];
    }
    for (size_t i = 0; i < escapes->ships.count; i++) {
        if (!paths_meet(rule, &ships[i].path, &box, generation)) continue;
        unsigned axis = ships[i].side.axis;
        int32_t layer = last_clear_layer(rule, &ships[i], generation);
        if (ships[i].side.sign > 0)
            interior->max[axis] = MIN(interior->max[axis], layer);
        else
            interior->min[axis] = MAX(interior->min[axis], -layer);
        escapes->is_premature |= cells->min[axis] < interior->min[axis] || cells->max[axis] > interior->max[axis];
    }
}

ndlife_status escapes_tally(const struct escapes *escapes, struct worker *worker, uint64_t seed) {
    const struct ship *ships = escapes->ships.items;
    const struct run *runs = escapes->runs.items;
    struct separation separation;
    for (size_t i = 0; i < escapes->ships.count; i += separation.count) {
        const struct ship *ship = &ships[i];
        TRY(worker_separate(worker, runs + ship->first_run, ship->end_run - ship->first_run, ship->needs_any_period,
                            &separation));
        TRY(separation_tally(&separation, seed, &worker->tally));
    }
    return NDLIFE_OK;
}
