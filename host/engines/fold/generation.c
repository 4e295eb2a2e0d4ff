/* One generation, a patch at a time: count along the own axes, then along the folded ones, then apply the rule. */
#include "engines/fold/atlas.h"

struct stepper {
    struct workspace *workspace;
    const struct counting *counting;
    const struct frozen *around[MOST_AROUND];
};

static node_id leaf_of_counts(const struct stepper *stepper, enum weight weight, const uint64_t *count) {
    if (weight == NO_COUNT) return NO_NODE;
    return node_intern(stepper->workspace, node_header(stepper->counting->planes * PLANE_WORDS, 0, weight == LIGHT),
                       count);
}

static bool is_light(const struct workspace *workspace, node_id node) {
    return node && node_is_light(node_at(workspace, node));
}

/* A part is a node of one of the patches around, written as an edge whose distance says which. */
static const uint64_t *part_at(const struct stepper *stepper, uint64_t part) {
    return stepper->around[edge_distance(part)]->words + edge_child(part);
}

__attribute__((noinline)) static node_id gather_leaves(const struct stepper *stepper, const uint64_t *parts,
                                                       unsigned count) {
    const uint64_t *planes[MOST_AROUND] = {0};
    uint64_t sum[MOST_PLANES * PLANE_WORDS];
    for (unsigned i = 0; i < count; i++) planes[edge_distance(parts[i])] = part_at(stepper, parts[i]) + 1;
    return leaf_of_counts(stepper, count_around(stepper->counting, planes, sum), sum);
}

/* Walks the diagrams of the patches around together, and gives each class's counts along the own axes. */
static node_id gather(const struct stepper *stepper, const uint64_t *parts, unsigned count, unsigned order) {
    enum { NO_ORDER = UINT8_MAX };
    if (!order) return gather_leaves(stepper, parts, count);
    struct workspace *workspace = stepper->workspace;
    struct question question = {node_intern(workspace, node_header(count, NO_ORDER, false), parts), workspace->serial,
                                GATHER};
    node_id result;
    if (recall(workspace, question, &result)) return result;
    const uint64_t *edges[MOST_AROUND], *ends[MOST_AROUND];
    uint64_t distance = UINT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        edges[i] = part_at(stepper, parts[i]) + 1;
        ends[i] = edges[i] + node_length(edges[i] - 1);
        distance = MIN(distance, edge_distance(*edges[i]));
    }
    size_t mark = workspace->stack.used;
    bool has_light = false;
    while (distance != UINT64_MAX) {
        uint64_t children[MOST_AROUND], next = UINT64_MAX;
        unsigned child_count = 0;
        for (unsigned i = 0; i < count; i++) {
            if (edges[i] < ends[i] && edge_distance(*edges[i]) == distance)
                children[child_count++] = edge_to(edge_distance(parts[i]), edge_child(*edges[i]++));
            if (edges[i] < ends[i]) next = MIN(next, edge_distance(*edges[i]));
        }
        node_id child = gather(stepper, children, child_count, order - 1);
        has_light |= is_light(workspace, child);
        push_edge(workspace, (uint32_t)distance, child);
        distance = next;
    }
    return remember(workspace, question, node_finish(workspace, mark, order, has_light));
}

static enum weight sum_leaves(const struct stepper *stepper, const node_id terms[3], uint64_t *sum) {
    const uint64_t *counts[3];
    for (unsigned i = 0; i < 3; i++) counts[i] = terms[i] ? node_at(stepper->workspace, terms[i]) + 1 : NULL;
    return count_sum(stepper->counting, counts, sum);
}

__attribute__((noinline)) static node_id add_leaves(const struct stepper *stepper, const node_id terms[3]) {
    uint64_t sum[MOST_PLANES * PLANE_WORDS];
    return leaf_of_counts(stepper, sum_leaves(stepper, terms, sum), sum);
}

