#include "engines/fold/census.h"

#include "base/memory.h"
#include "base/watch.h"

#include <stdlib.h>
#include <string.h>

static int compare_distances(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void sort_distances(struct window *window) {
    size_t kept = 0;
    qsort(window->distances, window->distance_count, sizeof *window->distances, compare_distances);
    for (size_t i = 0; i < window->distance_count; i++)
        if (!kept || window->distances[i] != window->distances[kept - 1])
            window->distances[kept++] = window->distances[i];
    window->distance_count = kept;
}

enum { RECENT = 4096 };

struct listing {
    struct window *window;
    size_t capacity;
    uint32_t recent[RECENT]; /* distances plus 1, which keep most repeats out of the list */
};

static ndlife_status list_distance(struct listing *listing, uint32_t distance) {
    struct window *window = listing->window;
    if (listing->recent[distance % RECENT] == distance + 1) return NDLIFE_OK;
    listing->recent[distance % RECENT] = distance + 1;
    if (window->distance_count == listing->capacity) {
        if (listing->capacity) sort_distances(window);
        listing->capacity = 2 * window->distance_count + 64;
        uint32_t *grown = memory_resize(window->atlas->context, window->distances, listing->capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        window->distances = grown;
    }
    window->distances[window->distance_count++] = distance;
    return NDLIFE_OK;
}

static ndlife_status list_distances(struct window *window) {
    struct listing listing = {.window = window};
    struct watch watch = {.context = window->atlas->context};
    for (size_t i = 0; i < window->atlas->count; i++) {
        const struct frozen *cells = window->atlas->patches[i].cells;
        TRY(watch_tick(&watch, cells ? cells->size : 1));
        for (uint32_t at = 1; cells && at < cells->size; at += 1 + node_length(cells->words + at))
            for (uint32_t edge = 1; node_order(cells->words + at) && edge <= node_length(cells->words + at); edge++)
                TRY(list_distance(&listing, edge_distance(cells->words[at + edge])));
    }
    if (window->distance_count) sort_distances(window);
    return NDLIFE_OK;
}

ndlife_status window_new(const struct atlas *atlas, const struct box *box, bool with_distances, struct window **made) {
    struct window *window = *made = memory_new(atlas->context, 1, sizeof *window);
    if (!window) return NDLIFE_OUT_OF_MEMORY;
    window->atlas = atlas;
    window->box = *box;
    int64_t farthest = atlas_farthest(atlas);
    size_t axis_bits = (size_t)(64 - __builtin_clzll(2 * (uint64_t)farthest + 1));
    window->limbs = DIVIDE_UP(atlas->folded_axes * axis_bits + 9, 64);
    for (unsigned axis = atlas->own_axes + atlas->folded_axes; axis-- > atlas->own_axes;)
        if (box->min[axis] > -farthest || box->max[axis] < farthest) window->narrow_axes[window->narrow_count++] = axis;
    for (unsigned n = 0; n <= atlas->folded_axes; n++)
        for (unsigned k = 0; k <= n; k++)
            window->binomials[n][k] = k && n ? window->binomials[n - 1][k - 1] + window->binomials[n - 1][k] : 1;
    return with_distances || window->narrow_count ? list_distances(window) : NDLIFE_OK;
}

void window_free(struct window *window) {
    if (!window) return;
    memory_free(window->atlas->context, window->distances);
    memory_free(window->atlas->context, window);
}

node_id window_thaw(const struct window *window, struct workspace *workspace, const struct patch *patch) {
    uint64_t mask[PLANE_WORDS];
    if (!patch->cells) return NO_NODE;
    patch_mask(window->atlas->own_axes, &patch->place, &window->box, mask);
    return plane_is_empty(mask) ? NO_NODE : diagram_thaw(workspace, patch->cells, mask);
}

/* What is kept in the workspace for a node that has cells. Two numbers follow: all its cells, and those under any edge
 * but the last. The second, and `last_edge`, only serve count_all. */
struct tally {
    uint64_t extent[PLANE_WORDS];
    uint64_t last_edge; /* to the child's tally; 0 for a leaf */
    uint64_t numbers[2 * BIG_LIMBS];
};

struct counter {
    const struct window *window;
    struct workspace *workspace;
    struct box *bounds; /* grows on the folded axes, unless null */
};

static const struct tally *tally_at(const struct counter *counter, node_id tally) {
    return (const struct tally *)node_at(counter->workspace, tally);
}

static void begin_tally(const struct counter *counter, struct tally *tally) {
    memset(tally, 0, offsetof(struct tally, numbers) + 2 * counter->window->limbs * sizeof(uint64_t));
}

static node_id keep_tally(const struct counter *counter, const struct tally *tally) {
    if (plane_is_empty(tally->extent)) return NO_NODE;
    return workspace_keep(counter->workspace, (const uint64_t *)tally,
                          offsetof(struct tally, numbers) / sizeof(uint64_t) + 2 * counter->window->limbs);
}

/* A class in which exactly c of n axes are at the largest distance has C(n, c) ways to pick them, and 2^c to sign
 * them. Such classes follow c - 1 more edges of that distance, each the last of its node. */
static void add_edge(const struct counter *counter, unsigned order, uint64_t edge, struct tally *sum) {
    size_t limbs = counter->window->limbs;
    uint32_t distance = edge_distance(edge);
    const struct tally *tally = tally_at(counter, edge_child(edge));
    for (unsigned i = 0; i < PLANE_WORDS; i++) sum->extent[i] |= tally->extent[i];
    for (unsigned c = 1;; c++, tally = tally_at(counter, edge_child(tally->last_edge))) {
        bool goes_on = tally->last_edge && edge_distance(tally->last_edge) == distance;
        limbs_add_product(sum->numbers, tally->numbers + (goes_on ? limbs : 0), limbs,
                          (unsigned __int128)counter->window->binomials[order][c] << (distance ? c : 0));
        if (!goes_on) return;
    }
}

/* With all the node's axes free. */
static node_id count_all(const struct counter *counter, node_id node) {
    struct workspace *workspace = counter->workspace;
    struct question question = {node, 0, COUNT_ALL};
    node_id result;
    if (recall(workspace, question, &result)) return result;
    size_t limbs = counter->window->limbs;
    unsigned order = node_order(node_at(workspace, node));
    struct tally tally;
    begin_tally(counter, &tally);
    for (uint32_t i = 0; i < node_length(node_at(workspace, node)); i++) {
        uint64_t word = node_at(workspace, node)[1 + i];
        if (!order) {
            tally.extent[i] = word;
            tally.numbers[0] += (uint64_t)__builtin_popcountll(word);
            continue;
        }
        tally.last_edge = edge_to(edge_distance(word), count_all(counter, edge_child(word)));
        if (workspace->status) return NO_NODE;
        memcpy(tally.numbers + limbs, tally.numbers, limbs * sizeof(uint64_t));
        add_edge(counter, order, tally.last_edge, &tally);
    }
    return remember(workspace, question, keep_tally(counter, &tally));
}

static void note_coordinate(const struct counter *counter, unsigned axis, int64_t coordinate) {
    if (!counter->bounds) return;
    counter->bounds->min[axis] = MIN(counter->bounds->min[axis], coordinate);
    counter->bounds->max[axis] = MAX(counter->bounds->max[axis], coordinate);
}

static void note_free_axes(const struct counter *counter, int64_t farthest) {
    const struct window *window = counter->window;
    unsigned narrow = 0, own_axes = window->atlas->own_axes;
    for (unsigned axis = own_axes + window->atlas->folded_axes; counter->bounds && axis-- > own_axes;) {
        if (narrow < window->narrow_count && window->narrow_axes[narrow] == axis) {
            narrow++;
            continue;
        }
        note_coordinate(counter, axis, -farthest);
        note_coordinate(counter, axis, farthest);
    }
}

/* Fixes the narrow axes from the given one on, at each coordinate in turn. */
static node_id count_window(const struct counter *counter, node_id node, unsigned narrow) {
    const struct window *window = counter->window;
    struct workspace *workspace = counter->workspace;
    if (!node) return NO_NODE;
    int64_t farthest = node_farthest(node_at(workspace, node));
    if (narrow == window->narrow_count) {
        note_free_axes(counter, farthest);
        return count_all(counter, node);
    }
    struct question question = {node, narrow, COUNT_WINDOW};
    node_id result;
    if (recall(workspace, question, &result)) return result;
    struct tally sum;
    begin_tally(counter, &sum);
    unsigned axis = window->narrow_axes[narrow];
    int64_t min = window->box.min[axis], max = window->box.max[axis];
    for (size_t i = 0; i < window->distance_count && window->distances[i] <= farthest; i++) {
        int64_t distance = window->distances[i];
        bool has_above = min <= distance && distance <= max,
             has_below = distance && min <= -distance && -distance <= max;
        if (!has_above && !has_below) continue;
        node_id part = count_window(counter, diagram_remove(workspace, node, (uint32_t)distance), narrow + 1);
        if (!part) continue;
        const struct tally *tally = tally_at(counter, part);
        for (unsigned word = 0; word < PLANE_WORDS; word++) sum.extent[word] |= tally->extent[word];
        limbs_add_product(sum.numbers, tally->numbers, window->limbs, (unsigned)has_above + has_below);
        note_coordinate(counter, axis, has_above ? distance : -distance);
        note_coordinate(counter, axis, has_below ? -distance : distance);
    }
    return remember(workspace, question, keep_tally(counter, &sum));
}

bool window_meets(const struct window *window, struct workspace *workspace, node_id node) {
    if (!node) return false;
    unsigned narrow = window->narrow_count, end = window->atlas->own_axes + node_order(node_at(workspace, node));
    while (narrow && window->narrow_axes[narrow - 1] < end) narrow--;
    return narrow == window->narrow_count || count_window(&(struct counter){window, workspace, NULL}, node, narrow);
}

struct survey {
    const struct window *window;
    struct census *parts; /* one for each worker */
};

static void survey_patch(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    const struct survey *survey = job;
    const struct window *window = survey->window;
    const struct patch *patch = &window->atlas->patches[task];
    struct census *census = &survey->parts[worker];
    struct counter counter = {window, workspace, &census->bounds};
    node_id counted = count_window(&counter, window_thaw(window, workspace, patch), 0);
    if (!counted) return;
    const struct tally *tally = tally_at(&counter, counted);
    struct big cells = {0};
    memcpy(cells.limbs, tally->numbers, window->limbs * sizeof(uint64_t));
    limbs_add_product(census->population.limbs, cells.limbs, window->limbs + 1, 1);
    patch_extend(window->atlas->own_axes, &patch->place, tally->extent, &census->bounds);
}

static ndlife_status survey_all(const struct window *window, struct census *census) {
    const struct atlas *atlas = window->atlas;
    ndlife_context *context = atlas->context;
    struct survey survey = {window, memory_new(context, context->threads, sizeof *survey.parts)};
    if (!survey.parts) return NDLIFE_OUT_OF_MEMORY;
    *census = (struct census){.bounds = empty_box};
    for (unsigned worker = 0; worker < context->threads; worker++) survey.parts[worker] = *census;
    struct crew crew = {.context = context};
    ndlife_status status = crew_run(&crew, atlas->count, atlas_words(atlas), survey_patch, &survey);
    crew_free(&crew);
    for (const struct census *part = survey.parts; part < survey.parts + context->threads; part++) {
        if (!big_saturated(&part->population)) continue;
        limbs_add_product(census->population.limbs, part->population.limbs, BIG_LIMBS, 1);
        box_extend(&census->bounds, atlas->own_axes + atlas->folded_axes, part->bounds.min, 1);
        box_extend(&census->bounds, atlas->own_axes + atlas->folded_axes, part->bounds.max, 1);
    }
    memory_free(context, survey.parts);
    return status;
}

ndlife_status atlas_census(const struct atlas *atlas, const struct box *box, struct census *census) {
    struct window *window;
    ndlife_status status = window_new(atlas, box, false, &window);
    if (!status) status = survey_all(window, census);
    window_free(window);
    return status;
}
