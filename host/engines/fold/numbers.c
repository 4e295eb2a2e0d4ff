#include "engines/fold/numbers.h"

#include "base/memory.h"
#include "base/varint.h"
#include "base/watch.h"
#include "engines/fold/state.h"

uint64_t fold_patch_count(const struct engine *engine) {
    const struct patch_map *map = &fold_of(engine)->map;
    uint64_t count = 0;
    for (size_t i = 0; i < map->count; i++) count += map->patches[i].cells != NULL;
    return count;
}

struct exporter {
    number_put_fn *put;
    void *user;
    uint32_t *numbers; /* of the nodes, by where they begin */
    struct watch watch;
};

static ndlife_status put_node(const struct exporter *exporter, const uint64_t *node, uint32_t number) {
    TRY(exporter->put(exporter->user, node_height(node) ? node_length(node) : 0));
    uint32_t least = 0;
    for (const uint64_t *word = node + 1; word <= node + node_length(node); word++) {
        TRY(exporter->put(exporter->user, node_height(node) ? edge_distance(*word) - least : *word));
        if (!node_height(node)) continue;
        TRY(exporter->put(exporter->user, number - 1 - exporter->numbers[edge_child(*word)]));
        least = edge_distance(*word) + 1;
    }
    return NDLIFE_OK;
}

static ndlife_status put_patch(struct exporter *exporter, const struct patch_map *map, const struct patch *patch) {
    for (unsigned axis = 0; axis < map->own_axes; axis++)
        TRY(exporter->put(exporter->user, zigzag_encode((uint64_t)patch->coordinates.at[axis])));
    const struct frozen *cells = patch->cells;
    for (uint32_t at = 1, number = 0; at < cells->size; at += 1 + node_length(cells->words + at), number++) {
        TRY(watch_tick(&exporter->watch, node_length(cells->words + at)));
        exporter->numbers[at] = number;
        TRY(put_node(exporter, cells->words + at, number));
    }
    return NDLIFE_OK;
}

ndlife_status fold_export(const struct engine *engine, number_put_fn *put, void *user) {
    const struct patch_map *map = &fold_of(engine)->map;
    struct patch *patches;
    size_t count, largest = 0;
    TRY(patch_map_sorted(map, &patches, &count));
    for (size_t i = 0; i < count; i++) largest = MAX(largest, patches[i].cells->size);
    struct exporter exporter = {
        put, user, memory_new(map->context, largest, sizeof *exporter.numbers), {.context = map->context}};
    ndlife_status status = exporter.numbers ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
    for (size_t i = 0; i < count && !status; i++) status = put_patch(&exporter, map, &patches[i]);
    memory_free(map->context, exporter.numbers);
    memory_free(map->context, patches);
    return status;
}

struct importer {
    number_take_fn *take;
    void *user;
    const char *flaw;
    struct patch_map map;
    struct workspace workspace;
    struct words nodes; /* of the current patch, in the order read */
};

static ndlife_status refuse(struct importer *importer, const char *flaw) {
    importer->flaw = flaw;
    return FAIL(importer->map.context, NDLIFE_BAD_INPUT, "%s", flaw);
}

static ndlife_status take_leaf(struct importer *importer, node_id *node) {
    uint64_t plane[PLANE_WORDS];
    for (unsigned i = 0; i < PLANE_WORDS; i++) TRY(importer->take(importer->user, &plane[i]));
    if (plane_is_empty(plane)) return refuse(importer, "a leaf is empty");
    *node = leaf_of(&importer->workspace, plane);
    return NDLIFE_OK;
}

static ndlife_status take_edges(struct importer *importer, uint64_t count, node_id *node) {
    struct workspace *workspace = &importer->workspace;
    unsigned height = 0;
    for (uint64_t least = 0, gap, back; count-- && !workspace->status; least += gap + 1) {
        TRY(importer->take(importer->user, &gap));
        TRY(importer->take(importer->user, &back));
        if (gap > MOST_DISTANCE || least + gap > MOST_DISTANCE) return refuse(importer, "an edge is too long");
        if (back >= importer->nodes.used) return refuse(importer, "an edge leads to no node");
        node_id child = (node_id)importer->nodes.at[importer->nodes.used - 1 - back];
        const uint64_t *words = node_at(workspace, child);
        if ((height && node_height(words) + 1 != height) || node_farthest(words) > least + gap)
            return refuse(importer, "an edge leads to a node that cannot follow it");
        height = node_height(words) + 1;
        push_edge(workspace, (uint32_t)(least + gap), child);
    }
    *node = node_finish(workspace, 0, height, false);
    return NDLIFE_OK;
}

/* The root is the first node whose height is the number of folded axes. */
static ndlife_status take_diagram(struct importer *importer, node_id *node) {
    struct workspace *workspace = &importer->workspace;
    workspace_clear(workspace);
    importer->nodes.used = 0;
    do {
        uint64_t edges;
        TRY(importer->take(importer->user, &edges));
        TRY(edges ? take_edges(importer, edges, node) : take_leaf(importer, node));
        words_push(workspace, &importer->nodes, *node);
        TRY(workspace->status);
    } while (node_height(node_at(workspace, *node)) < importer->map.folded_axes);
    return NDLIFE_OK;
}

static ndlife_status take_patch(struct importer *importer) {
    struct patch_map *map = &importer->map;
    struct patch_coordinates coordinates = {0};
    for (unsigned axis = 0; axis < map->own_axes; axis++) {
        uint64_t move;
        TRY(importer->take(importer->user, &move));
        coordinates.at[axis] = (int64_t)zigzag_decode(move);
    }
    if (!patch_is_in_range(map->own_axes, &coordinates)) return refuse(importer, "a patch lies outside the lattice");
    if (patch_map_cells(map, &coordinates)) return refuse(importer, "a patch comes twice");
    size_t number;
    node_id root;
    TRY(take_diagram(importer, &root));
    TRY(patch_map_insert(map, &coordinates, &number));
    map->patches[number].cells = diagram_freeze(&importer->workspace, root, map->own_axes);
    return importer->workspace.status;
}

ndlife_status fold_import(struct engine *engine, const struct compact_form *form, number_take_fn *take, void *user,
                          const char **flaw) {
    ndlife_context *context = engine->context;
    struct importer importer = {.take = take,
                                .user = user,
                                .map = {.context = context,
                                        .own_axes = engine->rule->dims - form->symmetric_axes,
                                        .folded_axes = form->symmetric_axes},
                                .workspace = {.context = context, .is_calling_thread = true}};
    ndlife_status status = NDLIFE_OK;
    for (uint64_t left = form->records; !status && left; left--) status = take_patch(&importer);
    workspace_release(&importer.workspace);
    memory_free(context, importer.nodes.at);
    *flaw = importer.flaw;
    return fold_adopt(engine->state, &importer.map, status);
}
