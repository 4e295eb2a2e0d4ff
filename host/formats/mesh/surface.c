/* The cells come in layers of z. The corners on the plane between two layers are visited in order, by merging the
 * layers with their own copies moved along x and y. A corner is a vertex unless its eight cells are all dead or all
 * not. A face is given at its last vertex, when the other three have their numbers. */
#include "formats/mesh/surface.h"

#include "base/memory.h"
#include "base/watch.h"

/* A key orders the places of a plane. It holds y, x, and in a cell's lowest byte its state. */
typedef unsigned __int128 plane_key;
enum { X_SHIFT = 8, Y_SHIFT = 64 };
#define NO_KEY (~(plane_key)0)

/* A step back from a corner is a set of these. It leads to one of the corner's cells, or to an earlier corner. */
enum { BACK_X = 1, BACK_Y = 2, BACK_Z = 4, STEPS = 8, BACK_ON_ALL = STEPS - 1 };

struct key_list {
    plane_key *keys; /* ascending */
    size_t count, capacity;
    uint64_t first_vertex; /* the number of the first, in a list of vertices */
};

struct surface {
    const struct pattern *pattern;
    const struct surface_receiver *receiver;
    struct watch watch;
    uint64_t z;
    struct key_list cells[2], vertices[2]; /* at z, and at z - 1 */
};

static plane_key key_step(unsigned step) {
    return (plane_key)(step & BACK_X) << X_SHIFT | (plane_key)(step & BACK_Y ? 1 : 0) << Y_SHIFT;
}

static ndlife_status append(ndlife_context *context, struct key_list *list, plane_key key) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity + list->capacity / 2 + BATCH_NUMBERS;
        plane_key *grown = memory_resize(context, list->keys, capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        list->keys = grown;
        list->capacity = capacity;
    }
    list->keys[list->count++] = key;
    return NDLIFE_OK;
}

/* Corners come in order, so the search for each step goes on from where it last ended. */
static uint64_t vertex_behind(const struct surface *surface, plane_key corner, unsigned step, size_t found[STEPS]) {
    const struct key_list *list = &surface->vertices[step / BACK_Z];
    while (list->keys[found[step]] + key_step(step) < corner) found[step]++;
    return list->first_vertex + found[step];
}

static void give_faces(const struct surface *surface, plane_key corner, const uint8_t states[STEPS],
                       size_t found[STEPS]) {
    for (unsigned axis = 0; axis < SPACE_AXES; axis++) {
        unsigned low = states[BACK_ON_ALL], high = states[BACK_ON_ALL ^ 1U << axis];
        if (!low == !high) continue;
        unsigned first = 1U << (axis + (low ? 1 : 2)) % SPACE_AXES, second = BACK_ON_ALL ^ 1U << axis ^ first;
        uint64_t vertices[] = {vertex_behind(surface, corner, 0, found), vertex_behind(surface, corner, first, found),
                               vertex_behind(surface, corner, first | second, found),
                               vertex_behind(surface, corner, second, found)};
        surface->receiver->take_face(surface->receiver->user, vertices, low | high);
    }
}

/* The corner from which this step leads to the cell at `index`. */
static plane_key corner_of(const struct surface *surface, unsigned step, size_t index) {
    const struct key_list *layer = &surface->cells[step / BACK_Z];
    return index < layer->count ? (layer->keys[index] & ~(plane_key)UINT8_MAX) + key_step(step) : NO_KEY;
}

static ndlife_status trace_plane(struct surface *surface) {
    size_t next[STEPS] = {0}, found[STEPS] = {0};
    plane_key corners[STEPS];
    for (unsigned step = 0; step < STEPS; step++) corners[step] = corner_of(surface, step, 0);
    for (;;) {
        plane_key corner = NO_KEY;
        for (unsigned step = 0; step < STEPS; step++) corner = MIN(corner, corners[step]);
        if (corner == NO_KEY) return NDLIFE_OK;
        uint8_t states[STEPS] = {0};
        unsigned filled = 0;
        for (unsigned step = 0; step < STEPS; step++) {
            if (corners[step] != corner) continue;
            states[step] = (uint8_t)surface->cells[step / BACK_Z].keys[next[step]];
            corners[step] = corner_of(surface, step, ++next[step]);
            filled++;
        }
        TRY(watch_tick(&surface->watch, 1));
        if (filled == STEPS) continue;
        TRY(append(surface->watch.context, &surface->vertices[0], corner));
        uint64_t position[] = {(uint64_t)corner >> X_SHIFT, (uint64_t)(corner >> Y_SHIFT), surface->z};
        TRY(surface->receiver->take_vertex(surface->receiver->user, position));
        give_faces(surface, corner, states, found);
    }
}

/* The newer list becomes the older, and the older is reused. */
static void shift_lists(struct key_list lists[2]) {
    struct key_list spare = lists[1];
    lists[1] = lists[0];
    lists[0] = (struct key_list){spare.keys, 0, spare.capacity, lists[1].first_vertex + lists[1].count};
}

/* Traces the planes before this one. Those between empty layers are skipped. */
static ndlife_status advance_to(struct surface *surface, uint64_t z) {
    for (; surface->z < z && (surface->cells[0].count || surface->cells[1].count); surface->z++) {
        TRY(trace_plane(surface));
        shift_lists(surface->cells);
        shift_lists(surface->vertices);
    }
    surface->z = z;
    return NDLIFE_OK;
}

static ndlife_status add_cells(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct surface *surface = user;
    const struct pattern *pattern = surface->pattern;
    for (size_t i = 0; i < count; i++, cells += pattern->dims) {
        uint64_t at[SPACE_AXES] = {0};
        for (unsigned axis = 0; axis < pattern->dims; axis++)
            at[axis] = (uint64_t)(cells[axis] - pattern->summary.bounds.min[axis]);
        TRY(advance_to(surface, at[2]));
        TRY(append(surface->watch.context, &surface->cells[0],
                   (plane_key)at[1] << Y_SHIFT | at[0] << X_SHIFT | states[i]));
    }
    return NDLIFE_OK;
}

ndlife_status surface_trace(ndlife_context *context, const struct pattern *pattern,
                            const struct surface_receiver *receiver) {
    struct surface surface = {.pattern = pattern, .receiver = receiver, .watch.context = context};
    ndlife_status status = cursor_drain_states(pattern->cursor, add_cells, &surface);
    if (!status) status = advance_to(&surface, UINT64_MAX);
    for (unsigned i = 0; i < 2; i++) {
        memory_free(context, surface.cells[i].keys);
        memory_free(context, surface.vertices[i].keys);
    }
    return status;
}