static node_id add(const struct stepper *stepper, node_id a, node_id b, node_id c, unsigned order) {
    node_id most = MAX(MAX(a, b), c), least = MIN(MIN(a, b), c), result;
    const node_id terms[3] = {most, a ^ b ^ c ^ most ^ least, least};
    if (!terms[1]) return most;
    if (!order) return add_leaves(stepper, terms);
    struct workspace *workspace = stepper->workspace;
    struct question question = {terms[0], terms[1], terms[2]};
    if (recall(workspace, question, &result)) return result;
    uint32_t at[3], end[3];
    for (unsigned i = 0; i < 3; i++) {
        at[i] = terms[i] + 1;
        end[i] = at[i] + (terms[i] ? node_length(node_at(workspace, terms[i])) : 0);
    }
    size_t mark = workspace->stack.used;
    bool has_light = false;
    for (;;) {
        uint64_t edges[3];
        for (unsigned i = 0; i < 3; i++) edges[i] = at[i] < end[i] ? *node_at(workspace, at[i]) : UINT64_MAX;
        uint64_t nearest = MIN(MIN(edges[0], edges[1]), edges[2]);
        if (nearest == UINT64_MAX) break;
        node_id children[3];
        for (unsigned i = 0; i < 3; i++) {
            bool is_taken = edge_distance(edges[i]) == edge_distance(nearest);
            children[i] = is_taken ? edge_child(edges[i]) : NO_NODE;
            at[i] += is_taken;
        }
        node_id child = add(stepper, children[0], children[1], children[2], order - 1);
        has_light |= is_light(workspace, child);
        push_edge(workspace, edge_distance(nearest), child);
    }
    return remember(workspace, question, node_finish(workspace, mark, order, has_light));
}

__attribute__((noinline)) static node_id fate_of_sum(const struct stepper *stepper, const node_id terms[3]) {
    uint64_t sum[MOST_PLANES * PLANE_WORDS], fate[2 * PLANE_WORDS];
    if (sum_leaves(stepper, terms, sum) != LIGHT || !count_fate(stepper->counting, sum, fate)) return NO_NODE;
    return node_intern(stepper->workspace, node_header(COUNT_OF(fate), 0, false), fate);
}

static node_id spread(const struct stepper *stepper, node_id counts, unsigned order, uint32_t farthest);

/* The fates of the classes whose largest distance is the given one. A cell has neighbours at three distances on that
 * axis, and their slices add up to counts of one order less. The mirror makes -1 the same as 1. */
static node_id spread_from(const struct stepper *stepper, node_id counts, unsigned order, uint32_t distance) {
    struct workspace *workspace = stepper->workspace;
    node_id slices[3];
    slices[2] = diagram_slice(workspace, counts, distance + 1, distance + 1);
    slices[1] = diagram_slice(workspace, counts, distance, distance + 1);
    slices[0] = distance ? diagram_slice(workspace, counts, distance - 1, distance + 1) : slices[2];
    if (!is_light(workspace, slices[0]) && !is_light(workspace, slices[1]) && !is_light(workspace, slices[2]))
        return NO_NODE;
    if (order == 1) return fate_of_sum(stepper, slices);
    return spread(stepper, add(stepper, slices[0], slices[1], slices[2], order - 1), order - 1, distance);
}

/* Counts along the folded axes, and gives the fates of the classes up to `farthest`. Counts only grow, so nothing
 * lives where none is light. */
static node_id spread(const struct stepper *stepper, node_id counts, unsigned order, uint32_t farthest) {
    struct workspace *workspace = stepper->workspace;
    if (!is_light(workspace, counts)) return NO_NODE;
    if (!order) return fate_of_sum(stepper, (node_id[3]){counts});
    farthest = MIN(farthest, node_farthest(node_at(workspace, counts)) + 1);
    struct question question = {counts, farthest, SPREAD};
    node_id result;
    if (recall(workspace, question, &result)) return result;
    size_t mark = workspace->stack.used;
    for (uint32_t i = 1, distance = 0; i <= node_length(node_at(workspace, counts)); i++) {
        uint64_t edge = node_at(workspace, counts)[i];
        if (!is_light(workspace, edge_child(edge))) continue;
        for (distance = MAX(distance + 1, edge_distance(edge)) - 1; distance <= MIN(edge_distance(edge) + 1, farthest);
             distance++)
            push_edge(workspace, distance, spread_from(stepper, counts, order, distance));
    }
    return remember(workspace, question, node_finish(workspace, mark, order, false));
}

