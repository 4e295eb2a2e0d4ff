#include "analysis/results/seed_set.h"

#include "base/memory.h"

#include <string.h>

/* The index of the first range that does not end before the seed. */
static size_t find(const struct seed_set *set, uint64_t seed) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->ranges[middle].last < seed)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ndlife_status seed_set_reserve(ndlife_context *context, struct seed_set *set, size_t more) {
    if (set->count + more <= set->capacity) return NDLIFE_OK;
    size_t capacity = 2 * (set->count + more);
    struct seed_range *ranges = memory_resize(context, set->ranges, capacity, sizeof *ranges);
    if (!ranges) return NDLIFE_OUT_OF_MEMORY;
    set->ranges = ranges;
    set->capacity = capacity;
    return NDLIFE_OK;
}

void seed_set_add(struct seed_set *set, struct seed_range range) {
    size_t from = find(set, range.first), to = from; /* the ranges that it joins */
    if (from && set->ranges[from - 1].last + 1 == range.first) range.first = set->ranges[--from].first;
    if (to < set->count && set->ranges[to].first - 1 == range.last) range.last = set->ranges[to++].last;
    memmove(set->ranges + from + 1, set->ranges + to, (set->count - to) * sizeof range);
    set->ranges[from] = range;
    set->count = set->count + 1 - (to - from);
}

bool seed_set_overlap(const struct seed_set *set, struct seed_range range, struct seed_range *part) {
    size_t at = find(set, range.first);
    if (at == set->count || set->ranges[at].first > range.last) return false;
    *part = (struct seed_range){MAX(range.first, set->ranges[at].first), MIN(range.last, set->ranges[at].last)};
    return true;
}

bool seed_set_gap(const struct seed_set *set, struct seed_range range, struct seed_range *part) {
    struct seed_range held;
    while (seed_set_overlap(set, range, &held)) {
        if (held.first > range.first)
            range.last = held.first - 1;
        else if (held.last == range.last)
            return false;
        else
            range.first = held.last + 1;
    }
    *part = range;
    return true;
}

bool seed_set_includes(const struct seed_set *set, const struct seed_set *other) {
    struct seed_range gap;
    for (size_t i = 0; i < other->count; i++)
        if (seed_set_gap(set, other->ranges[i], &gap)) return false;
    return true;
}
