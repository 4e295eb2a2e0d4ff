/* One generation, a patch at a time: count along the own axes, then along the folded ones, then apply the rule. */
#include "engines/fold/generation.h"

#include "base/memory.h"

struct stepper {
    struct workspace *workspace;
    const struct counting *counting;
    const struct frozen *around[MOST_AROUND];
    uint64_t mask[PLANE_WORDS]; /* the positions that are wanted */
};

static node_id leaf_of_counts(const struct stepper *stepper, enum saturation saturation, const uint64_t *count) {
    if (saturation == ALL_ZERO) return NO_NODE;
    return node_intern(stepper->workspace,
                       node_header(stepper->counting->planes * PLANE_WORDS, 0, saturation == UNSATURATED), count);
}

static bool is_unsaturated(const struct workspace *workspace, node_id node) {
    return node && node_is_unsaturated(node_at(workspace, node));
}

/* A part is a node of an adjacent patch's diagram. It is packed like an edge, with the patch's number as the
 * distance. */
static const uint64_t *part_at(const struct stepper *stepper, uint64_t part) {
    return stepper->around[edge_distance(part)]->words + edge_child(part);
}

__attribute__((noinline)) static node_id count_own_leaves(const struct stepper *stepper, const uint64_t *parts,
                                                          unsigned count) {
    const uint64_t *planes[MOST_AROUND] = {0};
    uint64_t sum[MOST_PLANES * PLANE_WORDS];
    for (unsigned i = 0; i < count; i++) planes[edge_distance(parts[i])] = part_at(stepper, parts[i]) + 1;
    return leaf_of_counts(stepper, count_around(stepper->counting, planes, stepper->mask, sum), sum);
}

/* Walks the diagrams of the patches around together, and gives each class's counts along the own axes. */
static node_id count_own(const struct stepper *stepper, const uint64_t *parts, unsigned count, unsigned height) {
    enum { NO_HEIGHT = UINT8_MAX };
    if (!height) return count_own_leaves(stepper, parts, count);
    struct workspace *workspace = stepper->workspace;
    struct memo_key key = {node_intern(workspace, node_header(count, NO_HEIGHT, false), parts), workspace->serial,
                           COUNT_OWN};
    node_id result;
    if (memo_find(workspace, key, &result)) return result;
    const uint64_t *edges[MOST_AROUND], *ends[MOST_AROUND];
    uint64_t distance = UINT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        edges[i] = part_at(stepper, parts[i]) + 1;
        ends[i] = edges[i] + node_length(edges[i] - 1);
        distance = MIN(distance, edge_distance(*edges[i]));
    }
    size_t mark = workspace->stack.used;
    bool has_unsaturated = false;
    while (distance != UINT64_MAX) {
        uint64_t children[MOST_AROUND], next = UINT64_MAX;
        unsigned child_count = 0;
        for (unsigned i = 0; i < count; i++) {
            if (edges[i] < ends[i] && edge_distance(*edges[i]) == distance)
                children[child_count++] = edge_to(edge_distance(parts[i]), edge_child(*edges[i]++));
            if (edges[i] < ends[i]) next = MIN(next, edge_distance(*edges[i]));
        }
        node_id child = count_own(stepper, children, child_count, height - 1);
        has_unsaturated |= is_unsaturated(workspace, child);
        push_edge(workspace, (uint32_t)distance, child);
        distance = next;
    }
    return memo_store(workspace, key, node_finish(workspace, mark, height, has_unsaturated));
}

static enum saturation sum_leaves(const struct stepper *stepper, const node_id terms[3], uint64_t *sum) {
    const uint64_t *counts[3];
    for (unsigned i = 0; i < 3; i++) counts[i] = terms[i] ? node_at(stepper->workspace, terms[i]) + 1 : NULL;
    return count_sum(stepper->counting, counts, sum);
}

__attribute__((noinline)) static node_id add_leaves(const struct stepper *stepper, const node_id terms[3]) {
    uint64_t sum[MOST_PLANES * PLANE_WORDS];
    return leaf_of_counts(stepper, sum_leaves(stepper, terms, sum), sum);
}

static node_id add(const struct stepper *stepper, node_id a, node_id b, node_id c, unsigned height) {
    node_id most = MAX(MAX(a, b), c), least = MIN(MIN(a, b), c), result;
    const node_id terms[3] = {most, a ^ b ^ c ^ most ^ least, least};
    if (!terms[1]) return most;
    if (!height) return add_leaves(stepper, terms);
    struct workspace *workspace = stepper->workspace;
    struct memo_key key = {terms[0], terms[1], terms[2]};
    if (memo_find(workspace, key, &result)) return result;
    size_t mark = workspace->stack.used;
    bool has_unsaturated = false;
    struct merge merge = merge_of(workspace, terms);
    node_id children[3];
    for (uint32_t distance; merge_next(workspace, &merge, &distance, children);) {
        node_id child = add(stepper, children[0], children[1], children[2], height - 1);
        has_unsaturated |= is_unsaturated(workspace, child);
        push_edge(workspace, distance, child);
    }
    return memo_store(workspace, key, node_finish(workspace, mark, height, has_unsaturated));
}

