#include "formats/text/macrocell_write.h"

#include "base/memory.h"
#include "base/tree_build.h"
#include "base/tree_edit.h"

#include <inttypes.h>

enum { LEAF_SIDE = 8, QUARTERS = 4, LONGEST_NODE = (1 + QUARTERS) * (LONGEST_INTEGER + 1) };

struct writer {
    struct stream *stream;
    const struct tree *tree;
    struct record_set lines; /* each a level and four quarters, or 0 and a leaf's mask */
    uint32_t *line_of;       /* each node of the tree */
};

static char *put_leaf(char *out, uint64_t mask) {
    for (; mask; mask >>= LEAF_SIDE) {
        for (uint64_t row = mask & UINT8_MAX; row; row >>= 1) *out++ = row & 1 ? '*' : '.';
        *out++ = '$';
    }
    return out;
}

/* Gives the number of a line, and writes it if it is new. */
static ndlife_status put_line(struct writer *writer, const uint64_t *numbers, uint32_t *line) {
    uint32_t written = writer->lines.last;
    TRY(record_set_add(&writer->lines, numbers, line));
    if (*line <= written) return NDLIFE_OK;
    char *out = stream_reserve(writer->stream, LONGEST_NODE);
    out = numbers[0] ? put_unsigned(out, numbers[0]) : put_leaf(out, numbers[1]);
    for (unsigned quarter = 0; numbers[0] && quarter < QUARTERS; quarter++) {
        *out++ = ' ';
        out = put_unsigned(out, numbers[1 + quarter]);
    }
    *out++ = '\n';
    stream_advance(writer->stream, out);
    return writer->stream->status;
}

/* With more than two states, nodes go down to level 1, whose quarters are states. */
/* NOLINTNEXTLINE(misc-no-recursion): three deep */
static ndlife_status put_square(struct writer *writer, const uint8_t *corner, unsigned level, uint32_t *line) {
    *line = level ? 0 : *corner;
    if (!level) return NDLIFE_OK;
    uint64_t numbers[1 + QUARTERS] = {level}, any = 0;
    for (unsigned quarter = 0, inner; quarter < QUARTERS; quarter++) {
        TRY(put_square(writer, corner + ((quarter / 2 * LEAF_SIDE + quarter % 2) << (level - 1)), level - 1, &inner));
        any |= numbers[1 + quarter] = inner;
    }
    return any ? put_line(writer, numbers, line) : NDLIFE_OK;
}

static ndlife_status put_node(void *user, uint32_t node, const uint32_t *places) {
    (void)places;
    struct writer *writer = user;
    const struct tree *tree = writer->tree;
    uint32_t *line = &writer->line_of[node];
    uint64_t numbers[1 + QUARTERS] = {tree_level_of(tree, node)};
    if (numbers[0] > tree->leaf_level) {
        for (unsigned i = 0; i < QUARTERS; i++) numbers[1 + i] = writer->line_of[tree_child(tree, node, i)];
        return put_line(writer, numbers, line);
    }
    if (!tree->planes) return put_line(writer, (uint64_t[1 + QUARTERS]){0, tree_leaf_mask(tree, node)}, line);
    uint8_t states[TREE_LEAF_CELLS];
    tree_leaf_states(tree, node, states);
    return put_square(writer, states, tree->leaf_level, line);
}

static ndlife_status put_tree(struct stream *stream, const struct pattern *pattern, struct tree *tree) {
    const int64_t centre[] = {tree_centre(2, 0), tree_centre(2, 1)};
    TRY(tree_centre_on(tree, centre));
    stream_print(stream, "[M2] (ndlife %s)\n#R ", ndlife_version());
    stream_text(stream, pattern->rule);
    stream_text(stream, "\n");
    if (pattern->generation) stream_print(stream, "#G %" PRIu64 "\n", pattern->generation);
    struct writer writer = {stream,
                            tree,
                            {.context = stream->context, .width = 1 + QUARTERS},
                            memory_new(stream->context, (size_t)tree->root + 1, sizeof(uint32_t))};
    ndlife_status status = writer.line_of ? tree_walk(tree, put_node, &writer) : NDLIFE_OUT_OF_MEMORY;
    record_set_free(&writer.lines);
    memory_free(stream->context, writer.line_of);
    return status ? status : stream->status;
}

ndlife_status macrocell_write(struct stream *stream, const struct pattern *pattern) {
    enum { LEVEL_OF_ALL = 65 };
    if (pattern->tree) return put_tree(stream, pattern, pattern->tree);
    struct tree tree = tree_start(stream->context, 2, rule_states(pattern->parsed_rule));
    tree.level = LEVEL_OF_ALL;
    for (unsigned axis = 0; axis < 2; axis++)
        tree.corner[axis] = tree_centre(2, axis) - ((wide)1 << (LEVEL_OF_ALL - 1));
    ndlife_status status = tree_build_2d(&tree, pattern->cursor);
    if (!status) status = put_tree(stream, pattern, &tree);
    tree_free(&tree);
    return status;
}
