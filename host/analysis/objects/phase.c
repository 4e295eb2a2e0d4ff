#include "analysis/objects/phase.h"

#include <string.h>

void space_init(struct space *space, ndlife_context *context, const struct rule *rule) {
    unsigned bits = (64 - STATE_BITS) / MAX(rule->dims, 2);
    *space = (struct space){.context = context, .rule = rule, .dims = rule->dims, .bits = bits};
    space->range = (int32_t)rule->range;
    space->max_size = 1 << (bits - (rule->neighbourhood == HEXAHEDRAL ? 2 : 1));
    for (unsigned axis = 0; axis < rule->dims && rule->grid.topology == TORUS; axis++)
        if (rule->grid.sides[axis] <= space->max_size + 2 * space->range)
            space->sides[axis] = (int32_t)rule->grid.sides[axis];
}

struct frame open_frame(void) {
    struct frame frame = {0};
    for (unsigned axis = 0; axis < OBJECT_MAX_DIMS; axis++) {
        frame.walls[0][axis] = -NO_WALL;
        frame.walls[1][axis] = NO_WALL;
    }
    return frame;
}

static void move_origin(struct frame *frame, unsigned axis, int32_t distance) {
    frame->origin[axis] += distance;
    if (frame->walls[0][axis] != -NO_WALL) frame->walls[0][axis] -= distance;
    if (frame->walls[1][axis] != NO_WALL) frame->walls[1][axis] -= distance;
}

struct frame frame_widened(const struct space *space, const struct frame *frame) {
    struct frame wider = *frame;
    for (unsigned axis = 0; axis < space->dims; axis++) move_origin(&wider, axis, -space->range);
    return wider;
}

ndlife_status phase_copy(const struct space *space, const struct phase *phase, struct phase *copy) {
    TRY(RESIZE(space->context, copy->cells, phase->cells.count));
    memcpy(copy->cells.items, phase->cells.items, phase->cells.count * sizeof(uint64_t));
    memcpy(copy->size, phase->size, sizeof copy->size);
    copy->frame = phase->frame;
    return NDLIFE_OK;
}

void phase_sort(struct phase *phase) {
    sort_words(phase->cells.items, phase->cells.count, NULL, NULL);
}

bool phase_fits(const struct space *space, const struct phase *phase) {
    for (unsigned axis = 0; axis < space->dims; axis++)
        if (phase->size[axis] > space->max_size) return false;
    return true;
}

bool phases_equal(const struct phase *a, const struct phase *b) {
    return a->cells.count == b->cells.count &&
           !memcmp(a->cells.items, b->cells.items, a->cells.count * sizeof(uint64_t));
}

static uint64_t moved(const struct space *space, const struct phase *phase, uint64_t cell, const int32_t *move) {
    for (unsigned axis = 0; axis < space->dims; axis++) {
        int32_t side = phase_side(space, phase, axis), at = cell_coordinate(space, cell, axis);
        cell += cell_step(space, axis, side ? modulo(at + move[axis], side) - at : move[axis]);
    }
    return cell;
}

void phase_rotate(const struct space *space, struct phase *phase, const int32_t *move) {
    for (size_t i = 0; i < phase->cells.count; i++)
        phase->cells.items[i] = moved(space, phase, phase->cells.items[i], move);
    phase_sort(phase);
}

/* The last that is not above the cell, or else the first. */
static uint32_t search(const struct phase *phase, uint64_t cell) {
    size_t low = 0;
    for (size_t left = phase->cells.count; left > 1; left -= left / 2)
        if (phase->cells.items[low + left / 2] <= cell) low += left / 2;
    return (uint32_t)low;
}

uint32_t phase_index(const struct space *space, const struct phase *phase, uint64_t cell, const int32_t *origin) {
    int32_t move[OBJECT_MAX_DIMS] = {0};
    for (unsigned axis = 0; axis < space->dims; axis++) move[axis] = origin[axis] - phase->frame.origin[axis];
    return search(phase, moved(space, phase, cell, move));
}

bool phase_is_invariant(const struct space *space, const struct phase *phase, const int32_t *move) {
    for (unsigned axis = 0; axis < space->dims; axis++)
        if (move[axis] && !phase_side(space, phase, axis)) return false;
    for (size_t i = 0; i < phase->cells.count; i++) {
        uint64_t cell = moved(space, phase, phase->cells.items[i], move);
        if (phase->cells.items[search(phase, cell)] != cell) return false;
    }
    return true;
}

void phase_profile(const struct space *space, const struct phase *phase, unsigned axis, uint32_t *counts,
                   int32_t length) {
    memset(counts, 0, (size_t)length * sizeof *counts);
    for (size_t i = 0; i < phase->cells.count; i++) counts[cell_coordinate(space, phase->cells.items[i], axis)]++;
}

