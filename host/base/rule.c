#include "base/rule.h"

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

uint64_t rule_neighbours(const struct rule *rule) {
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
