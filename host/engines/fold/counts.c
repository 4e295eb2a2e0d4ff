#include "engines/fold/counts.h"

#define WORD_HAS_4_LANES
#include "common/adders.h"

_Static_assert((int)LANES == (int)PLANE_WORDS, "a plane is one word");

typedef unaligned_word plane;
typedef unsigned __int128 amount;

enum { LIFE_CEILING = 5, LIFE_PLANES = 3, OWN_PLANES = 2 * MOST_OWN_AXES + 1 };

static const uint64_t nothing[MOST_PLANES * PLANE_WORDS];

struct counting counting_of(const struct rule *rule, unsigned own_axes, enum simd_level simd) {
    amount births = rule->birth.length ? rule->birth.intervals[rule->birth.length - 1].high : 0;
    amount survivals = rule->survival.length ? (amount)rule->survival.intervals[rule->survival.length - 1].high + 1 : 0;
    struct counting counting = {
        .rule = rule, .simd = simd, .own_axes = own_axes, .ceiling = MAX(births, survivals) + 1};
    while (counting.ceiling >> counting.planes) counting.planes++;
    return counting;
}

/* The sum has two planes more than the terms. */
INLINE void add_counts(const plane *a, const plane *b, const plane *c, unsigned planes, plane *sum) {
    struct adder adder = {splat(0), splat(0)};
    for (unsigned i = 0; i < planes; i++) sum[i] = add_plane(&adder, i, a[i], b[i], c[i]);
    sum[planes] = adder.carry ^ adder.ripple;
    sum[planes + 1] = adder.carry & adder.ripple;
}

INLINE void find_at_least(const plane *count, unsigned planes, amount least, plane *found) {
    plane is_enough = ~(plane){0};
    for (unsigned i = 0; i < planes; i++, least >>= 1)
        is_enough = least & 1 ? count[i] & is_enough : count[i] | is_enough;
    *found = least ? (plane){0} : is_enough;
}

INLINE bool is_empty(const plane *bits) {
    return !((*bits)[0] | (*bits)[1] | (*bits)[2] | (*bits)[3]);
}

INLINE enum saturation clamp(const plane *count, unsigned count_planes, amount ceiling, unsigned planes,
                             plane *clamped) {
    plane saturated, unsaturated = {0};
    find_at_least(count, count_planes, ceiling, &saturated);
    for (unsigned i = 0; i < planes; i++, ceiling >>= 1) {
        plane bits = {0};
        if (i < count_planes) bits = count[i] & ~saturated;
        unsaturated |= bits;
        clamped[i] = bits | (saturated & (0 - (uint64_t)(ceiling & 1)));
    }
    return !is_empty(&unsaturated) ? UNSATURATED : !is_empty(&saturated) ? SATURATED : ALL_ZERO;
}

/* Adds to each count those before and after it on the axis, which at the faces lie in the patches beside it. */
INLINE void sum_along(unsigned own_axes, unsigned axis, const plane *lower, const plane *middle, const plane *upper,
                      unsigned planes, plane *sum) {
    unsigned stride = 1U << patch_low_bit(own_axes, axis), span = 1U << patch_low_bit(own_axes, axis + 1);
    plane before[OWN_PLANES], after[OWN_PLANES];
    for (unsigned i = 0; i < planes; i++) {
        if (span < PATCH_CELLS) {
            uint64_t first = (UINT64_MAX >> (64 - stride)) * (UINT64_MAX / (UINT64_MAX >> (64 - span)));
            uint64_t last = first << (span - stride);
            before[i] = (middle[i] << stride & ~first) | (lower[i] >> (span - stride) & first);
            after[i] = (middle[i] >> stride & ~last) | (upper[i] << (span - stride) & last);
            continue;
        }
        before[i] = (plane){lower[i][3], middle[i][0], middle[i][1], middle[i][2]};
        after[i] = (plane){middle[i][1], middle[i][2], middle[i][3], upper[i][0]};
        if (stride >= 64) continue;
        before[i] = middle[i] << stride | before[i] >> (64 - stride);
        after[i] = middle[i] >> stride | after[i] << (64 - stride);
    }
    add_counts(before, middle, after, planes, sum);
}

INLINE const plane *planes_of(const uint64_t *words) {
    return (const plane *)(words ? words : nothing);
}