/* Chooses between the two fates of each cell, by whether it was alive before. */
static node_id apply(struct workspace *workspace, node_id fates, node_id before) {
    const uint64_t *words = node_at(workspace, fates), *old = before ? node_at(workspace, before) : NULL;
    unsigned order = node_order(words);
    if (!order) {
        uint64_t plane[PLANE_WORDS];
        for (unsigned i = 0; i < PLANE_WORDS; i++) {
            uint64_t alive = old ? old[1 + i] : 0;
            plane[i] = (words[1 + i] & ~alive) | (words[1 + PLANE_WORDS + i] & alive);
        }
        return leaf_of(workspace, plane);
    }
    struct question question = {fates, before, APPLY};
    node_id result;
    if (recall(workspace, question, &result)) return result;
    size_t mark = workspace->stack.used;
    for (uint32_t i = 1, length = node_length(words), at = 1, old_length = old ? node_length(old) : 0; i <= length;
         i++) {
        uint64_t edge = node_at(workspace, fates)[i];
        old = node_at(workspace, before);
        while (at <= old_length && edge_distance(old[at]) < edge_distance(edge)) at++;
        bool was_there = at <= old_length && edge_distance(old[at]) == edge_distance(edge);
        push_edge(workspace, edge_distance(edge),
                  apply(workspace, edge_child(edge), was_there ? edge_child(old[at]) : NO_NODE));
    }
    return remember(workspace, question, node_finish(workspace, mark, order, false));
}

struct generation {
    const struct atlas *atlas;
    const struct counting *counting;
    struct atlas *next;
};

static void advance_patch(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    const struct generation *generation = job;
    const struct atlas *atlas = generation->atlas;
    struct patch *patch = &generation->next->patches[task];
    struct stepper stepper = {.workspace = workspace, .counting = generation->counting};
    unsigned around = patches_around(atlas->own_axes), count = 0;
    uint64_t parts[MOST_AROUND];
    for (unsigned which = 0; which < around; which++) {
        struct place place = place_around(atlas->own_axes, &patch->place, which);
        const struct frozen *cells = stepper.around[which] = atlas_cells(atlas, &place);
        if (cells && cells->touches >> (around - 1 - which) & 1) parts[count++] = edge_to(which, cells->root);
    }
    workspace->serial++;
    node_id counts = gather(&stepper, parts, count, atlas->folded_axes);
    node_id fates = spread(&stepper, counts, atlas->folded_axes, UINT32_MAX);
    if (!fates) return;
    node_id cells = apply(workspace, fates, diagram_thaw(workspace, stepper.around[around / 2], NULL));
    patch->cells = diagram_freeze(workspace, cells, atlas->own_axes);
}

static ndlife_status claim_touched(const struct atlas *atlas, const struct patch *patch, struct atlas *next) {
    for (uint32_t touches = patch->cells ? patch->cells->touches : 0; touches; touches &= touches - 1) {
        struct place place = place_around(atlas->own_axes, &patch->place, (unsigned)__builtin_ctz(touches));
        TRY(atlas_claim(next, &place, &(size_t){0}));
    }
    return NDLIFE_OK;
}

ndlife_status atlas_advance(const struct atlas *atlas, const struct counting *counting, struct crew *crew,
                            struct atlas *next) {
    for (size_t i = 0; i < atlas->count; i++) TRY(claim_touched(atlas, &atlas->patches[i], next));
    TRY(crew_run(crew, next->count, atlas_words(atlas), advance_patch, &(struct generation){atlas, counting, next}));
    for (size_t i = 0; i < next->count; i++)
        if (next->patches[i].cells && !patch_is_in_range(atlas->own_axes, &next->patches[i].place))
            return FAIL(atlas->context, NDLIFE_OUT_OF_RANGE, ENGINE_PAST_THE_EDGE);
    if (atlas_farthest(next) <= MOST_DISTANCE) return NDLIFE_OK;
    return FAIL(atlas->context, NDLIFE_OUT_OF_RANGE,
                "the next generation has a cell past %d on a folded axis, which is as far as fold reaches",
                MOST_DISTANCE);
}
