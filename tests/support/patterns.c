#include "support/patterns.h"

#include <inttypes.h>
#include <stdio.h>

void assert_cells(ndlife_context *context, ndlife_world *world, const char *expected) {
    char text[4096] = "", *end = text;
    ndlife_cursor *cursor;
    assert_ok(context, ndlife_world_read(world, NULL, NULL, &cursor));
    for (size_t count = 1; count && end < text + sizeof text / 2;) {
        int64_t cell[NDLIFE_MAX_DIMS];
        assert_ok(context, ndlife_cursor_next(cursor, cell, 1, &count));
        for (unsigned axis = 0; count && axis < ndlife_world_dims(world); axis++)
            end += snprintf(end, 32, "%s%" PRId64, axis ? " " : end > text ? ";" : "", cell[axis]);
    }
    ndlife_cursor_free(cursor);
    assert_string_equal(text, expected);
}

ndlife_world *load(ndlife_context *context, const char *path) {
    ndlife_world *world;
    assert_ok(context, ndlife_world_load(context, path, NULL, 0, NULL, &world));
    return world;
}

void assert_loads_as(ndlife_context *context, const char *cells) {
    ndlife_world *world = load(context, "in");
    assert_cells(context, world, cells);
    ndlife_world_free(world);
}

void assert_refused(ndlife_context *context, const char *path, const char *words) {
    ndlife_world *world;
    assert_fails(context, ndlife_world_load(context, path, NULL, 0, NULL, &world), NDLIFE_BAD_INPUT, words);
    assert_null(world);
}

ndlife_status save_box(ndlife_context *context, ndlife_world *world, const char *path, const int64_t *min,
                       const int64_t *max) {
    ndlife_output *output;
    ndlife_status status = ndlife_output_open(context, path, NULL, ndlife_world_dims(world), &output);
    if (!status) status = ndlife_output_write(output, world, min, max);
    if (!status) status = ndlife_output_commit(output);
    ndlife_output_free(output);
    return status;
}

ndlife_status save(ndlife_context *context, ndlife_world *world, const char *path) {
    return save_box(context, world, path, NULL, NULL);
}

void note_warning(void *latest, const char *message) {
    snprintf(latest, LONGEST_WARNING, "%s", message);
}
