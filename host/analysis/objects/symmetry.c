#include "analysis/objects/symmetry.h"

#include "analysis/objects/sites.h"

#include <string.h>

/* Twice the cosine of the angle between two axes, when all the nearest neighbours are drawn equally far away. */
static int skew_of(const struct rule *rule) {
    if (rule->has_table)
        return -(!table_depends_on(rule, 1, -1) && !table_depends_on(rule, -1, 1) &&
                 (table_depends_on(rule, 1, 1) || table_depends_on(rule, -1, -1)));
    return rule->neighbourhood == HEXAGONAL ? -1 : rule->neighbourhood == HEXAHEDRAL;
}

static bool keeps_distances(const struct matrix *matrix, unsigned dims, int skew) {
    for (unsigned a = 0; a < dims; a++)
        for (unsigned b = 0; b <= a; b++) {
            int product = 0;
            for (unsigned i = 0; i < dims * dims; i++)
                product += matrix->rows[i / dims][a] * matrix->rows[i % dims][b] * (i / dims == i % dims ? 2 : skew);
            if (product != (a == b ? 2 : skew)) return false;
        }
    return true;
}

static bool keeps_table(const struct matrix *matrix, const struct rule *rule) {
    for (unsigned arrangement = 0; arrangement < ARRANGEMENTS; arrangement++) {
        unsigned image = 0;
        for (int32_t i = 0; i < 9; i++) {
            int32_t offset[] = {i % 3 - 1, i / 3 - 1};
            int32_t x = matrix_row_times(matrix, 2, 0, offset), y = matrix_row_times(matrix, 2, 1, offset);
            if (arrangement & arrangement_bit(offset[0], offset[1]) && x * x <= 1 && y * y <= 1)
                image |= arrangement_bit(x, y);
        }
        if (rule_table_holds(rule, image) != rule_table_holds(rule, arrangement)) return false;
    }
    return true;
}

/* Tries every matrix of -1, 0 and 1. */
ndlife_status symmetries_init(struct symmetries *symmetries, const struct space *space) {
    unsigned dims = space->dims, candidates = 1;
    int skew = skew_of(space->rule);
    if (dims > 2 && !skew) return NDLIFE_OK;
    for (unsigned i = 0; i < dims * dims; i++) candidates *= 3;
    for (unsigned candidate = 0; candidate < candidates; candidate++) {
        struct matrix matrix = {0};
        for (unsigned i = 0, digits = candidate; i < dims * dims; i++, digits /= 3)
            matrix.rows[i / dims][i % dims] = (signed char)((int)(digits % 3) - 1);
        if (keeps_distances(&matrix, dims, skew) && (!space->rule->has_table || keeps_table(&matrix, space->rule)))
            TRY(APPEND(space->context, symmetries->listed, matrix));
    }
    return NDLIFE_OK;
}

void symmetries_free(struct symmetries *symmetries, const struct space *space) {
    memory_free(space->context, symmetries->listed.items);
    memory_free(space->context, symmetries->image.cells.items);
    memory_free(space->context, symmetries->profiles.items);
}

struct walk {
    struct space *space;
    const struct phase *phase;
    struct phase *image;
    bool needs_grid;
    image_fn *visit;
    void *user;
    /* For each old axis: the directions in which it may run, and the set of axes that must come before it. */
    bool may_keep[OBJECT_MAX_DIMS], may_negate[OBJECT_MAX_DIMS];
    unsigned after[OBJECT_MAX_DIMS];
};

static ndlife_status make_image(const struct walk *walk, const struct matrix *matrix) {
    struct space *space = walk->space;
    const struct phase *phase = walk->phase;
    TRY(watch_tick(space->watch, phase->cells.count));
    TRY(phase_copy(space, phase, walk->image));
    uint64_t corner = 0, steps[OBJECT_MAX_DIMS] = {0};
    for (unsigned row = 0; row < space->dims; row++)
        for (unsigned axis = 0; axis < space->dims; axis++) {
            steps[axis] += cell_step(space, row, matrix->rows[row][axis]);
            if (matrix->rows[row][axis] < 0) corner += cell_step(space, row, phase->size[axis] - 1);
        }
    for (size_t i = 0; i < phase->cells.count; i++) {
        uint64_t cell = phase->cells.items[i], image = corner + (cell & STATE_MASK);
        for (unsigned axis = 0; axis < space->dims; axis++)
            image += steps[axis] * (uint64_t)cell_coordinate(space, cell, axis);
        walk->image->cells.items[i] = image;
    }
    phase_sort(walk->image);
    return phase_normalise(space, walk->image);
}

/* Each axis must become one other, of the same length. */
static bool keeps_grid(const struct space *space, const struct matrix *matrix) {
    const int64_t *sides = space->rule->grid.sides;
    for (unsigned row = 0; row < space->dims; row++)
        for (unsigned axis = 0, used = 0; axis < space->dims; axis++)
            if (matrix->rows[row][axis] && (used++ || sides[row] != sides[axis])) return false;
    return true;
}