__attribute__((noinline)) static node_id outcomes_of_sum(const struct stepper *stepper, const node_id terms[3]) {
    uint64_t sum[MOST_PLANES * PLANE_WORDS], outcomes[2 * PLANE_WORDS];
    if (sum_leaves(stepper, terms, sum) != UNSATURATED || !count_outcomes(stepper->counting, sum, outcomes))
        return NO_NODE;
    return node_intern(stepper->workspace, node_header(COUNT_OF(outcomes), 0, false), outcomes);
}

static node_id count_folded(const struct stepper *stepper, node_id counts, unsigned height, uint32_t farthest);

/* The outcomes of the classes whose largest distance is the given one. A cell has neighbours at three distances on that
 * axis, and the sum of their slices is a diagram one lower. By symmetry, distance -1 is the same as 1. */
static node_id count_folded_at(const struct stepper *stepper, node_id counts, unsigned height, uint32_t distance) {
    struct workspace *workspace = stepper->workspace;
    node_id slices[3];
    slices[2] = diagram_slice(workspace, counts, distance + 1, distance + 1);
    slices[1] = diagram_slice(workspace, counts, distance, distance + 1);
    slices[0] = distance ? diagram_slice(workspace, counts, distance - 1, distance + 1) : slices[2];
    if (!is_unsaturated(workspace, slices[0]) && !is_unsaturated(workspace, slices[1]) &&
        !is_unsaturated(workspace, slices[2]))
        return NO_NODE;
    if (height == 1) return outcomes_of_sum(stepper, slices);
    return count_folded(stepper, add(stepper, slices[0], slices[1], slices[2], height - 1), height - 1, distance);
}

/* Counts along the folded axes, and gives the outcomes (see count_outcomes) of the classes up to `farthest`. Sums only
 * grow, so nothing lives where every count is saturated or 0. */
static node_id count_folded(const struct stepper *stepper, node_id counts, unsigned height, uint32_t farthest) {
    struct workspace *workspace = stepper->workspace;
    if (!is_unsaturated(workspace, counts)) return NO_NODE;
    if (!height) return outcomes_of_sum(stepper, (node_id[3]){counts});
    farthest = MIN(farthest, node_farthest(node_at(workspace, counts)) + 1);
    struct memo_key key = {counts, farthest, COUNT_FOLDED};
    node_id result;
    if (memo_find(workspace, key, &result)) return result;
    size_t mark = workspace->stack.used;
    for (uint32_t i = 1, distance = 0; i <= node_length(node_at(workspace, counts)); i++) {
        uint64_t edge = node_at(workspace, counts)[i];
        if (!is_unsaturated(workspace, edge_child(edge))) continue;
        for (distance = MAX(distance + 1, edge_distance(edge)) - 1; distance <= MIN(edge_distance(edge) + 1, farthest);
             distance++)
            push_edge(workspace, distance, count_folded_at(stepper, counts, height, distance));
    }
    return memo_store(workspace, key, node_finish(workspace, mark, height, false));
}

/* Chooses between the birth plane and the survival plane, by whether each cell was alive before. */
static node_id apply(struct workspace *workspace, node_id outcomes, node_id before) {
    const uint64_t *words = node_at(workspace, outcomes), *old = before ? node_at(workspace, before) : NULL;
    unsigned height = node_height(words);
    if (!height) {
        uint64_t plane[PLANE_WORDS];
        for (unsigned i = 0; i < PLANE_WORDS; i++) {
            uint64_t alive = old ? old[1 + i] : 0;
            plane[i] = (words[1 + i] & ~alive) | (words[1 + PLANE_WORDS + i] & alive);
        }
        return leaf_of(workspace, plane);
    }
    struct memo_key key = {outcomes, before, APPLY};
    node_id result;
    if (memo_find(workspace, key, &result)) return result;
    size_t mark = workspace->stack.used;
    struct merge merge = merge_of(workspace, (node_id[3]){outcomes, before});
    node_id children[3];
    for (uint32_t distance; merge_next(workspace, &merge, &distance, children);)
        if (children[0]) push_edge(workspace, distance, apply(workspace, children[0], children[1]));
    return memo_store(workspace, key, node_finish(workspace, mark, height, false));
}

/* Patches are cut into bands of positions only for threads that would be idle, since four bands are about twice the
 * work of one patch. */
struct generation {
    const struct patch_map *map;
    const struct counting *counting;
    struct patch_map *next;
    unsigned bands;
    struct frozen **made; /* for each band of each patch */
};

