#include "engines/fold/summary.h"

#include "base/memory.h"
#include "base/watch.h"
#include "engines/fold/worker_pool.h"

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
    uint32_t recent[RECENT]; /* a cache of distances plus 1, which filters out most repeats */
};

static ndlife_status list_distance(struct listing *listing, uint32_t distance) {
    struct window *window = listing->window;
    if (listing->recent[distance % RECENT] == distance + 1) return NDLIFE_OK;
    listing->recent[distance % RECENT] = distance + 1;
    if (window->distance_count == listing->capacity) {
        if (listing->capacity) sort_distances(window);
        listing->capacity = 2 * window->distance_count + 64;
        uint32_t *grown = memory_resize(window->map->context, window->distances, listing->capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        window->distances = grown;
    }
    window->distances[window->distance_count++] = distance;
    return NDLIFE_OK;
}

static ndlife_status list_distances(struct window *window) {
    struct listing listing = {.window = window};
    struct watch watch = {.context = window->map->context};
    for (size_t i = 0; i < window->map->count; i++) {
        const struct frozen *cells = window->map->patches[i].cells;
        TRY(watch_tick(&watch, cells ? cells->size : 1));
        for (uint32_t at = 1; cells && at < cells->size; at += 1 + node_length(cells->words + at))
            for (uint32_t edge = 1; node_height(cells->words + at) && edge <= node_length(cells->words + at); edge++)
                TRY(list_distance(&listing, edge_distance(cells->words[at + edge])));
    }
    if (window->distance_count) sort_distances(window);
    return NDLIFE_OK;
}

ndlife_status window_new(const struct patch_map *map, const struct box *box, bool with_distances,
                         struct window **made) {
    struct window *window = *made = memory_new(map->context, 1, sizeof *window);
    if (!window) return NDLIFE_OUT_OF_MEMORY;
    window->map = map;
    window->box = *box;
    int64_t farthest = patch_map_farthest(map);
    size_t axis_bits = (size_t)(64 - __builtin_clzll(2 * (uint64_t)farthest + 1));
    window->limbs = DIVIDE_UP(map->folded_axes * axis_bits + 9, 64);
    for (unsigned axis = map->own_axes + map->folded_axes; axis-- > map->own_axes;)
        if (box->min[axis] > -farthest || box->max[axis] < farthest) window->narrow_axes[window->narrow_count++] = axis;
    for (unsigned n = 0; n <= map->folded_axes; n++)
        for (unsigned k = 0; k <= n; k++)
            window->binomials[n][k] = k && n ? window->binomials[n - 1][k - 1] + window->binomials[n - 1][k] : 1;
    return with_distances || window->narrow_count ? list_distances(window) : NDLIFE_OK;
}

void window_free(struct window *window) {
    if (!window) return;
    memory_free(window->map->context, window->distances);
    memory_free(window->map->context, window);
}

node_id window_thaw(const struct window *window, struct workspace *workspace, const struct patch *patch) {
    uint64_t mask[PLANE_WORDS];
    if (!patch->cells) return NO_NODE;
    patch_mask(window->map->own_axes, &patch->coordinates, &window->box, mask);
    return plane_is_empty(mask) ? NO_NODE : diagram_thaw(workspace, patch->cells, mask);
}

/* What the workspace keeps for a node that has cells. `numbers` holds two: the count of all its cells, and the count
 * without its last edge. The second, and `last_edge`, only serve count_all. */
struct subtotal {
    uint64_t extent[PLANE_WORDS];
    uint64_t last_edge; /* leads to the child's subtotal; 0 for a leaf */
    uint64_t numbers[2 * BIG_LIMBS];
};

struct counter {
    const struct window *window;
    struct workspace *workspace;
    struct box *bounds; /* grows on the folded axes, unless null */
};

static const struct subtotal *subtotal_at(const struct counter *counter, node_id subtotal) {
    return (const struct subtotal *)node_at(counter->workspace, subtotal);
}

static void begin_subtotal(const struct counter *counter, struct subtotal *subtotal) {
    memset(subtotal, 0, offsetof(struct subtotal, numbers) + 2 * counter->window->limbs * sizeof(uint64_t));
}

static node_id keep_subtotal(const struct counter *counter, const struct subtotal *subtotal) {
    if (plane_is_empty(subtotal->extent)) return NO_NODE;
    return workspace_keep(counter->workspace, (const uint64_t *)subtotal,
                          offsetof(struct subtotal, numbers) / sizeof(uint64_t) + 2 * counter->window->limbs);
}

/* A class in which exactly c of n axes are at the largest distance has C(n, c) ways to pick them, and 2^c to sign
 * them. Such classes follow c - 1 more edges of that distance, each the last of its node. */
static void add_edge(const struct counter *counter, unsigned height, uint64_t edge, struct subtotal *sum) {
    size_t limbs = counter->window->limbs;
    uint32_t distance = edge_distance(edge);
    const struct subtotal *subtotal = subtotal_at(counter, edge_child(edge));
    for (unsigned i = 0; i < PLANE_WORDS; i++) sum->extent[i] |= subtotal->extent[i];
    for (unsigned c = 1;; c++, subtotal = subtotal_at(counter, edge_child(subtotal->last_edge))) {
        bool goes_on = subtotal->last_edge && edge_distance(subtotal->last_edge) == distance;
        limbs_add_product(sum->numbers, subtotal->numbers + (goes_on ? limbs : 0), limbs,
                          (unsigned __int128)counter->window->binomials[height][c] << (distance ? c : 0));
        if (!goes_on) return;
    }
}

/* With all the node's axes free. */
static node_id count_all(const struct counter *counter, node_id node) {
    struct workspace *workspace = counter->workspace;
    struct memo_key key = {node, 0, COUNT_ALL};
    node_id result;
    if (memo_find(workspace, key, &result)) return result;
    size_t limbs = counter->window->limbs;
    unsigned height = node_height(node_at(workspace, node));
    struct subtotal subtotal;
    begin_subtotal(counter, &subtotal);
    for (uint32_t i = 0; i < node_length(node_at(workspace, node)); i++) {
        uint64_t word = node_at(workspace, node)[1 + i];
        if (!height) {
            subtotal.extent[i] = word;
            subtotal.numbers[0] += (uint64_t)__builtin_popcountll(word);
            continue;
        }
        subtotal.last_edge = edge_to(edge_distance(word), count_all(counter, edge_child(word)));
        if (workspace->status) return NO_NODE;
        memcpy(subtotal.numbers + limbs, subtotal.numbers, limbs * sizeof(uint64_t));
        add_edge(counter, height, subtotal.last_edge, &subtotal);
    }
    return memo_store(workspace, key, keep_subtotal(counter, &subtotal));
}

static void note_coordinate(const struct counter *counter, unsigned axis, int64_t coordinate) {
    if (!counter->bounds) return;
    counter->bounds->min[axis] = MIN(counter->bounds->min[axis], coordinate);
    counter->bounds->max[axis] = MAX(counter->bounds->max[axis], coordinate);
}

static void note_free_axes(const struct counter *counter, int64_t farthest) {
    const struct window *window = counter->window;
    unsigned narrow = 0, own_axes = window->map->own_axes;
    for (unsigned axis = own_axes + window->map->folded_axes; counter->bounds && axis-- > own_axes;) {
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
    struct memo_key key = {node, narrow, COUNT_WINDOW};
    node_id result;
    if (memo_find(workspace, key, &result)) return result;
    struct subtotal sum;
    begin_subtotal(counter, &sum);
    unsigned axis = window->narrow_axes[narrow];
    int64_t min = window->box.min[axis], max = window->box.max[axis];
    for (size_t i = 0; i < window->distance_count && window->distances[i] <= farthest; i++) {
        int64_t distance = window->distances[i];
        bool has_above = min <= distance && distance <= max,
             has_below = distance && min <= -distance && -distance <= max;
        if (!has_above && !has_below) continue;
        node_id part = count_window(counter, diagram_remove(workspace, node, (uint32_t)distance), narrow + 1);
        if (!part) continue;
        const struct subtotal *subtotal = subtotal_at(counter, part);
        for (unsigned word = 0; word < PLANE_WORDS; word++) sum.extent[word] |= subtotal->extent[word];
        limbs_add_product(sum.numbers, subtotal->numbers, window->limbs, (unsigned)has_above + has_below);
        note_coordinate(counter, axis, has_above ? distance : -distance);
        note_coordinate(counter, axis, has_below ? -distance : distance);
    }
    return memo_store(workspace, key, keep_subtotal(counter, &sum));
}

bool window_has_cells(const struct window *window, struct workspace *workspace, node_id node) {
    if (!node) return false;
    unsigned narrow = window->narrow_count, end = window->map->own_axes + node_height(node_at(workspace, node));
    while (narrow && window->narrow_axes[narrow - 1] < end) narrow--;
    return narrow == window->narrow_count || count_window(&(struct counter){window, workspace, NULL}, node, narrow);
}

struct summary_job {
    const struct window *window;
    struct big_summary *parts; /* one for each worker */
};

static void summarise_patch(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    const struct summary_job *summary_job = job;
    const struct window *window = summary_job->window;
    const struct patch *patch = &window->map->patches[task];
    struct big_summary *summary = &summary_job->parts[worker];
    struct counter counter = {window, workspace, &summary->bounds};
    node_id counted = count_window(&counter, window_thaw(window, workspace, patch), 0);
    if (!counted) return;
    const struct subtotal *subtotal = subtotal_at(&counter, counted);
    struct big cells = {0};
    memcpy(cells.limbs, subtotal->numbers, window->limbs * sizeof(uint64_t));
    limbs_add_product(summary->population.limbs, cells.limbs, window->limbs + 1, 1);
    patch_extend(window->map->own_axes, &patch->coordinates, subtotal->extent, &summary->bounds);
}

static ndlife_status summarise_window(const struct window *window, struct big_summary *summary) {
    const struct patch_map *map = window->map;
    ndlife_context *context = map->context;
    struct summary_job summary_job = {window, memory_new(context, context->threads, sizeof *summary_job.parts)};
    if (!summary_job.parts) return NDLIFE_OUT_OF_MEMORY;
    *summary = (struct big_summary){.bounds = empty_box};
    for (unsigned worker = 0; worker < context->threads; worker++) summary_job.parts[worker] = *summary;
    struct worker_pool workers = {.context = context};
    ndlife_status status = worker_pool_run(&workers, map->count, patch_map_words(map), summarise_patch, &summary_job);
    worker_pool_free(&workers);
    for (const struct big_summary *part = summary_job.parts; part < summary_job.parts + context->threads; part++) {
        if (!big_saturated(&part->population)) continue;
        limbs_add_product(summary->population.limbs, part->population.limbs, BIG_LIMBS, 1);
        box_extend(&summary->bounds, map->own_axes + map->folded_axes, part->bounds.min, 1);
        box_extend(&summary->bounds, map->own_axes + map->folded_axes, part->bounds.max, 1);
    }
    memory_free(context, summary_job.parts);
    return status;
}

ndlife_status patch_map_summarise(const struct patch_map *map, const struct box *box, struct big_summary *summary) {
    struct window *window;
    ndlife_status status = window_new(map, box, false, &window);
    if (!status) status = summarise_window(window, summary);
    window_free(window);
    return status;
}
