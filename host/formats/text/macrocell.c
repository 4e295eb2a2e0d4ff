/* Golly's macrocell: a quadtree whose equal squares are stored once, a node a line. */
#include "base/memory.h"
#include "formats/format.h"
#include "formats/text/opening.h"

#include <inttypes.h>

enum { LEAF_LEVEL = 3, LEAF_SIDE = 1 << LEAF_LEVEL, HIGHEST_LEVEL = 126, QUARTERS = 4 };

/* A square of side 2^level. Node 0 is empty, at any level. */
struct node {
    uint64_t population; /* saturates */
    uint64_t line;
    union {
        uint64_t bits; /* of a leaf: a byte a row */
        /* North-west, north-east, south-west and south-east. Files saved under a many-state algorithm have no leaves,
         * and at level 1 these are states. */
        int64_t quarters[QUARTERS];
    };
    unsigned level;
    bool is_leaf, is_used;
};

struct tree {
    struct source *source;
    struct sink *sink;
    struct node *nodes;
    size_t count, capacity;
    bool has_frames; /* a timeline, which has a root for each */
};

static bool is_opening(struct span line) {
    return span_take_any_case(&line, "[M2]");
}

static bool detect_macrocell(struct span head) {
    return span_find_opening(&head, is_opening);
}

static ndlife_status add_node(struct tree *tree, struct node node) {
    if (tree->count == tree->capacity) {
        size_t capacity = 2 * tree->capacity + 64;
        struct node *grown = memory_resize(tree->source->context, tree->nodes, capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        tree->nodes = grown;
        tree->capacity = capacity;
    }
    if (node.is_leaf) node.population = (uint64_t)__builtin_popcountll(node.bits);
    node.line = tree->source->line;
    tree->nodes[tree->count++] = node;
    return NDLIFE_OK;
}

static ndlife_status read_leaf(struct tree *tree, struct span line) {
    struct node leaf = {.level = LEAF_LEVEL, .is_leaf = true};
    unsigned x = 0, y = 0;
    for (const char *at = line.at; at < line.end; at++) {
        if (!is_among(*at, ".*$"))
            return REFUSE(tree->source, "unexpected '%s' in a leaf, which has only ., * and $",
                          excerpt_of((struct span){at, at + 1}).text);
        if (*at == '*' && (x >= LEAF_SIDE || y >= LEAF_SIDE))
            return REFUSE(tree->source, "the leaf is larger than 8 by 8");
        if (*at == '*') leaf.bits |= UINT64_C(1) << (y * LEAF_SIDE + x);
        x = *at == '$' ? 0 : x + 1;
        y += *at == '$';
    }
    return add_node(tree, leaf);
}

static ndlife_status set_quarter(struct tree *tree, struct node *node, unsigned quarter, int64_t number) {
    struct node cell = {0}, *child = &cell;
    if (node->level == 1) {
        cell.population = number != 0;
    } else if (number < 0 || (uint64_t)number >= tree->count) {
        return REFUSE(tree->source, "node %" PRId64 " is not defined above this line", number);
    } else if (number) {
        child = &tree->nodes[number];
        if (child->level != node->level - 1)
            return REFUSE(tree->source, "node %" PRId64 " has level %u, so it is no quarter of one of level %u", number,
                          child->level, node->level);
    }
    child->is_used = true;
    node->quarters[quarter] = number;
    if (__builtin_add_overflow(node->population, child->population, &node->population)) node->population = UINT64_MAX;
    return NDLIFE_OK;
}

static ndlife_status read_branch(struct tree *tree, struct span line) {
    struct source *source = tree->source;
    int64_t number;
    TRY(source_integer(source, span_take_word(&line), "the level", &number));
    if (number < 1 || number > HIGHEST_LEVEL)
        return REFUSE(source, "level %" PRId64 " is not between 1 and %d", number, HIGHEST_LEVEL);
    struct node node = {.level = (unsigned)number};
    unsigned quarter = 0;
    for (; quarter < QUARTERS && !span_is_empty(line); quarter++) {
        TRY(source_integer(source, span_take_word(&line), "the quarter", &number));
        TRY(set_quarter(tree, &node, quarter, number));
    }
    if (quarter < QUARTERS || !span_is_empty(line)) return REFUSE(source, "a node needs a level and four quarters");
    return add_node(tree, node);
}

static ndlife_status read_comment(struct tree *tree, struct span line) {
    struct span word = span_take_word(&line);
    if (span_is_among(word, "#R")) TRY(sink_set_rule(tree->sink, tree->source, line));
    if (span_is_among(word, "#G")) TRY(sink_set_generation(tree->sink, tree->source, span_trim(line)));
    tree->has_frames |= span_is_among(word, "#FRAMES");
    return source_skip_line(tree->source);
}

static ndlife_status read_line(struct tree *tree, struct span line) {
    if (span_starts(line, "#") || is_code_fence(line) || (tree->count == 1 && is_opening(line)))
        return read_comment(tree, line);
    TRY(source_expect_whole_line(tree->source));
    if (span_is_empty(line)) return NDLIFE_OK;
    return is_among(*line.at, ".*$") ? read_leaf(tree, line) : read_branch(tree, line);
}

/* The last node is the root, so the only sign of a truncated file is that some earlier nodes are unused. */
static void warn_of_unused_nodes(const struct tree *tree) {
    for (size_t i = 1; i + 1 < tree->count && !tree->has_frames; i++) {
        if (tree->nodes[i].is_used) continue;
        source_warn(tree->source, tree->source->line, "not every node is part of the last; the file may be cut short");
        return;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than HIGHEST_LEVEL */
static ndlife_status expand(const struct tree *tree, const struct node *node, wide left, wide top) {
    if (!node->population) return NDLIFE_OK;
    if (node->is_leaf) {
        for (unsigned row = 0; row < LEAF_SIDE; row++)
            TRY(sink_put_wide(tree->sink, tree->source, (wide[]){left, top + row},
                              node->bits >> row * LEAF_SIDE & UINT8_MAX, 1));
        return NDLIFE_OK;
    }
    wide half = (wide)1 << (node->level - 1);
    for (unsigned quarter = 0; quarter < QUARTERS; quarter++) {
        const wide corner[] = {left + quarter % 2 * half, top + quarter / 2 * half};
        int64_t number = node->quarters[quarter];
        TRY(node->level == 1 ? sink_put_wide(tree->sink, tree->source, corner, 1, (unsigned)number)
                             : expand(tree, &tree->nodes[number], corner[0], corner[1]));
    }
    return NDLIFE_OK;
}

/* Waits for the whole file, since the rule may come anywhere in it. A refusal names the node's own line. */
static ndlife_status resolve_states(struct tree *tree) {
    uint64_t last_line = tree->source->line;
    for (struct node *node = tree->nodes + 1; node < tree->nodes + tree->count; node++) {
        tree->source->line = node->line;
        for (unsigned quarter = 0, state; node->level == 1 && quarter < QUARTERS; quarter++) {
            TRY(sink_state_of(tree->sink, tree->source, node->quarters[quarter], &state));
            node->quarters[quarter] = state;
        }
    }
    tree->source->line = last_line;
    return NDLIFE_OK;
}

static ndlife_status read_tree(struct tree *tree) {
    struct source *source = tree->source;
    TRY(add_node(tree, (struct node){.level = LEAF_LEVEL}));
    TRY(skip_to_opening(source, is_opening));
    for (struct span line; source_next(source, &line);) TRY(read_line(tree, span_trim(line)));
    TRY(source->status);
    tree->sink->dims = 2;
    TRY(sink_begin(tree->sink));
    TRY(resolve_states(tree));
    warn_of_unused_nodes(tree);

    const struct node *root = &tree->nodes[tree->count - 1];
    /* No engine keeps a cell in less than a bit. */
    if (root->population / 8 > source->context->memory_cap)
        return REFUSE_AT(source, 0, "the pattern has %s%" PRIu64 " live cells, more than the memory can hold",
                         root->population == UINT64_MAX ? "at least " : "", root->population);
    wide half = (wide)1 << (root->level - 1);
    return expand(tree, root, -half, 1 - half);
}

static ndlife_status read_macrocell(struct source *source, struct sink *sink) {
    struct tree tree = {.source = source, .sink = sink};
    ndlife_status status = read_tree(&tree);
    memory_free(source->context, tree.nodes);
    return status;
}

const struct format macrocell_format = {
    .name = "mc", .title = "macrocell", .extensions = "mc", .detect = detect_macrocell, .read = read_macrocell};
