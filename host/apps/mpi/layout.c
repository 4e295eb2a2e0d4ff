#include "apps/mpi/layout.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These are fractions of one slab's work. */
#define SLACK 0.03             /* how far an edge may be from the ideal, to fall on a round number */
#define HALO_SHARE 0.1         /* of one halo, at most */
#define EARLIER_AXIS_COST 0.02 /* the engines keep cells in order of the last axis */
#define FIRST_AXIS_COST 0.08   /* an edge across x cuts every strip that it meets */
#define MOVING_COST 0.05
#define NEW_AXIS_COST 0.15 /* a change of axis moves nearly every cell, and for a while holds it twice */

/* Stepping a halo of this many strips costs less than one exchange. */
enum { SMALL_HALO = 256 };
/* A slab of this many strips is quick to move, and takes little memory. */
enum { SMALL_SLAB = 1 << 18 };
/* Edges move only between rounds. So a round's length is limited, such that one cell cannot grow into more than this
 * many. */
enum { LARGEST_LIGHT_CONE = 1 << 15, DEEPEST = 256 };

size_t layout_bytes(unsigned ranks) {
    return sizeof(struct layout) + ranks * sizeof(int64_t);
}

unsigned layout_least_depth(unsigned dims, unsigned range) {
    return dims == 2 && range == 1 ? 8 : 1;
}

void layout_init(struct layout *layout, unsigned dims, unsigned range, unsigned ranks) {
    *layout = (struct layout){dims, range, ranks, .axis = dims - 1, .depth = layout_least_depth(dims, range)};
    for (unsigned rank = 0; rank < ranks; rank++) layout->starts[rank] = INT64_MIN;
}

/* Stops at the edge of int64. */
static int64_t moved_by(int64_t coordinate, int64_t distance) {
    int64_t sum;
    if (!__builtin_add_overflow(coordinate, distance, &sum)) return sum;
    return distance < 0 ? INT64_MIN : INT64_MAX;
}

struct box layout_slab(const struct layout *layout, unsigned rank, uint64_t halo) {
    const int64_t *start = layout->starts + rank;
    bool is_last = rank + 1 == layout->ranks;
    if (!is_last && start[0] == start[1]) return empty_box;
    struct box box = whole_lattice;
    box.min[layout->axis] = moved_by(start[0], -(int64_t)halo);
    if (!is_last) box.max[layout->axis] = moved_by(start[1] - 1, (int64_t)halo);
    return box;
}

unsigned layout_slab_on_ring(const struct layout *layout, unsigned rank, uint64_t halo, int64_t side,
                             struct box boxes[2]) {
    unsigned axis = layout->axis;
    struct box own = layout_slab(layout, rank, 0);
    int64_t low = -(side / 2), high = low + side - 1;
    int64_t min = MAX(own.min[axis], low), max = MIN(own.max[axis], high);
    if (min > max) return 0;
    boxes[0] = boxes[1] = whole_lattice;
    if (2 * halo >= (uint64_t)(side - (max - min + 1))) return 1;
    boxes[0].min[axis] = min -= (int64_t)halo;
    boxes[0].max[axis] = max += (int64_t)halo;
    if (min < low) boxes[1].min[axis] = min + side;
    if (max > high) boxes[1].max[axis] = max - side;
    return min < low || max > high ? 2 : 1;
}

unsigned layout_owner(const struct layout *layout, const int64_t *cell) {
    unsigned low = 0;
    for (unsigned count = layout->ranks; count > 1; count -= count / 2)
        if (layout->starts[low + count / 2] <= cell[layout->axis]) low += count / 2;
    return low;
}

uint64_t layout_owned_mask(const struct layout *layout, unsigned rank, const int64_t *strip) {
    uint64_t mask = strip_mask(strip, layout->dims);
    if (layout->axis || rank + 1 == layout->ranks) return mask;
    uint64_t owned = (uint64_t)layout->starts[rank + 1] - (uint64_t)strip[0];
    return owned < 64 ? mask & ((UINT64_C(1) << owned) - 1) : mask;
}

/* The samples projected on one axis: the coordinates that occur, in order, and one more beyond them. */
struct projection {
    struct layer {
        int64_t at;
        double below; /* the weight of the layers before it */
    } * layers;
    size_t count;
    double even_share; /* the weight of an even share */
};

static int by_coordinate(const void *left, const void *right) {
    const struct layer *a = left, *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

static void project_samples(struct projection *projection, const struct sample *samples, size_t count,
                            const struct layout *layout) {
    struct layer *layers = projection->layers;
    for (size_t i = 0; i < count; i++) layers[i] = (struct layer){samples[i].cell[layout->axis], samples[i].weight};
    qsort(layers, count, sizeof *layers, by_coordinate);
    double total = 0;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        struct layer layer = layers[i];
        if (!kept || layer.at != layers[kept - 1].at) layers[kept++] = (struct layer){layer.at, total};
        total += layer.below;
    }
    layers[kept] = (struct layer){moved_by(layers[kept - 1].at, 1), total};
    *projection = (struct projection){layers, kept, total / layout->ranks};
}

