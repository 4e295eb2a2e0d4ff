/* Cells that share a neighbour form a cluster, and each is analysed by itself. Then those pieces are analysed together
 * that come near each other in the course of a period, and last those that may be the far-flung parts of one object. */
#include "analysis/objects/classifier.h"

#include "analysis/objects/analysis.h"
#include "analysis/objects/near_cells.h"
#include "base/strips.h"

#include <string.h>

enum {
    MEMO_WORDS = 1 << 21,
    MEMO_OBJECTS = 1 << 13,
    WALL_REACH = 8, // in ranges; a farther wall is ignored, so that the memo serves
    MOST_REGROUPED_CELLS = 4096,
};

/* A piece so far. Its cells are linked by `next_cell`, and it has none once it has been replaced. */
struct candidate {
    uint32_t first_cell, population, cluster;
    struct part part; /* whose box is counted from the first cell */
};

struct classifier {
    struct analyser analyser;
    struct space *space;
    bool may_use_pool;
    struct cell_tree tree;
    struct box_list boxes;

    const int64_t *cells; /* in output order */
    const uint8_t *states;
    word_list order; /* if they came in another: where each was */
    LIST(int64_t) sorted_cells;
    LIST(uint8_t) sorted_states;

    index_list cell_sets, next_cell;
    LIST(struct candidate) candidates;
    uint32_t clusters;
    index_list groups, next_in_group; /* sets of candidates */

    /* The cluster in hand: its cells' indices, and the same cells counted from `base`. */
    index_list members;
    word_list relative;
    int64_t base[OBJECT_MAX_DIMS];
    struct phase phase;

    LIST(struct piece) pieces;
};

ndlife_status classifier_new(ndlife_context *context, const struct rule *rule, uint64_t max_period,
                             struct classifier **classifier) {
    *classifier = NULL;
    if (rule->dims > OBJECT_MAX_DIMS)
        return FAIL(context, NDLIFE_BAD_INPUT, "objects are told apart in up to %d dimensions, and this world has %u",
                    OBJECT_MAX_DIMS, rule->dims);
    if (!grid_is_plain(&rule->grid))
        return FAIL(context, NDLIFE_BAD_INPUT,
                    "objects are told apart on a plain torus or within walls, but not on a shifted or twisted grid");
    struct classifier *made = memory_new(context, 1, sizeof *made);
    if (!made) return NDLIFE_OUT_OF_MEMORY;
    made->space = &made->analyser.stepper.space;
    ndlife_status status =
        analyser_init(&made->analyser, context, rule, max_period ? max_period : NDLIFE_DEFAULT_CENSUS_PERIOD);
    if (status)
        classifier_free(made);
    else
        *classifier = made;
    return status;
}

