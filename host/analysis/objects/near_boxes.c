/* Each box is stretched upwards by the distance, so that near ones overlap. */
#include "analysis/objects/near_boxes.h"

#include "base/strips.h"

#include <string.h>

enum { FEW_BOXES = 24 };

void box_list_free(struct box_list *list, ndlife_context *context) {
    memory_free(context, list->numbers.items);
    memory_free(context, list->stack.items);
}

static int64_t add_saturating(int64_t a, int64_t b) {
    int64_t sum;
    return !__builtin_add_overflow(a, b, &sum) ? sum : b < 0 ? INT64_MIN : INT64_MAX;
}

static size_t box_length(const struct space *space) {
    return 1 + 2 * (size_t)space->dims;
}

ndlife_status add_box(struct box_list *list, const struct space *space, uint32_t id, bool is_active,
                      const int64_t *corner, const int32_t *low, const int32_t *high, int64_t distance) {
    size_t length = box_length(space), first = list->numbers.count;
    TRY(RESIZE(space->context, list->numbers, first + length));
    int64_t *box = list->numbers.items + first;
    box[0] = (int64_t)id * 2 + is_active;
    for (unsigned axis = 0; axis < space->dims; axis++) {
        box[1 + 2 * axis] = add_saturating(corner[axis], low[axis]);
        box[2 + 2 * axis] = add_saturating(corner[axis], high[axis] + distance);
    }
    // On a torus it starts within the first lap, and has a copy one lap back if it ends in the next.
    for (unsigned axis = 0; axis < space->dims && space->rule->grid.topology == TORUS; axis++) {
        int64_t side = space->rule->grid.sides[axis];
        for (size_t at = first, end = list->numbers.count; side && at < end; at += length) {
            int64_t *range = list->numbers.items + at + 1 + 2 * axis, span = range[1] - range[0];
            range[0] = (range[0] % side + side) % side;
            range[1] = range[0] + span;
            if (range[1] < side) continue;
            size_t copy = list->numbers.count;
            TRY(RESIZE(space->context, list->numbers, copy + length));
            box = memcpy(list->numbers.items + copy, list->numbers.items + at, length * sizeof *box);
            box[1 + 2 * axis] -= side;
            box[2 + 2 * axis] -= side;
        }
    }
    return NDLIFE_OK;
}

struct pairing {
    struct box_list *list;
    const struct space *space;
    uint32_t *parents;
};

static const int64_t *box_at(const struct pairing *pairing, size_t place) {
    return pairing->list->numbers.items + pairing->list->stack.items[place] * box_length(pairing->space);
}

static inline bool overlap(unsigned dims, const int64_t *a, const int64_t *b) {
    bool overlaps = true;
    for (unsigned at = 1; at < 2 * dims; at += 2) overlaps &= (a[at] <= b[at + 1]) & (b[at] <= a[at + 1]);
    return overlaps;
}

ALWAYS_INLINE ndlife_status try_pairs(unsigned dims, const struct pairing *pairing, size_t first, size_t end) {
    const int64_t *boxes = pairing->list->numbers.items;
    uint32_t *stack = pairing->list->stack.items;
    size_t length = 1 + 2 * (size_t)dims, active_end = first;
    for (size_t i = first; i < end; i++) {
        uint32_t box = stack[i];
        stack[i] = stack[active_end];
        stack[active_end] = box;
        active_end += boxes[box * length] & 1;
    }
    for (size_t i = first; i < active_end; i++) {
        const int64_t *a = boxes + stack[i] * length;
        TRY(watch_tick(pairing->space->watch, end - i));
        for (size_t j = i + 1; j < end; j++) {
            const int64_t *b = boxes + stack[j] * length;
            if (overlap(dims, a, b)) sets_join(pairing->parents, (uint32_t)(a[0] / 2), (uint32_t)(b[0] / 2));
        }
    }
    return NDLIFE_OK;
}

static ndlife_status try_all_pairs(const struct pairing *pairing, size_t first, size_t end) {
    return BY_DIMS(try_pairs, pairing->space->dims, pairing, first, end);
}

/* Where the boxes of one part of space start, or further. */
struct region {
    int64_t low[OBJECT_MAX_DIMS], high[OBJECT_MAX_DIMS];
};

static struct region region_of(const struct pairing *pairing, size_t first, size_t end) {
    struct region region = {0};
    for (size_t place = first; place < end; place++) {
        const int64_t *box = box_at(pairing, place);
        for (unsigned axis = 0; axis < pairing->space->dims; axis++) {
            int64_t start = box[1 + 2 * axis];
            region.low[axis] = place == first ? start : MIN(region.low[axis], start);
            region.high[axis] = place == first ? start : MAX(region.high[axis], start);
        }
    }
    return region;
}

static uint64_t span_of(const struct region *region, unsigned axis) {
    return (uint64_t)region->high[axis] - (uint64_t)region->low[axis];
}

/* Pairs the boxes from `first` to the top of the stack, by halving their region. A box on the cut goes both ways. */
static ndlife_status find_pairs(const struct pairing *pairing, size_t first, struct region region) {
    index_list *stack = &pairing->list->stack;
    size_t end = stack->count, count = end - first, lower = first, upper = end, crossing = 0;
    unsigned axis = 0;
    for (unsigned other = 1; other < pairing->space->dims; other++)
        if (span_of(&region, other) >= span_of(&region, axis)) axis = other;
    if (count <= FEW_BOXES || !span_of(&region, axis)) return try_all_pairs(pairing, first, end);
    TRY(watch_tick(pairing->space->watch, count));
    TRY(RESERVE(pairing->space->context, *stack, end + count));
    int64_t cut = region.low[axis] + (int64_t)(span_of(&region, axis) / 2), tags = 0;
    for (size_t place = first; place < end; place++) {
        const int64_t *box = box_at(pairing, place), *range = box + 1 + 2 * axis;
        stack->items[lower] = stack->items[upper] = stack->items[place];
        lower += range[0] <= cut;
        upper += range[1] > cut;
        crossing += (range[0] <= cut) & (range[1] > cut);
        tags |= box[0];
    }
    if (!(tags & 1)) return NDLIFE_OK;
    // Where most boxes cross the cut, more cuts would only multiply them.
    if (2 * crossing > count) {
        TRY(try_all_pairs(pairing, end, upper));
        return try_all_pairs(pairing, first, lower);
    }
    struct region above = lower == first ? region_of(pairing, end, upper) : region;
    above.low[axis] = MAX(above.low[axis], cut + 1);
    stack->count = upper;
    TRY(find_pairs(pairing, end, above));
    if (upper == end) region = region_of(pairing, first, lower);
    region.high[axis] = MIN(region.high[axis], cut);
    stack->count = lower;
    return find_pairs(pairing, first, region);
}

ndlife_status join_near_boxes(struct box_list *list, const struct space *space, uint32_t *parents) {
    size_t count = list->numbers.count / box_length(space);
    list->numbers.count = 0;
    TRY(sets_reset(space->context, &list->stack, count));
    struct pairing pairing = {list, space, parents};
    return count <= FEW_BOXES ? try_all_pairs(&pairing, 0, count)
                              : find_pairs(&pairing, 0, region_of(&pairing, 0, count));
}