static double weight_below(const struct projection *projection, int64_t coordinate) {
    size_t low = 0;
    for (size_t high = projection->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (projection->layers[middle].at < coordinate)
            low = middle + 1;
        else
            high = middle;
    }
    return projection->layers[low].below;
}

/* The number in (low, high] that ends in the most zeros, so that an edge tends to fall between tiles. In a wide gap it
 * keeps to the middle, where halos are empty. */
static int64_t roundest_between(int64_t low, int64_t high) {
    enum { WIDE = 64 };
    uint64_t from = (uint64_t)low, to = (uint64_t)high, margin = to - from > WIDE ? (to - from) / 4 : 0;
    from += margin;
    to -= margin;
    return from == to ? high : (int64_t)(to & ~(UINT64_MAX >> 1 >> __builtin_clzll(from ^ to)));
}

static void place_edges(struct layout *layout, const struct projection *projection) {
    const struct layer *layers = projection->layers;
    size_t nearest = 0;
    for (unsigned rank = 1; rank < layout->ranks; rank++) {
        double target = rank * projection->even_share, slack = SLACK * projection->even_share;
        while (nearest < projection->count && layers[nearest + 1].below - target < target - layers[nearest].below)
            nearest++;
        size_t first = nearest, last = nearest;
        while (first && layers[first - 1].below >= target - slack) first--;
        while (last < projection->count && layers[last + 1].below <= target + slack) last++;
        int64_t edge = first ? roundest_between(layers[first - 1].at, layers[last].at) : layers->at;
        layout->starts[rank] = MAX(edge, layout->starts[rank - 1]);
    }
}

static double heaviest_halo(const struct layout *layout, const struct projection *projection, unsigned depth) {
    int64_t width = (int64_t)depth * layout->range;
    double heaviest = 0;
    for (unsigned rank = 1; rank < layout->ranks; rank++) {
        int64_t edge = layout->starts[rank];
        double below = weight_below(projection, edge);
        heaviest = fmax(heaviest, below - weight_below(projection, moved_by(edge, -width)));
        heaviest = fmax(heaviest, weight_below(projection, moved_by(edge, width)) - below);
    }
    return heaviest;
}

static unsigned deepest(const struct layout *layout) {
    unsigned depth = layout_least_depth(layout->dims, layout->range);
    while (depth < DEEPEST && pow(4.0 * depth * layout->range + 1, layout->dims) <= LARGEST_LIGHT_CONE) depth *= 2;
    return depth;
}

/* A deep halo saves exchanges, but its cells are stepped by two ranks. */
static void choose_depth(struct layout *layout, const struct projection *projection) {
    layout->depth = deepest(layout);
    while (layout->depth > layout_least_depth(layout->dims, layout->range) &&
           heaviest_halo(layout, projection, layout->depth) > fmax(HALO_SHARE * projection->even_share, SMALL_HALO))
        layout->depth /= 2;
}

/* The work of the busiest rank, in even shares. */
static double cost_of(const struct layout *layout, const struct projection *projection) {
    double heaviest = (1 + 2 * SLACK) * projection->even_share, end = projection->layers[projection->count].below;
    for (unsigned rank = layout->ranks; rank--;) {
        double start = weight_below(projection, layout->starts[rank]);
        heaviest = fmax(heaviest, end - start);
        end = start;
    }
    return (heaviest + heaviest_halo(layout, projection, DIVIDE_UP(deepest(layout), 2))) / projection->even_share +
           EARLIER_AXIS_COST * (layout->dims - 1 - layout->axis) + (layout->axis ? 0 : FIRST_AXIS_COST);
}

static unsigned best_axis(const struct layout *present, const struct sample *samples, size_t count, struct layout *plan,
                          struct projection *projection) {
    unsigned best = 0;
    double least = INFINITY;
    for (plan->axis = 0; plan->axis < plan->dims; plan->axis++) {
        project_samples(projection, samples, count, plan);
        place_edges(plan, projection);
        double cost = cost_of(plan, projection);
        if (present && present->axis != plan->axis)
            cost += projection->even_share > SMALL_SLAB ? NEW_AXIS_COST : MOVING_COST;
        if (cost <= least) best = plan->axis;
        least = fmin(least, cost);
    }
    return best;
}

ndlife_status layout_plan(ndlife_context *context, const struct layout *present, const struct sample *samples,
                          size_t count, struct layout *plan, bool *moves) {
    *moves = false;
    if (present) memcpy(plan, present, layout_bytes(present->ranks));
    if (!count) return NDLIFE_OK;
    struct projection projection = {.layers = memory_new(context, count + 1, sizeof *projection.layers)};
    if (!projection.layers) return NDLIFE_OUT_OF_MEMORY;
    plan->axis = best_axis(present, samples, count, plan, &projection);
    project_samples(&projection, samples, count, plan);
    place_edges(plan, &projection);
    *moves = !present || present->axis != plan->axis ||
             cost_of(plan, &projection) + MOVING_COST < cost_of(present, &projection);
    if (!*moves) memcpy(plan, present, layout_bytes(present->ranks));
    choose_depth(plan, &projection);
    memory_free(context, projection.layers);
    return NDLIFE_OK;
}