INLINE enum saturation count_in(unsigned own_axes, const struct counting *counting, const uint64_t *const *around,
                                const plane *mask, plane *count) {
    plane rows[9][OWN_PLANES], layers[3][OWN_PLANES], block[OWN_PLANES];
    for (unsigned i = 0; i < patches_around(own_axes) / 3; i++, around += 3)
        sum_along(own_axes, 0, planes_of(around[0]), planes_of(around[1]), planes_of(around[2]), 1, rows[i]);
    for (unsigned i = 0; i < patches_around(own_axes) / 9; i++)
        sum_along(own_axes, 1, rows[3 * i], rows[3 * i + 1], rows[3 * i + 2], 2, layers[i]);
    if (own_axes == 3) sum_along(own_axes, 2, layers[0], layers[1], layers[2], 4, block);
    plane *sum = own_axes == 1 ? *rows : own_axes == 2 ? *layers : block;
    unsigned planes = own_axes == 1 ? 2 : own_axes == 2 ? 4 : 5; // for up to 3, 9 and 27
    for (unsigned i = 0; i < planes; i++) sum[i] &= *mask;
    return counting->ceiling == LIFE_CEILING ? clamp(sum, planes, LIFE_CEILING, LIFE_PLANES, count)
                                             : clamp(sum, planes, counting->ceiling, counting->planes, count);
}

INLINE enum saturation count_in_any(const struct counting *counting, const uint64_t *const *around, const plane *mask,
                                    plane *count) {
    switch (counting->own_axes) {
    case 1: return count_in(1, counting, around, mask, count);
    case 2: return count_in(2, counting, around, mask, count);
    default: return count_in(3, counting, around, mask, count);
    }
}

SIMD_FUNCTIONS(enum saturation, count_around_by_simd,
               (const struct counting *counting, const uint64_t *const *around, const plane *mask, plane *count),
               return count_in_any(counting, around, mask, count));

enum saturation count_around(const struct counting *counting, const uint64_t *const *around, const uint64_t *mask,
                             uint64_t *count) {
    return count_around_by_simd[counting->simd](counting, around, (const plane *)mask, (plane *)count);
}

INLINE enum saturation sum_up_to(amount ceiling, unsigned planes, const uint64_t *const terms[3], plane *sum) {
    plane whole[MOST_PLANES + 2];
    add_counts(planes_of(terms[0]), planes_of(terms[1]), planes_of(terms[2]), planes, whole);
    return clamp(whole, planes + 2, ceiling, planes, sum);
}

/* With Life's ceiling as a constant, the loops unroll. */
INLINE enum saturation sum_of(const struct counting *counting, const uint64_t *const terms[3], plane *sum) {
    return counting->ceiling == LIFE_CEILING ? sum_up_to(LIFE_CEILING, LIFE_PLANES, terms, sum)
                                             : sum_up_to(counting->ceiling, counting->planes, terms, sum);
}

SIMD_FUNCTIONS(enum saturation, sum_by_simd,
               (const struct counting *counting, const uint64_t *const terms[3], plane *sum),
               return sum_of(counting, terms, sum));

enum saturation count_sum(const struct counting *counting, const uint64_t *const terms[3], uint64_t *sum) {
    return sum_by_simd[counting->simd](counting, terms, (plane *)sum);
}

INLINE void find_among(const plane *count, unsigned planes, const struct count_set *set, amount self, plane *found) {
    *found = (plane){0};
    for (size_t i = 0; i < set->length; i++) {
        plane from, past;
        find_at_least(count, planes, set->intervals[i].low + self, &from);
        find_at_least(count, planes, set->intervals[i].high + self + 1, &past);
        *found |= from & ~past;
    }
}

INLINE bool outcomes_of(const struct counting *counting, const plane *count, plane *outcomes) {
    find_among(count, counting->planes, &counting->rule->birth, 0, &outcomes[0]);
    find_among(count, counting->planes, &counting->rule->survival, 1, &outcomes[1]);
    plane either = outcomes[0] | outcomes[1];
    return !is_empty(&either);
}

SIMD_FUNCTIONS(bool, outcomes_by_simd, (const struct counting *counting, const plane *count, plane *outcomes),
               return outcomes_of(counting, count, outcomes));

bool count_outcomes(const struct counting *counting, const uint64_t *count, uint64_t *outcomes) {
    return outcomes_by_simd[counting->simd](counting, (const plane *)count, (plane *)outcomes);
}