static ndlife_status visit_image(const struct walk *walk, const struct matrix *matrix) {
    if (walk->needs_grid && !keeps_grid(walk->space, matrix)) return NDLIFE_OK;
    TRY(make_image(walk, matrix));
    return walk->visit(walk->user, walk->image, matrix);
}

/* Completes a turn whose first rows have used a set of axes. */
static ndlife_status visit_turns(const struct walk *walk, struct matrix *matrix, unsigned row, unsigned used) {
    if (row >= MIN(walk->space->dims, OBJECT_MAX_DIMS)) return visit_image(walk, matrix);
    for (unsigned axis = 0; axis < walk->space->dims; axis++) {
        if (used >> axis & 1 || walk->after[axis] & ~used) continue;
        matrix->rows[row][axis] = 1;
        if (walk->may_keep[axis]) TRY(visit_turns(walk, matrix, row + 1, used | 1U << axis));
        matrix->rows[row][axis] = -1;
        if (walk->may_negate[axis]) TRY(visit_turns(walk, matrix, row + 1, used | 1U << axis));
        matrix->rows[row][axis] = 0;
    }
    return NDLIFE_OK;
}

/* The cells in each layer along an axis, read in one direction. */
struct profile {
    const uint32_t *first;
    ptrdiff_t direction, length;
};

static int compare_profiles(struct profile a, struct profile b) {
    if (a.length != b.length) return a.length < b.length ? -1 : 1;
    for (ptrdiff_t i = 0; i < a.length; i++)
        if (a.first[i * a.direction] != b.first[i * b.direction])
            return a.first[i * a.direction] < b.first[i * b.direction] ? -1 : 1;
    return 0;
}

/* Whether exchanging two axes, with this sign, leaves the phase the same. They may be one. */
static ndlife_status is_symmetric(const struct walk *walk, unsigned a, unsigned b, ptrdiff_t sign, bool *answer) {
    struct matrix matrix = {0};
    for (unsigned axis = 0; axis < walk->space->dims; axis++)
        matrix.rows[axis][axis] = (signed char)(axis != a && axis != b);
    matrix.rows[a][b] = matrix.rows[b][a] = (signed char)sign;
    TRY(make_image(walk, &matrix));
    *answer = phases_equal(walk->image, walk->phase);
    return NDLIFE_OK;
}

/* Of the 2^N N! turns, keeps those in which each axis runs the way that makes its profile greater, and the greater
 * profiles come first. Ties that are due to a mirror symmetry would give the same image, so one of them is enough. */
static ndlife_status prune_turns(struct walk *walk, index_list *counts) {
    const struct space *space = walk->space;
    const int32_t *size = walk->phase->size;
    size_t layers = 0;
    for (unsigned axis = 0; axis < space->dims; axis++) layers += (size_t)size[axis];
    TRY(RESERVE(space->context, *counts, layers));
    struct profile profiles[OBJECT_MAX_DIMS];
    uint32_t *next = counts->items;
    for (unsigned axis = 0; axis < space->dims; next += size[axis++]) {
        phase_profile(space, walk->phase, axis, next, size[axis]);
        struct profile forwards = {next, 1, size[axis]}, backwards = {next + size[axis] - 1, -1, size[axis]};
        int order = compare_profiles(forwards, backwards);
        bool is_same = false;
        if (!order) TRY(is_symmetric(walk, axis, axis, -1, &is_same));
        walk->may_keep[axis] = order >= 0;
        walk->may_negate[axis] = order <= 0 && !is_same;
        profiles[axis] = order < 0 ? backwards : forwards;
        for (unsigned other = 0; other < axis; other++) {
            order = compare_profiles(profiles[other], profiles[axis]);
            is_same = false;
            if (!order)
                TRY(is_symmetric(walk, axis, other, profiles[axis].direction * profiles[other].direction, &is_same));
            if (order > 0 || is_same) walk->after[axis] |= 1U << other;
            if (order < 0) walk->after[other] |= 1U << axis;
        }
    }
    return NDLIFE_OK;
}

ndlife_status visit_images(struct symmetries *symmetries, struct space *space, const struct phase *phase,
                           bool needs_grid, image_fn *visit, void *user) {
    struct walk walk = {space, phase, &symmetries->image, needs_grid, visit, user, {0}, {0}, {0}};
    for (size_t i = 0; i < symmetries->listed.count; i++) TRY(visit_image(&walk, &symmetries->listed.items[i]));
    if (symmetries->listed.count) return NDLIFE_OK;
    for (unsigned axis = 0; axis < space->dims; axis++) walk.may_keep[axis] = walk.may_negate[axis] = true;
    if (!needs_grid) TRY(prune_turns(&walk, &symmetries->profiles));
    return visit_turns(&walk, &(struct matrix){0}, 0, 0);
}
