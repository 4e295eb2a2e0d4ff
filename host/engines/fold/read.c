/* Lists cells in output order. It fixes the folded axes from the last to the first, and skips each coordinate that
 * leads to no cell of the window. With all of them fixed, each patch is reduced to one plane. */
#include "engines/fold/read.h"

#include "base/memory.h"
#include "engines/fold/summary.h"

#include <string.h>

enum { RUN_BITS = 16 };

/* The diagrams that are left after fixing some axes: a range of `pieces`, each packed like an edge with the patch's
 * number as the distance. */
struct level {
    size_t first, end;
    size_t next_coordinate; /* of the axis that it fixes, as coordinate_at counts */
};

struct reader {
    const struct patch_map *map;
    bool classes_only;
    struct window *window;
    struct patch *patches;
    struct workspace workspace;

    struct words pieces;
    struct level levels[NDLIFE_MAX_DIMS]; /* by the height of their diagrams */
    unsigned height;                      /* of the current level; folded_axes + 1 at the end */
    int64_t cell[NDLIFE_MAX_DIMS];

    struct words runs; /* each a patch's number, a position, and a mask of the cells from there along x */
    size_t next_run;
};

/* The coordinates that occur, ascending: the negated distances, and then the distances. */
static int64_t coordinate_at(const struct window *window, size_t index) {
    size_t count = window->distance_count;
    return index < count ? -(int64_t)window->distances[count - 1 - index] : window->distances[index - count];
}

