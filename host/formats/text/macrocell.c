/* Golly's macrocell: a quadtree whose equal squares are stored once, a node a line. */
#include "base/memory.h"
#include "formats/format.h"
#include "formats/text/macrocell_write.h"
#include "formats/text/opening.h"

#include <inttypes.h>

enum { LEAF_LEVEL = 3, LEAF_SIDE = 1 << LEAF_LEVEL, HIGHEST_LEVEL = 126, QUARTERS = 4 };

/* A square of side 2^level. Node 0 is empty, at any level. */
struct node {
    uint64_t line;
    union {
        uint64_t bits; /* of a leaf: a byte a row */
        /* North-west, north-east, south-west and south-east. Files saved under a many-state algorithm have no leaves,
         * and at level 1 these are states. */
        int64_t quarters[QUARTERS];
    };
    unsigned level;
    uint32_t in_tree; /* its number there, from the level of a leaf up */
    bool is_leaf, is_used;
};

struct reader {
    struct source *source;
    struct sink *sink;
    struct node *nodes;
    size_t count, capacity;
    struct tree tree;
    bool has_frames; /* a timeline, which has a root for each */
};

static bool is_opening(struct span line) {
    return span_take_any_case(&line, "[M2]");
}

static bool detect_macrocell(struct span head) {
    return span_find_opening(&head, is_opening);
}

