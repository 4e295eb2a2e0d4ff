/* One generation, a patch at a time: count along the own axes, then along the folded ones, then apply the rule. */
#include "engines/fold/atlas.h"

#include "base/memory.h"

struct stepper {
    struct workspace *workspace;
    const struct counting *counting;
    const struct frozen *around[MOST_AROUND];
    uint64_t mask[PLANE_WORDS]; /* the positions that are wanted */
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
    return leaf_of_counts(stepper, count_around(stepper->counting, planes, stepper->mask, sum), sum);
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
    size_t mark = workspace->stack.used;
    bool has_light = false;
    struct merge merge = merge_of(workspace, terms);
    node_id children[3];
    for (uint32_t distance; merge_next(workspace, &merge, &distance, children);) {
        node_id child = add(stepper, children[0], children[1], children[2], order - 1);
        has_light |= is_light(workspace, child);
        push_edge(workspace, distance, child);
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
    struct merge merge = merge_of(workspace, (node_id[3]){fates, before});
    node_id children[3];
    for (uint32_t distance; merge_next(workspace, &merge, &distance, children);)
        if (children[0]) push_edge(workspace, distance, apply(workspace, children[0], children[1]));
    return remember(workspace, question, node_finish(workspace, mark, order, false));
}

/* Patches are cut into strips of positions only for threads that would be idle, since four strips are about twice the
 * work of one patch. */
struct generation {
    const struct atlas *atlas;
    const struct counting *counting;
    struct atlas *next;
    unsigned strips;
    struct frozen **made; /* for each strip of each patch */
};

/* Looking for twins doubles the time, and is repaid only if there are many. */
static bool repays_sharing(const struct stepper *stepper, const uint64_t *parts, unsigned count, unsigned folded_axes) {
    enum { MOST_UNSHARED_AXES = 8 };
    uint64_t classes = 0, words = 0;
    for (unsigned i = 0; i < count; i++) {
        classes += stepper->around[edge_distance(parts[i])]->classes;
        words += stepper->around[edge_distance(parts[i])]->size;
    }
    return folded_axes > MOST_UNSHARED_AXES || classes > words;
}

static void advance_strip(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    const struct generation *generation = job;
    const struct atlas *atlas = generation->atlas;
    struct patch *patch = &generation->next->patches[task / generation->strips];
    struct stepper stepper = {.workspace = workspace, .counting = generation->counting};
    plane_of_strip((unsigned)(task % generation->strips), generation->strips, stepper.mask);
    uint64_t parts[MOST_AROUND];
    unsigned count = 0;
    for (uint32_t rest = patch->touched_by; rest; rest &= rest - 1) {
        unsigned which = (unsigned)__builtin_ctz(rest);
        struct place place = place_around(atlas->own_axes, &patch->place, which);
        stepper.around[which] = atlas_cells(atlas, &place);
        parts[count++] = edge_to(which, stepper.around[which]->root);
    }
    workspace->serial++;
    workspace->is_hasty = !repays_sharing(&stepper, parts, count, atlas->folded_axes);
    node_id counts = gather(&stepper, parts, count, atlas->folded_axes);
    node_id fates = spread(&stepper, counts, atlas->folded_axes, UINT32_MAX);
    const struct frozen *own = fates ? stepper.around[patches_around(atlas->own_axes) / 2] : NULL;
    node_id before = diagram_thaw(workspace, own, stepper.mask);
    workspace->is_hasty = false;
    struct frozen **made = generation->made ? &generation->made[task] : &patch->cells;
    if (fates) *made = diagram_freeze(workspace, apply(workspace, fates, before), atlas->own_axes);
}

static void join_strips(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    const struct generation *generation = job;
    node_id cells = NO_NODE;
    for (size_t i = task * generation->strips; i < (task + 1) * generation->strips; i++)
        cells = diagram_unite(workspace, cells, diagram_thaw(workspace, generation->made[i], NULL));
    generation->next->patches[task].cells = diagram_freeze(workspace, cells, generation->atlas->own_axes);
}

static ndlife_status advance_patches(struct generation *generation, struct crew *crew) {
    enum { WORDS_WORTH_CUTTING = 1024, MOST_STRIPS = 16 };
    ndlife_context *context = crew->context;
    size_t patches = generation->next->count, words = atlas_words(generation->atlas);
    for (generation->strips = 1; words >= WORDS_WORTH_CUTTING && generation->strips < MOST_STRIPS &&
                                 2 * patches * generation->strips <= context->threads;)
        generation->strips *= 2;
    if (generation->strips == 1) return crew_run(crew, patches, words, advance_strip, generation);
    size_t strips = patches * generation->strips;
    generation->made = memory_new(context, strips, sizeof *generation->made);
    if (!generation->made) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = crew_run(crew, strips, words, advance_strip, generation);
    if (!status) status = crew_run(crew, patches, words, join_strips, generation);
    for (size_t i = 0; i < strips; i++) memory_free(context, generation->made[i]);
    memory_free(context, generation->made);
    return status;
}

static ndlife_status claim_touched(const struct atlas *atlas, const struct patch *patch, struct atlas *next) {
    for (uint32_t touches = patch->cells ? patch->cells->touches : 0; touches; touches &= touches - 1) {
        unsigned which = (unsigned)__builtin_ctz(touches);
        struct place place = place_around(atlas->own_axes, &patch->place, which);
        size_t number;
        TRY(atlas_claim(next, &place, &number));
        next->patches[number].touched_by |= 1U << (patches_around(atlas->own_axes) - 1 - which);
    }
    return NDLIFE_OK;
}

ndlife_status atlas_advance(const struct atlas *atlas, const struct counting *counting, struct crew *crew,
                            struct atlas *next) {
    for (size_t i = 0; i < atlas->count; i++) TRY(claim_touched(atlas, &atlas->patches[i], next));
    TRY(advance_patches(&(struct generation){.atlas = atlas, .counting = counting, .next = next}, crew));
    for (size_t i = 0; i < next->count; i++)
        if (next->patches[i].cells && !patch_is_in_range(atlas->own_axes, &next->patches[i].place))
            return FAIL(atlas->context, NDLIFE_OUT_OF_RANGE, ENGINE_PAST_THE_EDGE);
    if (atlas_farthest(next) <= MOST_DISTANCE) return NDLIFE_OK;
    return FAIL(atlas->context, NDLIFE_OUT_OF_RANGE,
                "the next generation has a cell past %d on a folded axis, which is as far as fold reaches",
                MOST_DISTANCE);
}
