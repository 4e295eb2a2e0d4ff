/* The phase's box, with a margin of one, is a single string of bits, so a neighbour on any axis is a shift away. The
 * sum is taken an axis at a time, in bit planes. */
#include "analysis/objects/bitmap_step.h"

#include "analysis/objects/sites.h"
#include "base/strips.h"

#include <string.h>

/* The planes of a sum over so many axes: the bits of 3^axes. */
static const unsigned planes_after[OBJECT_MAX_DIMS + 1] = {1, 2, 4, 5, 7, 8, 10};

bool bitmap_step_suits(const struct space *space, const struct phase *phase) {
    const struct rule *rule = space->rule;
    if (rule->neighbourhood != MOORE || rule->range != 1 || rule->has_table || phase_meets_edge(space, phase))
        return false;
    double bits = 1, additions = (double)phase->cells.count;
    for (unsigned axis = 0; axis < space->dims; axis++) {
        bits *= phase->size[axis] + 2;
        additions *= 3;
    }
    return bits < UINT32_MAX && bits / 64 * space->dims <= additions;
}

/* Each plane is `words` long, and `pitch` from the next. The words between them are zero. */
struct bitmap {
    size_t words, pitch;
    uint32_t sides[OBJECT_MAX_DIMS], strides[OBJECT_MAX_DIMS + 1];
};

ALWAYS_INLINE void add_along(const struct bitmap *bitmap, const uint64_t *restrict in, uint64_t *restrict out,
                             unsigned axis) {
    ptrdiff_t far = bitmap->strides[axis] / 64;
    unsigned near = bitmap->strides[axis] % 64, planes = planes_after[axis];
    for (size_t word = 0; word < bitmap->words; word++) {
        uint64_t saved = 0, carry = 0;
#pragma GCC unroll 8
        for (unsigned plane = 0; plane < planes; plane++) {
            const uint64_t *at = in + plane * bitmap->pitch + word;
            uint64_t after = at[far] >> near | at[far + 1] << 1 << (63 - near);
            uint64_t before = at[-far] << near | at[-far - 1] >> 1 >> (63 - near);
            uint64_t sum = before ^ after ^ *at;
            out[plane * bitmap->pitch + word] = sum ^ saved ^ carry;
            carry = (sum & saved) | (carry & (sum ^ saved));
            saved = (before & after) | (*at & (before ^ after));
        }
        out[planes * bitmap->pitch + word] = saved ^ carry;
        if (planes + 1 < planes_after[axis + 1]) out[(planes + 1) * bitmap->pitch + word] = saved & carry;
    }
}

ALWAYS_INLINE uint64_t at_least(const uint64_t *sum, size_t pitch, unsigned planes, uint64_t count) {
    uint64_t result = count >> planes ? 0 : UINT64_MAX;
    for (unsigned plane = 0; plane < planes && !(count >> planes); plane++)
        result = count >> plane & 1 ? result & sum[plane * pitch] : result | sum[plane * pitch];
    return result;
}

ALWAYS_INLINE uint64_t in_set(const uint64_t *sum, size_t pitch, unsigned planes, const struct count_set *set,
                              uint64_t own) {
    uint64_t result = 0;
    for (size_t i = 0; i < set->length; i++)
        result |= at_least(sum, pitch, planes, set->intervals[i].low + own) &
                  ~at_least(sum, pitch, planes, set->intervals[i].high + own + 1);
    return result;
}

ALWAYS_INLINE void draw(unsigned dims, const struct space *space, const struct phase *phase,
                        const struct bitmap *bitmap, uint64_t *live, uint64_t *occupied) {
    for (size_t i = 0; i < phase->cells.count; i++) {
        uint64_t cell = phase->cells.items[i];
        uint32_t bit = 0;
        for (unsigned axis = 0; axis < dims; axis++)
            bit += (uint32_t)(cell_coordinate(space, cell, axis) + 1) * bitmap->strides[axis];
        occupied[bit / 64] |= UINT64_C(1) << bit % 64;
        live[bit / 64] |= (uint64_t)((cell & STATE_MASK) == 1) << bit % 64;
    }
}

ALWAYS_INLINE uint64_t position_of(unsigned dims, const struct space *space, const struct bitmap *bitmap,
                                   uint32_t bit) {
    uint64_t position = 0;
    for (unsigned axis = 0; axis + 1 < dims; bit /= bitmap->sides[axis++])
        position += cell_step(space, axis, bit % bitmap->sides[axis]);
    return position + cell_step(space, dims - 1, bit);
}

ALWAYS_INLINE ndlife_status step(unsigned dims, struct space *space, const struct phase *phase, word_list *scratch,
                                 struct phase *next) {
    struct bitmap bitmap = {.strides = {1}};
    for (unsigned axis = 0; axis < dims; axis++) {
        bitmap.sides[axis] = (uint32_t)phase->size[axis] + 2;
        bitmap.strides[axis + 1] = bitmap.strides[axis] * bitmap.sides[axis];
    }
    size_t gap = bitmap.strides[dims - 1] / 64 + 1;
    bitmap.words = DIVIDE_UP((size_t)bitmap.strides[dims], 64);
    size_t pitch = bitmap.pitch = bitmap.words + gap;
    unsigned planes = planes_after[dims];
    TRY(watch_tick(space->watch, bitmap.words + phase->cells.count));
    TRY(RESIZE(space->context, *scratch, gap + (2 + 2 * planes) * pitch));
    memset(scratch->items, 0, scratch->count * sizeof(uint64_t));
    uint64_t *live = scratch->items + gap, *occupied = live + pitch, *sum = live;
    draw(dims, space, phase, &bitmap, live, occupied);
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < dims; axis++) {
        uint64_t *out = live + (2 + axis % 2 * planes) * pitch;
        add_along(&bitmap, sum, out, axis);
        sum = out;
    }

    const struct rule *rule = space->rule;
    const uint64_t *old = phase->cells.items;
    next->cells.count = 0;
    for (size_t word = 0; word < bitmap.words; word++) {
        uint64_t lives = in_set(sum + word, pitch, planes, &rule->birth, 0) & ~occupied[word];
        if (live[word]) lives |= in_set(sum + word, pitch, planes, &rule->survival, 1) & live[word];
        uint64_t ageing = rule->dying_states ? occupied[word] : 0;
        TRY(RESERVE(space->context, next->cells, next->cells.count + 64));
        for (uint64_t left = lives | ageing; left; left &= left - 1) {
            unsigned bit = (unsigned)__builtin_ctzll(left);
            unsigned state = state_after(rule, ageing >> bit & 1 ? *old++ & STATE_MASK : 0, lives >> bit & 1);
            if (state)
                next->cells.items[next->cells.count++] =
                    position_of(dims, space, &bitmap, (uint32_t)(word * 64 + bit)) + state;
        }
    }
    return NDLIFE_OK;
}

ndlife_status bitmap_step(struct space *space, const struct phase *phase, word_list *scratch, struct phase *next) {
    TRY(BY_DIMS(step, space->dims, space, phase, scratch, next));
    next->frame = frame_widened(space, &phase->frame);
    return phase_normalise(space, next);
}