/* Looking for duplicate nodes doubles the time, and pays only if there are many. */
static bool repays_sharing(const struct stepper *stepper, const uint64_t *parts, unsigned count, unsigned folded_axes) {
    enum { MOST_UNSHARED_AXES = 8 };
    uint64_t classes = 0, words = 0;
    for (unsigned i = 0; i < count; i++) {
        classes += stepper->around[edge_distance(parts[i])]->classes;
        words += stepper->around[edge_distance(parts[i])]->size;
    }
    return folded_axes > MOST_UNSHARED_AXES || classes > words;
}

static void advance_band(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    const struct generation *generation = job;
    const struct patch_map *map = generation->map;
    struct patch *patch = &generation->next->patches[task / generation->bands];
    struct stepper stepper = {.workspace = workspace, .counting = generation->counting};
    plane_of_band((unsigned)(task % generation->bands), generation->bands, stepper.mask);
    uint64_t parts[MOST_AROUND];
    unsigned count = 0;
    for (uint32_t rest = patch->touched_by; rest; rest &= rest - 1) {
        unsigned which = (unsigned)__builtin_ctz(rest);
        struct patch_coordinates coordinates = coordinates_around(map->own_axes, &patch->coordinates, which);
        stepper.around[which] = patch_map_cells(map, &coordinates);
        parts[count++] = edge_to(which, stepper.around[which]->root);
    }
    workspace->serial++;
    workspace->skips_sharing = !repays_sharing(&stepper, parts, count, map->folded_axes);
    node_id counts = count_own(&stepper, parts, count, map->folded_axes);
    node_id outcomes = count_folded(&stepper, counts, map->folded_axes, UINT32_MAX);
    const struct frozen *own = outcomes ? stepper.around[patches_around(map->own_axes) / 2] : NULL;
    node_id before = diagram_thaw(workspace, own, stepper.mask);
    workspace->skips_sharing = false;
    struct frozen **made = generation->made ? &generation->made[task] : &patch->cells;
    if (outcomes) *made = diagram_freeze(workspace, apply(workspace, outcomes, before), map->own_axes);
}

static void join_bands(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    const struct generation *generation = job;
    node_id cells = NO_NODE;
    for (size_t i = task * generation->bands; i < (task + 1) * generation->bands; i++)
        cells = diagram_unite(workspace, cells, diagram_thaw(workspace, generation->made[i], NULL));
    generation->next->patches[task].cells = diagram_freeze(workspace, cells, generation->map->own_axes);
}

static ndlife_status advance_patches(struct generation *generation, struct worker_pool *workers) {
    enum { WORDS_WORTH_CUTTING = 1024, MOST_BANDS = 16 };
    ndlife_context *context = workers->context;
    size_t patches = generation->next->count, words = patch_map_words(generation->map);
    for (generation->bands = 1; words >= WORDS_WORTH_CUTTING && generation->bands < MOST_BANDS &&
                                2 * patches * generation->bands <= context->threads;)
        generation->bands *= 2;
    if (generation->bands == 1) return worker_pool_run(workers, patches, words, advance_band, generation);
    size_t bands = patches * generation->bands;
    generation->made = memory_new(context, bands, sizeof *generation->made);
    if (!generation->made) return NDLIFE_OUT_OF_MEMORY;
    ndlife_status status = worker_pool_run(workers, bands, words, advance_band, generation);
    if (!status) status = worker_pool_run(workers, patches, words, join_bands, generation);
    for (size_t i = 0; i < bands; i++) memory_free(context, generation->made[i]);
    memory_free(context, generation->made);
    return status;
}

static ndlife_status insert_touched(const struct patch_map *map, const struct patch *patch, struct patch_map *next) {
    for (uint32_t touches = patch->cells ? patch->cells->touches : 0; touches; touches &= touches - 1) {
        unsigned which = (unsigned)__builtin_ctz(touches);
        struct patch_coordinates coordinates = coordinates_around(map->own_axes, &patch->coordinates, which);
        size_t number;
        TRY(patch_map_insert(next, &coordinates, &number));
        next->patches[number].touched_by |= 1U << (patches_around(map->own_axes) - 1 - which);
    }
    return NDLIFE_OK;
}

ndlife_status patch_map_advance(const struct patch_map *map, const struct counting *counting,
                                struct worker_pool *workers, struct patch_map *next) {
    for (size_t i = 0; i < map->count; i++) TRY(insert_touched(map, &map->patches[i], next));
    TRY(advance_patches(&(struct generation){.map = map, .counting = counting, .next = next}, workers));
    for (size_t i = 0; i < next->count; i++)
        if (next->patches[i].cells && !patch_is_in_range(map->own_axes, &next->patches[i].coordinates))
            return FAIL(map->context, NDLIFE_OUT_OF_RANGE, ENGINE_PAST_THE_EDGE);
    if (patch_map_farthest(next) <= MOST_DISTANCE) return NDLIFE_OK;
    return FAIL(map->context, NDLIFE_OUT_OF_RANGE,
                "the next generation has a cell past %d on a folded axis, which is as far as fold reaches",
                MOST_DISTANCE);
}