void classifier_free(struct classifier *classifier) {
    if (!classifier) return;
    ndlife_context *context = classifier->space->context;
    void *blocks[] = {classifier->order.items,     classifier->sorted_cells.items,  classifier->sorted_states.items,
                      classifier->cell_sets.items, classifier->next_cell.items,     classifier->candidates.items,
                      classifier->groups.items,    classifier->next_in_group.items, classifier->members.items,
                      classifier->relative.items,  classifier->phase.cells.items,   classifier->pieces.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(context, blocks[i]);
    cell_tree_free(&classifier->tree, context);
    box_list_free(&classifier->boxes, context);
    analyser_free(&classifier->analyser);
    memory_free(context, classifier);
}

void classifier_use_pool(struct classifier *classifier) {
    classifier->may_use_pool = true;
}

static ndlife_status take_cells(struct classifier *classifier, const int64_t *cells, const uint8_t *states,
                                size_t count) {
    ndlife_context *context = classifier->space->context;
    unsigned dims = classifier->space->dims;
    classifier->cells = cells;
    classifier->states = states;
    TRY(find_output_order(context, dims, cells, count, &classifier->order));
    if (!classifier->order.count) return NDLIFE_OK;
    TRY(RESERVE(context, classifier->sorted_cells, count * dims));
    TRY(RESERVE(context, classifier->sorted_states, count));
    for (size_t i = 0; i < count; i++) {
        size_t from = classifier->order.items[i];
        memcpy(classifier->sorted_cells.items + i * dims, cells + from * dims, dims * sizeof *cells);
        classifier->sorted_states.items[i] = states ? states[from] : 1;
    }
    classifier->cells = classifier->sorted_cells.items;
    classifier->states = classifier->sorted_states.items;
    return NDLIFE_OK;
}

static ndlife_status add_members(struct classifier *classifier, uint32_t first_cell) {
    for (uint32_t cell = first_cell; cell != NO_INDEX; cell = classifier->next_cell.items[cell])
        TRY(APPEND(classifier->space->context, classifier->members, cell));
    return NDLIFE_OK;
}

/* On a torus it is the shorter way round. */
static inline int64_t distance_along(int64_t from, int64_t to, int64_t side) {
    int64_t distance;
    if (__builtin_sub_overflow(to, from, &distance)) return to < from ? INT64_MIN : INT64_MAX;
    if (!side) return distance;
    return distance > side / 2 ? distance - side : distance <= side / 2 - side ? distance + side : distance;
}

static void find_walls(const struct classifier *classifier, unsigned axis, int64_t size, struct frame *frame) {
    const struct space *space = classifier->space;
    int64_t side = space->rule->grid.sides[axis], reach = (int64_t)WALL_REACH * space->range;
    if (!side) return;
    int64_t low = -(side / 2) - classifier->base[axis], high = low + side - 1;
    if (low > -reach) frame->walls[0][axis] = (int32_t)low;
    if (high < size + reach) frame->walls[1][axis] = (int32_t)high;
}

/* Fills `relative`, `base` and the phase's frame from the members. False if they lie too far apart. */
ALWAYS_INLINE bool pack_members(unsigned dims, struct classifier *classifier) {
    const struct space *space = classifier->space;
    const struct grid *grid = &space->rule->grid;
    const uint32_t *members = classifier->members.items;
    const int64_t *cells = classifier->cells, *first = cells + (size_t)members[0] * dims;
    size_t count = classifier->members.count;
    uint64_t *relative = classifier->relative.items;
    classifier->phase.frame = open_frame();
    classifier->phase.frame.wraps = grid->topology == TORUS;
    for (size_t i = 0; i < count; i++) relative[i] = classifier->states ? classifier->states[members[i]] : 1;
    uint64_t corner = 0;
    for (unsigned axis = 0; axis < dims; axis++) {
        int64_t side = grid->topology == TORUS ? grid->sides[axis] : 0, low = 0, high = 0;
        for (size_t i = 1; i < count; i++) {
            int64_t distance = distance_along(first[axis], cells[(size_t)members[i] * dims + axis], side);
            low = MIN(low, distance);
            high = MAX(high, distance);
            relative[i] += cell_step(space, axis, distance);
        }
        if ((uint64_t)high - (uint64_t)low >= (uint64_t)MAX(space->max_size, space->sides[axis])) return false;
        corner += cell_step(space, axis, low);
        classifier->base[axis] = first[axis] + low;
        if (grid->topology == WALLS) find_walls(classifier, axis, high - low + 1, &classifier->phase.frame);
    }
    for (size_t i = 0; i < count; i++) relative[i] -= corner;
    return true;
}

/* Leaves no parts if the members are too far apart to be a phase. */
static ndlife_status analyse_members(struct classifier *classifier, bool must_repeat, struct parts *parts) {
    struct space *space = classifier->space;
    struct phase *phase = &classifier->phase;
    size_t count = classifier->members.count;
    *parts = (struct parts){0};
    TRY(watch_tick(space->watch, count));
    TRY(RESIZE(space->context, classifier->relative, count));
    if (!BY_DIMS(pack_members, space->dims, classifier)) return NDLIFE_OK;
    TRY(RESIZE(space->context, phase->cells, count));
    memcpy(phase->cells.items, classifier->relative.items, count * sizeof(uint64_t));
    phase_sort(phase);
    TRY(phase_normalise(space, phase));
    if (classifier->analyser.memo.entries.count > MEMO_WORDS) memo_free(&classifier->analyser.memo, space->context);
    return analyse(&classifier->analyser, phase, must_repeat, parts);
}

/* Makes a candidate of each part of the members, or an unsettled one of them all if there are no parts. */
static ndlife_status add_candidates(struct classifier *classifier, const struct parts *parts) {
    static const int32_t zeros[OBJECT_MAX_DIMS];
    const struct space *space = classifier->space;
    size_t first = classifier->candidates.count, count = MAX(parts->count, 1);
    TRY(RESIZE(space->context, classifier->candidates, first + count));
    struct candidate *added = classifier->candidates.items + first;
    for (size_t i = 0; i < count; i++) {
        added[i].first_cell = NO_INDEX;
        added[i].population = 0;
        added[i].cluster = classifier->clusters;
        added[i].part = parts->count ? parts->items[i] : (struct part){.object = NO_INDEX};
    }
    classifier->clusters++;
    for (size_t i = classifier->members.count; i--;) {
        uint32_t cell = classifier->members.items[i], part = 0;
        if (count > 1)
            part = parts->of_cell[phase_index(space, &classifier->phase, classifier->relative.items[i], zeros)];
        classifier->next_cell.items[cell] = added[part].first_cell;
        added[part].first_cell = cell;
        added[part].population++;
    }
    for (size_t i = 0; i < parts->count; i++) {
        const int64_t *cell = classifier->cells + (size_t)added[i].first_cell * space->dims;
        for (unsigned axis = 0; axis < space->dims; axis++) {
            int64_t side = space->rule->grid.topology == TORUS ? space->rule->grid.sides[axis] : 0;
            int32_t corner = (int32_t)distance_along(cell[axis], classifier->base[axis], side) +
                             classifier->phase.frame.origin[axis];
            added[i].part.motion.low[axis] += corner;
            added[i].part.motion.high[axis] += corner;
        }
    }
    return NDLIFE_OK;
}

static ndlife_status analyse_clusters(struct classifier *classifier, size_t count) {
    const struct space *space = classifier->space;
    index_list *parents = &classifier->cell_sets;
    TRY(sets_reset(space->context, parents, count));
    struct cell_sets sets = {space, classifier->cells, count, parents->items};
    TRY(join_near_cells(&sets, &classifier->tree, classifier->may_use_pool));
    if (space->rule->grid.topology == TORUS) TRY(join_across_edges(&sets, &classifier->boxes));
    TRY(sets_link(space->context, parents, &classifier->next_cell));
    classifier->candidates.count = classifier->clusters = 0;
    for (uint32_t cell = 0; cell < count; cell++) {
        if (parents->items[cell] != cell) continue;
        struct parts parts;
        classifier->members.count = 0;
        TRY(add_members(classifier, cell));
        TRY(analyse_members(classifier, false, &parts));
        TRY(add_candidates(classifier, &parts));
    }
    return NDLIFE_OK;
}

/* Kinds of candidate, as a set. */
enum { UNSETTLED = 1, STILL = 2, OSCILLATING = 4, MOVING = 8, STATIONARY = STILL | OSCILLATING };

static unsigned kind_of(const struct classifier *classifier, const struct candidate *candidate) {
    if (!candidate->population) return 0;
    if (candidate->part.object == NO_INDEX) return UNSETTLED;
    ndlife_kind kind = classifier->analyser.objects.objects[candidate->part.object].kind;
    return kind == NDLIFE_KIND_SPACESHIP ? MOVING : kind == NDLIFE_KIND_OSCILLATOR ? OSCILLATING : STILL;
}

/* One way to form groups of candidates, which are then analysed together. */
struct regrouping {
    int32_t reach;          /* in ranges, between the boxes of all their phases */
    unsigned active, other; /* one of each near pair is of an active kind */
    unsigned needs[3];      /* a group has a member in each of these sets that is not empty */
    bool must_repeat;       /* or else the group is left as it was */
};

static const struct regrouping regroupings[] = {
    {2, OSCILLATING | MOVING, STILL, {0}, false},
    {4, UNSETTLED, 0, {UNSETTLED}, true}, // sparks
    {4, UNSETTLED, STATIONARY, {UNSETTLED, STATIONARY}, true},
    {10, UNSETTLED, 0, {UNSETTLED}, true},                      // the halves of a pentadecathlon
    {10, UNSETTLED, STATIONARY, {UNSETTLED, STATIONARY}, true}, // a shuttle and its blocks
    {24, UNSETTLED, STATIONARY, {UNSETTLED}, true},
    {12, UNSETTLED | MOVING, STATIONARY, {UNSETTLED, STATIONARY, MOVING}, true}, // a gun, its gliders and an eater
};

static bool meets_needs(const struct regrouping *regrouping, unsigned kinds) {
    for (size_t i = 0; i < COUNT_OF(regrouping->needs); i++)
        if (regrouping->needs[i] && !(regrouping->needs[i] & kinds)) return false;
    return kinds & regrouping->active;
}

static ndlife_status analyse_group(struct classifier *classifier, const struct regrouping *regrouping, uint32_t root) {
    const uint32_t *next = classifier->next_in_group.items;
    struct candidate *candidates = classifier->candidates.items;
    unsigned kinds = 0;
    size_t population = 0;
    bool is_one_cluster = true;
    for (uint32_t i = root; i != NO_INDEX; i = next[i]) {
        kinds |= kind_of(classifier, &candidates[i]);
        population += candidates[i].population;
        is_one_cluster &= candidates[i].cluster == candidates[root].cluster;
    }
    if (!meets_needs(regrouping, kinds) ||
        (regrouping->must_repeat ? population > MOST_REGROUPED_CELLS : is_one_cluster))
        return NDLIFE_OK;
    classifier->members.count = 0;
    for (uint32_t i = root; i != NO_INDEX; i = next[i]) TRY(add_members(classifier, candidates[i].first_cell));
    struct parts parts;
    TRY(analyse_members(classifier, regrouping->must_repeat, &parts));
    if (!parts.count || (regrouping->must_repeat && parts.items[0].object == NO_INDEX)) return NDLIFE_OK;
    for (uint32_t i = root; i != NO_INDEX; i = next[i]) candidates[i].population = 0;
    return add_candidates(classifier, &parts);
}

static ndlife_status regroup(struct classifier *classifier, const struct regrouping *regrouping) {
    const struct space *space = classifier->space;
    uint32_t count = (uint32_t)classifier->candidates.count;
    for (uint32_t i = 0; i < count; i++) {
        const struct candidate *candidate = &classifier->candidates.items[i];
        unsigned kind = kind_of(classifier, candidate);
        if (kind & (regrouping->active | regrouping->other))
            TRY(add_box(&classifier->boxes, space, i, kind & regrouping->active,
                        classifier->cells + (size_t)candidate->first_cell * space->dims, candidate->part.motion.low,
                        candidate->part.motion.high, (int64_t)regrouping->reach * space->range));
    }
    TRY(sets_reset(space->context, &classifier->groups, count));
    TRY(join_near_boxes(&classifier->boxes, space, classifier->groups.items));
    TRY(sets_link(space->context, &classifier->groups, &classifier->next_in_group));
    for (uint32_t i = 0; i < count; i++)
        if (classifier->groups.items[i] == i && classifier->next_in_group.items[i] != NO_INDEX)
            TRY(analyse_group(classifier, regrouping, i));
    return NDLIFE_OK;
}

static unsigned all_kinds(const struct classifier *classifier) {
    unsigned kinds = 0;
    for (size_t i = 0; i < classifier->candidates.count; i++)
        kinds |= kind_of(classifier, &classifier->candidates.items[i]);
    return kinds;
}

static ndlife_status list_pieces(struct classifier *classifier, size_t count, struct separation *separation) {
    ndlife_context *context = classifier->space->context;
    size_t candidates = classifier->candidates.count;
    TRY(RESERVE(context, classifier->pieces, candidates));
    TRY(RESERVE(context, classifier->groups, candidates));
    uint32_t *piece_of_candidate = memset(classifier->groups.items, 0xff, candidates * sizeof(uint32_t));
    uint32_t *candidate_of_cell = classifier->cell_sets.items, *next = classifier->next_cell.items;
    for (uint32_t i = 0; i < candidates; i++) {
        if (!classifier->candidates.items[i].population) continue;
        for (uint32_t cell = classifier->candidates.items[i].first_cell; cell != NO_INDEX; cell = next[cell])
            candidate_of_cell[cell] = i;
    }
    uint32_t *piece_of_cell = next; // the links have served
    *separation = (struct separation){.pieces = classifier->pieces.items, .piece_of_cell = piece_of_cell};
    for (size_t cell = 0; cell < count; cell++) {
        uint32_t candidate = candidate_of_cell[cell];
        if (piece_of_candidate[candidate] == NO_INDEX) {
            const struct part *part = &classifier->candidates.items[candidate].part;
            struct piece *piece = &classifier->pieces.items[separation->count];
            piece->object = part->object == NO_INDEX ? NULL : &classifier->analyser.objects.objects[part->object];
            memcpy(piece->shift, part->motion.shift, sizeof piece->shift);
            separation->unsettled += !piece->object;
            piece_of_candidate[candidate] = (uint32_t)separation->count++;
        }
        piece_of_cell[classifier->order.count ? classifier->order.items[cell] : cell] = piece_of_candidate[candidate];
    }
    return NDLIFE_OK;
}

ndlife_status classifier_separate(struct classifier *classifier, const int64_t *cells, const uint8_t *states,
                                  size_t count, struct watch *watch, struct separation *separation) {
    struct space *space = classifier->space;
    *separation = (struct separation){0};
    if (!count) return NDLIFE_OK;
    if (count > CLASSIFIER_MAX_CELLS) return FAIL(space->context, NDLIFE_OUT_OF_RANGE, "too many cells for a census");
    if (classifier->analyser.objects.count > MEMO_OBJECTS) {
        memo_free(&classifier->analyser.memo, space->context);
        tally_free(&classifier->analyser.objects);
    }
    space->watch = watch;
    classifier->boxes.numbers.count = 0;
    TRY(take_cells(classifier, cells, states, count));
    TRY(analyse_clusters(classifier, count));
    unsigned kinds = classifier->candidates.count > 1 ? all_kinds(classifier) : 0;
    for (size_t i = 0; i < COUNT_OF(regroupings); i++) {
        if (!meets_needs(&regroupings[i], kinds)) continue;
        TRY(regroup(classifier, &regroupings[i]));
        kinds = all_kinds(classifier);
    }
    return list_pieces(classifier, count, separation);
}

ndlife_status separation_tally(const struct separation *separation, uint64_t seed, struct tally *tally) {
    for (size_t i = 0; i < separation->count; i++)
        if (separation->pieces[i].object) TRY(tally_add(tally, separation->pieces[i].object, 1, seed));
    return NDLIFE_OK;
}
