#include "render/marks.h"

enum { MOST_CUBES = 1 << 23, BATCH_CUBES = BATCH_NUMBERS / TREE_AXES };

struct receiver {
    marks_fn *take;
    void *user;
};

static ndlife_status pass_cells(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    const struct receiver *receiver = user;
    return receiver->take(receiver->user, &(struct marks){count, cells, states, NULL});
}

struct cube_batch {
    struct receiver receiver;
    const struct frame_content *content;
    size_t count;
    int64_t positions[BATCH_NUMBERS];
    uint8_t states[BATCH_CUBES];
    uint64_t populations[BATCH_CUBES];
};

static ndlife_status flush(struct cube_batch *batch) {
    struct marks marks = {batch->count, batch->positions, batch->states, batch->populations};
    batch->count = 0;
    return batch->receiver.take(batch->receiver.user, &marks);
}

static ndlife_status add_cube(void *user, uint32_t node, const wide *corner) {
    struct cube_batch *batch = user;
    const struct tree *tree = batch->content->tree;
    for (unsigned axis = 0; axis < tree->dims; axis++)
        batch->positions[batch->count * tree->dims + axis] =
            (int64_t)MAX(corner[axis], batch->content->summary->bounds.min[axis]);
    batch->states[batch->count] = (uint8_t)tree_lowest_state(tree, node);
    batch->populations[batch->count] = tree_population(tree, node);
    return ++batch->count == BATCH_CUBES ? flush(batch) : NDLIFE_OK;
}

/* An animation may have been planned without bins before it met such a frame. */
static bool shows_cubes(const struct frame_content *content, const struct scene *scene) {
    return content->tree && (scene->grain > 1 || content->summary->population > UINT32_MAX);
}

ndlife_status marks_visit(const struct frame_content *content, const struct scene *scene, marks_fn *take, void *user) {
    if (shows_cubes(content, scene)) {
        struct cube_batch batch = {.receiver = {take, user}, .content = content};
        TRY(tree_visit_cubes(content->tree, content->cube_level, add_cube, &batch));
        return flush(&batch);
    }
    ndlife_cursor *cursor;
    TRY(content->read(content, &cursor));
    ndlife_status status = cursor_drain_states(cursor, pass_cells, &(struct receiver){take, user});
    ndlife_cursor_free(cursor);
    return status;
}

ndlife_status marks_use_tree(struct frame_content *content, const struct tree *tree, struct summary *summary) {
    unsigned low = tree->leaf_level, high = tree->level;
    while (low < high) {
        uint64_t cubes;
        unsigned middle = (low + high) / 2;
        TRY(tree_count_cubes(tree, middle, &cubes));
        if (cubes > MOST_CUBES)
            low = middle + 1;
        else
            high = middle;
    }
    content->tree = tree;
    content->cube_level = low;
    for (unsigned axis = 0; axis < tree->dims; axis++) {
        int64_t *min = &summary->bounds.min[axis];
        wide face = *min - ((*min - tree->corner[axis]) & (((wide)1 << low) - 1));
        if (summary->bounds.max[axis] - face >= (wide)1 << low) *min = (int64_t)MAX(face, content->window->min[axis]);
    }
    return NDLIFE_OK;
}
