#include "rule/rule.h"

#include "base/watch.h"

const char *rule_feature_refusal(const struct rule *rule, unsigned supported) {
    if (rule->dying_states && !(supported & RULE_DYING_STATES)) return "it runs only rules with two states";
    if (rule->has_table && !(supported & RULE_TABLE)) return "it runs no isotropic or MAP rules";
    if (rule_is_bounded(rule) && !(supported & RULE_PLAIN_GRID)) return "it runs no bounded grids";
    if (!grid_is_plain(&rule->grid) && !(supported & RULE_SKEWED_GRID)) return "it runs no shifted or twisted grids";
    return NULL;
}

bool count_set_holds(const struct count_set *set, uint64_t count) {
    size_t low = 0, high = set->length;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->intervals[middle].high < count)
            low = middle + 1;
        else
            high = middle;
    }
    return low < set->length && set->intervals[low].low <= count;
}

static uint64_t largest(const struct count_set *set) {
    return set->length ? set->intervals[set->length - 1].high : 0;
}

uint64_t rule_largest_count(const struct rule *rule) {
    return MAX(largest(&rule->birth), largest(&rule->survival));
}

/* The cells of a ball whose squared distance from the centre is at most `squared_radius`. Stops early above the limit.
 */
static uint64_t ball_cells(unsigned axes, int64_t squared_radius) {
    if (axes == 1) return 2 * (uint64_t)sqrt((double)squared_radius) + 1;
    uint64_t cells = ball_cells(axes - 1, squared_radius);
    for (int64_t distance = 1; distance * distance <= squared_radius && cells - 1 <= RULE_MAX_NEIGHBOURS; distance++)
        cells += 2 * ball_cells(axes - 1, squared_radius - distance * distance);
    return cells;
}

static uint64_t disc_neighbours(const struct rule *rule) {
    uint64_t neighbours = ball_cells(rule->dims, rule_full_radius(rule)) - 1;
    return neighbours <= RULE_MAX_NEIGHBOURS ? neighbours : UINT64_MAX;
}

static uint64_t box_or_diamond_neighbours(const struct rule *rule) {
    // Counts the cells that differ from the centre on exactly `moved` axes. Doubling picks the signs; the distances are
    // free in a box, and in a diamond they sum to at most the range, which they can in C(range, moved) ways.
    uint64_t total = 0;
    unsigned __int128 cells = 1;
    for (uint64_t moved = 1; moved <= rule->dims; moved++) {
        cells = cells * 2 * (rule->dims - moved + 1) / moved;
        cells = rule->neighbourhood == MOORE ? cells * rule->range : cells * (rule->range - moved + 1) / moved;
        if (cells > UINT64_MAX - total) return UINT64_MAX;
        total += (uint64_t)cells;
    }
    return total;
}

uint64_t rule_neighbours(const struct rule *rule) {
    switch (rule->neighbourhood) {
    case DISC: return disc_neighbours(rule);
    case HEXAGONAL: return 6;
    case CORNERS: return 8;
    case EDGES:
    case HEXAHEDRAL: return 12;
    default: return box_or_diamond_neighbours(rule);
    }
}

uint64_t rule_rows(const struct rule *rule) {
    struct rule section = *rule;
    return --section.dims ? rule_neighbours(&section) + 1 : 1;
}

/* The neighbourhoods that exist in only one dimension are subsets of the box of range 1. */
static bool is_kept(const struct rule *rule, const int64_t *offset) {
    int64_t moved = 0, sum = 0;
    for (unsigned axis = 0; axis < rule->dims; axis++) {
        moved += offset[axis] != 0;
        sum += offset[axis];
    }
    switch (rule->neighbourhood) {
    case HEXAGONAL: return moved < 2 || sum != 0;
    case CORNERS: return moved == 0 || moved == 3;
    case EDGES: return moved == 0 || moved == 2;
    case HEXAHEDRAL: return moved < 2 || (moved == 2 && sum == 0);
    default: return true;
    }
}

struct walk {
    const struct rule *rule;
    offset_fn *visit;
    void *user;
    struct watch watch;
    int64_t offset[NDLIFE_MAX_DIMS];
};

/* Visits every way to complete the offset on its first `axes` axes. */
static ndlife_status walk_on(struct walk *walk, unsigned axes, int64_t radius) {
    if (!axes) {
        TRY(watch_tick(&walk->watch, 1));
        return is_kept(walk->rule, walk->offset) ? walk->visit(walk->user, walk->offset) : NDLIFE_OK;
    }
    for (int64_t longest = rule_longest_step(walk->rule, radius), step = -longest; step <= longest; step++) {
        walk->offset[axes - 1] = step;
        TRY(walk_on(walk, axes - 1, rule_radius_after(walk->rule, radius, step)));
    }
    return NDLIFE_OK;
}

ndlife_status rule_visit_offsets(ndlife_context *context, const struct rule *rule, offset_fn *visit, void *user) {
    struct walk walk = {.rule = rule, .visit = visit, .user = user, .watch = {.context = context}};
    return walk_on(&walk, rule->dims, rule_full_radius(rule));
}