static ndlife_status add_node(struct reader *reader, struct node node) {
    if (reader->count == reader->capacity) {
        size_t capacity = 2 * reader->capacity + 64;
        struct node *grown = memory_resize(reader->source->context, reader->nodes, capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        reader->nodes = grown;
        reader->capacity = capacity;
    }
    node.line = reader->source->line;
    reader->nodes[reader->count++] = node;
    return NDLIFE_OK;
}

static ndlife_status read_leaf(struct reader *reader, struct span line) {
    struct node leaf = {.level = LEAF_LEVEL, .is_leaf = true};
    unsigned x = 0, y = 0;
    for (const char *at = line.at; at < line.end; at++) {
        if (!is_among(*at, ".*$"))
            return REFUSE(reader->source, "unexpected '%s' in a leaf, which has only ., * and $",
                          excerpt_of((struct span){at, at + 1}).text);
        if (*at == '*' && (x >= LEAF_SIDE || y >= LEAF_SIDE))
            return REFUSE(reader->source, "the leaf is larger than 8 by 8");
        if (*at == '*') leaf.bits |= UINT64_C(1) << (y * LEAF_SIDE + x);
        x = *at == '$' ? 0 : x + 1;
        y += *at == '$';
    }
    return add_node(reader, leaf);
}

static ndlife_status set_quarter(struct reader *reader, struct node *node, unsigned quarter, int64_t number) {
    node->quarters[quarter] = number;
    if (node->level == 1 || !number) return NDLIFE_OK;
    if (number < 0 || (uint64_t)number >= reader->count)
        return REFUSE(reader->source, "node %" PRId64 " is not defined above this line", number);
    struct node *child = &reader->nodes[number];
    child->is_used = true;
    if (child->level == node->level - 1) return NDLIFE_OK;
    return REFUSE(reader->source, "node %" PRId64 " has level %u, so it is no quarter of one of level %u", number,
                  child->level, node->level);
}

static ndlife_status read_branch(struct reader *reader, struct span line) {
    struct source *source = reader->source;
    int64_t number;
    TRY(source_integer(source, span_take_word(&line), "the level", &number));
    if (number < 1 || number > HIGHEST_LEVEL)
        return REFUSE(source, "level %" PRId64 " is not between 1 and %d", number, HIGHEST_LEVEL);
    struct node node = {.level = (unsigned)number};
    unsigned quarter = 0;
    for (; quarter < QUARTERS && !span_is_empty(line); quarter++) {
        TRY(source_integer(source, span_take_word(&line), "the quarter", &number));
        TRY(set_quarter(reader, &node, quarter, number));
    }
    if (quarter < QUARTERS || !span_is_empty(line)) return REFUSE(source, "a node needs a level and four quarters");
    return add_node(reader, node);
}

static ndlife_status read_comment(struct reader *reader, struct span line) {
    struct span word = span_take_word(&line);
    if (span_is_among(word, "#R")) TRY(sink_set_rule(reader->sink, reader->source, line));
    if (span_is_among(word, "#G")) TRY(sink_set_generation(reader->sink, reader->source, span_trim(line)));
    reader->has_frames |= span_is_among(word, "#FRAMES");
    return source_skip_line(reader->source);
}

static ndlife_status read_line(struct reader *reader, struct span line) {
    if (span_starts(line, "#") || is_code_fence(line) || (reader->count == 1 && is_opening(line)))
        return read_comment(reader, line);
    TRY(source_expect_whole_line(reader->source));
    if (span_is_empty(line)) return NDLIFE_OK;
    return is_among(*line.at, ".*$") ? read_leaf(reader, line) : read_branch(reader, line);
}

/* The last node is the root, so the only sign of a truncated file is that some earlier nodes are unused. */
static void warn_of_unused_nodes(const struct reader *reader) {
    for (size_t i = 1; i + 1 < reader->count && !reader->has_frames; i++) {
        if (reader->nodes[i].is_used) continue;
        source_warn(reader->source, reader->source->line,
                    "not every node is part of the last; the file may be cut short");
        return;
    }
}

/* Writes the states of a node no larger than a leaf into one. */
/* NOLINTNEXTLINE(misc-no-recursion): three deep */
static void paint(const struct reader *reader, const struct node *node, uint8_t *corner) {
    for (uint64_t rest = node->is_leaf ? node->bits : 0; rest; rest &= rest - 1) corner[__builtin_ctzll(rest)] = 1;
    for (unsigned quarter = 0; !node->is_leaf && quarter < QUARTERS; quarter++) {
        uint8_t *inner = corner + ((quarter / 2 * LEAF_SIDE + quarter % 2) << (node->level - 1));
        int64_t number = node->quarters[quarter];
        if (node->level == 1)
            *inner = (uint8_t)number;
        else if (number)
            paint(reader, &reader->nodes[number], inner);
    }
}

static ndlife_status add_to_tree(struct reader *reader, struct node *node) {
    if (node->level <= LEAF_LEVEL) {
        uint8_t states[TREE_LEAF_CELLS] = {0};
        paint(reader, node, states);
        return tree_add_leaf(&reader->tree, states, &node->in_tree);
    }
    uint32_t children[QUARTERS];
    for (unsigned i = 0; i < QUARTERS; i++) children[i] = reader->nodes[node->quarters[i]].in_tree;
    return tree_add_branch(&reader->tree, children, &node->in_tree);
}

static ndlife_status build_tree(struct reader *reader) {
    struct tree *tree = &reader->tree;
    struct node *root = &reader->nodes[reader->count - 1];
    *tree = tree_start(reader->source->context, 2, ndlife_world_states(reader->sink->world));
    for (struct node *node = reader->nodes + 1; node <= root; node++)
        if (node->level >= LEAF_LEVEL || node == root) TRY(add_to_tree(reader, node));
    tree->root = root->in_tree;
    tree->level = MAX(root->level, LEAF_LEVEL);
    for (unsigned axis = 0; axis < 2; axis++)
        tree->corner[axis] = tree_centre(2, axis) - ((wide)1 << (root->level - 1));
    return NDLIFE_OK;
}

/* Waits for the whole file, since the rule may come anywhere in it. A refusal names the node's own line. */
static ndlife_status resolve_states(struct reader *reader) {
    uint64_t last_line = reader->source->line;
    for (struct node *node = reader->nodes + 1; node < reader->nodes + reader->count; node++) {
        reader->source->line = node->line;
        for (unsigned quarter = 0, state; node->level == 1 && quarter < QUARTERS; quarter++) {
            TRY(sink_state_of(reader->sink, reader->source, node->quarters[quarter], &state));
            node->quarters[quarter] = state;
        }
    }
    reader->source->line = last_line;
    return NDLIFE_OK;
}

static ndlife_status read_tree(struct reader *reader) {
    struct source *source = reader->source;
    TRY(add_node(reader, (struct node){.level = LEAF_LEVEL}));
    TRY(skip_to_opening(source, is_opening));
    for (struct span line; source_next(source, &line);) TRY(read_line(reader, span_trim(line)));
    TRY(source->status);
    reader->sink->dims = 2;
    TRY(sink_begin(reader->sink));
    TRY(resolve_states(reader));
    warn_of_unused_nodes(reader);
    TRY(build_tree(reader));
    return sink_put_tree(reader->sink, source, &reader->tree);
}

static ndlife_status read_macrocell(struct source *source, struct sink *sink) {
    struct reader reader = {.source = source, .sink = sink};
    ndlife_status status = read_tree(&reader);
    memory_free(source->context, reader.nodes);
    tree_free(&reader.tree);
    return status;
}

const struct format macrocell_format = {.name = "mc",
                                        .title = "macrocell",
                                        .extensions = "mc",
                                        .detect = detect_macrocell,
                                        .read = read_macrocell,
                                        .write = macrocell_write,
                                        .only_dims = 2,
                                        .holds_generation = true,
                                        .holds_trees = true};