static void move_to_corner(const struct space *space, struct phase *phase) {
    uint64_t *cells = phase->cells.items, corner = 0;
    for (unsigned axis = 0; axis < space->dims; axis++) {
        int32_t low = INT32_MAX, high = 0;
        for (size_t i = 0; i < phase->cells.count; i++) {
            int32_t at = cell_coordinate(space, cells[i], axis);
            low = MIN(low, at);
            high = MAX(high, at);
        }
        corner += cell_step(space, axis, low);
        phase->size[axis] = high - low + 1;
        move_origin(&phase->frame, axis, low);
    }
    for (size_t i = 0; i < phase->cells.count; i++) cells[i] -= corner;
}

/* The layers at which an axis of a torus may be cut: `count` of them, `spacing` apart. */
struct cuts {
    int32_t first, spacing, count;
};

/* Takes the least rotation of the profile, which starts with the widest gap. It has ties only if the profile repeats.
 */
static ndlife_status find_cuts(struct space *space, const struct phase *phase, unsigned axis, struct cuts *cuts) {
    int32_t side = space->sides[axis], a = 0, b = 1, matched = 0;
    TRY(RESERVE(space->context, space->profile, (size_t)side));
    uint32_t *counts = space->profile.items;
    phase_profile(space, phase, axis, counts, side);
    while (a < side && b < side && matched < side) {
        uint32_t at_a = counts[(a + matched) % side], at_b = counts[(b + matched) % side];
        matched++;
        if (at_a == at_b) continue;
        *(at_a > at_b ? &a : &b) += matched;
        b += a == b;
        matched = 0;
    }
    int32_t first = MIN(a, b), spacing = matched == side ? MAX(a, b) - first : side;
    while (!counts[first % side]) first++;
    *cuts = (struct cuts){first % spacing, spacing, 1};
    for (int32_t move[OBJECT_MAX_DIMS] = {0}; (move[axis] += spacing) < side; cuts->count++)
        if (phase_is_invariant(space, phase, move)) break;
    return NDLIFE_OK;
}

static bool precedes(const struct phase *a, const struct phase *b) {
    for (size_t i = 0; i < a->cells.count; i++)
        if (a->cells.items[i] != b->cells.items[i]) return a->cells.items[i] < b->cells.items[i];
    return false;
}

/* Tries each combination of cuts, and keeps the one whose cells come first. */
static ndlife_status choose_cut(const struct space *space, const struct phase *phase, const struct cuts *cuts,
                                struct phase *trial, struct phase *best) {
    int32_t choice[OBJECT_MAX_DIMS] = {0};
    for (unsigned carry = 0; carry < space->dims;) {
        TRY(watch_tick(space->watch, phase->cells.count));
        TRY(phase_copy(space, phase, trial));
        int32_t move[OBJECT_MAX_DIMS] = {0};
        for (unsigned axis = 0; axis < space->dims; axis++) {
            int32_t cut = cuts[axis].first + choice[axis] * cuts[axis].spacing;
            move[axis] = 2 * cut > space->sides[axis] ? space->sides[axis] - cut : -cut;
            trial->frame.origin[axis] -= move[axis];
        }
        phase_rotate(space, trial, move);
        if (!best->cells.count || precedes(trial, best)) TRY(phase_copy(space, trial, best));
        for (carry = 0; carry < space->dims && ++choice[carry] >= cuts[carry].count; carry++) choice[carry] = 0;
    }
    return NDLIFE_OK;
}

ndlife_status phase_normalise(struct space *space, struct phase *phase) {
    if (!phase->cells.count) return NDLIFE_OK;
    move_to_corner(space, phase);
    if (!phase->frame.wraps) return NDLIFE_OK;
    struct cuts cuts[OBJECT_MAX_DIMS] = {0};
    bool may_move = false;
    for (unsigned axis = 0; axis < space->dims; axis++) {
        if (!space->sides[axis] || 2 * phase->size[axis] <= space->sides[axis]) continue;
        TRY(find_cuts(space, phase, axis, &cuts[axis]));
        may_move |= cuts[axis].first || cuts[axis].count > 1;
    }
    if (!may_move) return NDLIFE_OK;
    struct phase trial = {0}, best = {0};
    ndlife_status status = choose_cut(space, phase, cuts, &trial, &best);
    if (!status) status = phase_copy(space, &best, phase);
    if (!status) move_to_corner(space, phase);
    memory_free(space->context, trial.cells.items);
    memory_free(space->context, best.cells.items);
    return status;
}