static size_t first_coordinate(const struct reader *reader, unsigned height) {
    const struct window *window = reader->window;
    if (reader->classes_only || !height) return window->distance_count;
    size_t low = 0, high = 2 * window->distance_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (coordinate_at(window, middle) < window->box.min[reader->map->own_axes + height - 1])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const struct patch_coordinates *coordinates_of(const struct reader *reader, size_t piece) {
    return &reader->patches[edge_distance(reader->pieces.at[piece])].coordinates;
}

static void list_row(struct reader *reader, size_t piece, unsigned position) {
    struct workspace *workspace = &reader->workspace;
    const uint64_t *plane = node_at(workspace, edge_child(reader->pieces.at[piece])) + 1;
    unsigned side = 1U << patch_side_bits(reader->map->own_axes, 0), width = MIN(side, RUN_BITS);
    for (unsigned at = position; at < position + side; at += width) {
        uint32_t mask = (uint32_t)(plane[at / 64] >> at % 64) & ((1U << width) - 1);
        if (mask)
            words_push(workspace, &reader->runs,
                       edge_to(edge_distance(reader->pieces.at[piece]), at << RUN_BITS | mask));
    }
}

/* Patches that agree from the axis on are interleaved, a coordinate at a time. */
static void list_runs(struct reader *reader, size_t first, size_t end, unsigned axis, unsigned position) {
    unsigned own_axes = reader->map->own_axes;
    for (size_t group = first, past; group < end && workspace_tick(&reader->workspace); group = past) {
        for (past = group + 1;
             past < end && coordinates_of(reader, past)->at[axis] == coordinates_of(reader, group)->at[axis];)
            past++;
        if (!axis) list_row(reader, group, position);
        for (unsigned i = 0; axis && i < 1U << patch_side_bits(own_axes, axis); i++)
            list_runs(reader, group, past, axis - 1, position | i << patch_low_bit(own_axes, axis));
    }
}

/* Makes the pieces from `first` on the current level, if there are any. */
static void enter(struct reader *reader, unsigned height, size_t first) {
    if (first == reader->pieces.used) return;
    reader->height = height;
    reader->levels[height] = (struct level){first, reader->pieces.used, first_coordinate(reader, height)};
    if (height) return;
    reader->runs.used = reader->next_run = 0;
    list_runs(reader, first, reader->pieces.used, reader->map->own_axes - 1, 0);
}

static void keep_if_in_window(struct reader *reader, uint32_t patch, node_id node) {
    if (window_has_cells(reader->window, &reader->workspace, node))
        words_push(&reader->workspace, &reader->pieces, edge_to(patch, node));
}

/* Tries the level's next coordinate, or leaves the level. */
static void move_on(struct reader *reader) {
    const struct window *window = reader->window;
    struct workspace *workspace = &reader->workspace;
    struct level *level = &reader->levels[reader->height];
    unsigned axis = reader->map->own_axes + reader->height - 1;
    size_t index = level->next_coordinate++;
    if (!reader->height || index == 2 * window->distance_count ||
        coordinate_at(window, index) > window->box.max[axis]) {
        reader->height++;
        return;
    }
    int64_t coordinate = reader->cell[axis] = coordinate_at(window, index);
    if (!coordinate && index < window->distance_count) return; // 0 comes twice
    uint32_t distance = (uint32_t)MAX(coordinate, -coordinate);
    reader->pieces.used = level->end;
    for (size_t i = level->first; i < level->end && workspace_tick(workspace); i++) {
        uint64_t piece = reader->pieces.at[i];
        keep_if_in_window(reader, edge_distance(piece),
                          reader->classes_only ? diagram_slice(workspace, edge_child(piece), distance, distance)
                                               : diagram_remove(workspace, edge_child(piece), distance));
    }
    enter(reader, reader->height - 1, level->end);
}

static size_t take_runs(struct reader *reader, int64_t *cells, size_t capacity) {
    unsigned own_axes = reader->map->own_axes, dims = own_axes + reader->map->folded_axes;
    size_t count = 0;
    while (count < capacity && reader->next_run < reader->runs.used) {
        uint64_t *run = &reader->runs.at[reader->next_run];
        patch_cell(own_axes, &reader->patches[edge_distance(*run)].coordinates, edge_child(*run) >> RUN_BITS,
                   reader->cell);
        for (; (uint16_t)*run && count < capacity; *run &= *run - 1, count++, cells += dims) {
            memcpy(cells, reader->cell, dims * sizeof *cells);
            *cells += __builtin_ctzll(*run);
        }
        reader->next_run += !(uint16_t)*run;
    }
    return count;
}

static ndlife_status next(void *state, int64_t *cells, size_t capacity, size_t *count) {
    struct reader *reader = state;
    unsigned dims = reader->map->own_axes + reader->map->folded_axes;
    for (*count = 0; !reader->workspace.status && reader->height <= reader->map->folded_axes; move_on(reader)) {
        *count += take_runs(reader, cells + *count * dims, capacity - *count);
        if (*count == capacity) break;
    }
    return reader->workspace.status;
}

static void free_reader(void *state) {
    struct reader *reader = state;
    ndlife_context *context = reader->map->context;
    window_free(reader->window);
    workspace_release(&reader->workspace);
    memory_free(context, reader->patches);
    memory_free(context, reader->pieces.at);
    memory_free(context, reader->runs.at);
    memory_free(context, reader);
}

static ndlife_status begin(struct reader *reader, const struct box *box) {
    size_t count;
    TRY(window_new(reader->map, box, true, &reader->window));
    TRY(patch_map_sorted(reader->map, &reader->patches, &count));
    for (uint32_t i = 0; i < count && workspace_tick(&reader->workspace); i++)
        keep_if_in_window(reader, i, window_thaw(reader->window, &reader->workspace, &reader->patches[i]));
    enter(reader, reader->map->folded_axes, 0);
    return reader->workspace.status;
}

ndlife_status patch_map_read(const struct patch_map *map, const struct box *box, bool classes_only,
                             ndlife_cursor **cursor) {
    static const struct cursor_source source = {.next = next, .free = free_reader};
    struct reader *reader = memory_new(map->context, 1, sizeof *reader);
    if (!reader) return NDLIFE_OUT_OF_MEMORY;
    *reader = (struct reader){.map = map,
                              .classes_only = classes_only,
                              .workspace = {.context = map->context, .is_calling_thread = true},
                              .height = map->folded_axes + 1};
    ndlife_status status = begin(reader, box);
    if (!status) return cursor_new(map->context, map->own_axes + map->folded_axes, &source, reader, cursor);
    free_reader(reader);
    return status;
}
