/* The folded form as a sequence of numbers. */
#include "base/memory.h"
#include "base/varint.h"
#include "base/watch.h"
#include "engines/fold/state.h"

uint64_t fold_patch_count(const struct engine *engine) {
    const struct atlas *atlas = &fold_of(engine)->atlas;
    uint64_t count = 0;
    for (size_t i = 0; i < atlas->count; i++) count += atlas->patches[i].cells != NULL;
    return count;
}

struct exporter {
    number_put_fn *put;
    void *user;
    uint32_t *numbers; /* of the nodes, by where they begin */
    struct watch watch;
};

static ndlife_status put_node(const struct exporter *exporter, const uint64_t *node, uint32_t number) {
    TRY(exporter->put(exporter->user, node_order(node) ? node_length(node) : 0));
    uint32_t least = 0;
    for (const uint64_t *word = node + 1; word <= node + node_length(node); word++) {
        TRY(exporter->put(exporter->user, node_order(node) ? edge_distance(*word) - least : *word));
        if (!node_order(node)) continue;
        TRY(exporter->put(exporter->user, number - 1 - exporter->numbers[edge_child(*word)]));
        least = edge_distance(*word) + 1;
    }
    return NDLIFE_OK;
}

static ndlife_status put_patch(struct exporter *exporter, const struct atlas *atlas, const struct patch *patch) {
    for (unsigned axis = 0; axis < atlas->own_axes; axis++)
        TRY(exporter->put(exporter->user, zigzag_encode((uint64_t)patch->place.at[axis])));
    const struct frozen *cells = patch->cells;
    for (uint32_t at = 1, number = 0; at < cells->size; at += 1 + node_length(cells->words + at), number++) {
        TRY(watch_tick(&exporter->watch, node_length(cells->words + at)));
        exporter->numbers[at] = number;
        TRY(put_node(exporter, cells->words + at, number));
    }
    return NDLIFE_OK;
}

ndlife_status fold_export(const struct engine *engine, number_put_fn *put, void *user) {
    const struct atlas *atlas = &fold_of(engine)->atlas;
    struct patch *patches;
    size_t count, largest = 0;
    TRY(atlas_sorted(atlas, &patches, &count));
    for (size_t i = 0; i < count; i++) largest = MAX(largest, patches[i].cells->size);
    struct exporter exporter = {
        put, user, memory_new(atlas->context, largest, sizeof *exporter.numbers), {.context = atlas->context}};
    ndlife_status status = exporter.numbers ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
    for (size_t i = 0; i < count && !status; i++) status = put_patch(&exporter, atlas, &patches[i]);
    memory_free(atlas->context, exporter.numbers);
    memory_free(atlas->context, patches);
    return status;
}

struct importer {
    number_take_fn *take;
    void *user;
    const char *flaw;
    struct atlas atlas;
    struct workspace workspace;
    struct words nodes; /* of the patch at hand, in the order read */
};

static ndlife_status refuse(struct importer *importer, const char *flaw) {
    importer->flaw = flaw;
    return FAIL(importer->atlas.context, NDLIFE_BAD_INPUT, "%s", flaw);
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
    unsigned order = 0;
    for (uint64_t least = 0, gap, back; count-- && !workspace->status; least += gap + 1) {
        TRY(importer->take(importer->user, &gap));
        TRY(importer->take(importer->user, &back));
        if (gap > MOST_DISTANCE || least + gap > MOST_DISTANCE) return refuse(importer, "an edge is too long");
        if (back >= importer->nodes.used) return refuse(importer, "an edge leads to no node");
        node_id child = (node_id)importer->nodes.at[importer->nodes.used - 1 - back];
        const uint64_t *words = node_at(workspace, child);
        if ((order && node_order(words) + 1 != order) || node_farthest(words) > least + gap)
            return refuse(importer, "an edge leads to a node that cannot follow it");
        order = node_order(words) + 1;
        push_edge(workspace, (uint32_t)(least + gap), child);
    }
    *node = node_finish(workspace, 0, order, false);
    return NDLIFE_OK;
}

/* The root is the first node whose order is the number of folded axes. */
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
    } while (node_order(node_at(workspace, *node)) < importer->atlas.folded_axes);
    return NDLIFE_OK;
}

static ndlife_status take_patch(struct importer *importer) {
    struct atlas *atlas = &importer->atlas;
    struct place place = {0};
    for (unsigned axis = 0; axis < atlas->own_axes; axis++) {
        uint64_t move;
        TRY(importer->take(importer->user, &move));
        place.at[axis] = (int64_t)zigzag_decode(move);
    }
    if (!patch_is_in_range(atlas->own_axes, &place)) return refuse(importer, "a patch lies outside the lattice");
    if (atlas_cells(atlas, &place)) return refuse(importer, "a patch comes twice");
    size_t number;
    node_id root;
    TRY(take_diagram(importer, &root));
    TRY(atlas_claim(atlas, &place, &number));
    atlas->patches[number].cells = diagram_freeze(&importer->workspace, root, atlas->own_axes);
    return importer->workspace.status;
}

ndlife_status fold_import(struct engine *engine, const struct compact_form *form, number_take_fn *take, void *user,
                          const char **flaw) {
    ndlife_context *context = engine->context;
    struct importer importer = {.take = take,
                                .user = user,
                                .atlas = {.context = context,
                                          .own_axes = engine->rule->dims - form->symmetric_axes,
                                          .folded_axes = form->symmetric_axes},
                                .workspace = {.context = context, .is_callers = true}};
    ndlife_status status = NDLIFE_OK;
    for (uint64_t left = form->records; !status && left; left--) status = take_patch(&importer);
    workspace_release(&importer.workspace);
    memory_free(context, importer.nodes.at);
    *flaw = importer.flaw;
    return fold_adopt(engine->state, &importer.atlas, status);
}
