/* One thread's room for making diagrams, as diagram.h describes them: nodes, each stored once, and the answers to
 * questions about them, each worked out once.
 *
 * A failure is kept in `status`. From then on every node is NO_NODE and every result is recalled as NO_NODE, so that a
 * recursion ends at once and only its caller needs to look. */
#ifndef NDLIFE_ENGINES_FOLD_WORKSPACE_H
#define NDLIFE_ENGINES_FOLD_WORKSPACE_H

#include "base/context.h"

/* Where a node's words begin: a header, and then edges or planes. */
typedef uint32_t node_id;

/* The third part of a question names its operation, unless it is a node: then the question is a sum. */
enum { NO_NODE, FREEZE, REMOVE, GATHER, SPREAD, APPLY, UNITE, COUNT_ALL, COUNT_WINDOW, FIRST_NODE };

struct question {
    uint32_t first, second, third;
};

struct answer {
    struct question question;
    node_id node;
};

struct words {
    uint64_t *at;
    size_t used, capacity;
};

struct workspace {
    _Alignas(64) ndlife_context *context;
    ndlife_status status;
    atomic_int *shared_status; /* of all the workspaces that do one job; may be null */
    bool is_callers;           /* on the thread that may ask about cancellation */
    bool is_hasty;             /* makes nodes without looking for twins, and remembers nothing */
    uint32_t ticks, serial;

    struct words nodes, stack, scratch;
    uint64_t *index; /* the upper half of a hash, and a node */
    struct answer *answers;
    size_t index_slots, index_used, answer_slots, answers_used;
};

void workspace_release(struct workspace *workspace);
/* Forgets all nodes and answers. */
void workspace_clear(struct workspace *workspace);
/* The message must be set. Returns NO_NODE. */
node_id workspace_fail(struct workspace *workspace, ndlife_status status);
/* Notices cancellation, and the failures of other threads. */
void workspace_poll(struct workspace *workspace);

/* For work that makes no nodes; false once it should end. */
static inline bool workspace_tick(struct workspace *workspace) {
    if (++workspace->ticks % 4096 == 0) workspace_poll(workspace);
    return !workspace->status;
}

bool words_grow(struct workspace *workspace, struct words *words, size_t more);

static inline bool words_reserve(struct workspace *workspace, struct words *words, size_t more) {
    return words->used + more <= words->capacity || words_grow(workspace, words, more);
}

static inline void words_push(struct workspace *workspace, struct words *words, uint64_t word) {
    if (words_reserve(workspace, words, 1)) words->at[words->used++] = word;
}

/* Valid until the next node is made. */
static inline uint64_t *node_at(const struct workspace *workspace, node_id node) {
    return workspace->nodes.at + node;
}

/* The one node with this header and body. The header's lower half is the body's length. */
node_id node_intern(struct workspace *workspace, uint64_t header, const uint64_t *body);
/* Keeps words that are no node, such as a number, for as long as the nodes. */
node_id workspace_keep(struct workspace *workspace, const uint64_t *words, size_t count);

static inline struct answer *answer_slot(const struct workspace *workspace, struct question question) {
    uint64_t hash = ((uint64_t)question.first << 32 | question.second) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32 ^ question.third) * UINT64_C(0xbf58476d1ce4e5b9);
    for (size_t slot = hash >> 32;; slot++) {
        struct answer *answer = &workspace->answers[slot & (workspace->answer_slots - 1)];
        const struct question *asked = &answer->question;
        if (!asked->first ||
            (asked->first == question.first && asked->second == question.second && asked->third == question.third))
            return answer;
    }
}

/* A question's first part is never 0. */
static inline bool recall(const struct workspace *workspace, struct question question, node_id *node) {
    *node = NO_NODE;
    if (workspace->status || workspace->is_hasty || !workspace->answer_slots) return workspace->status;
    const struct answer *answer = answer_slot(workspace, question);
    *node = answer->node;
    return answer->question.first;
}

/* Returns the node. */
node_id remember(struct workspace *workspace, struct question question, node_id node);

/* Runs tasks on all threads if `words` of diagrams are worth it, each with its thread's workspace. That is cleared
 * between tasks now and then, and the first failure in any ends them all. */
typedef void workspace_task_fn(void *job, size_t task, struct workspace *workspace, unsigned worker);
struct crew {
    ndlife_context *context;
    struct workspace *workspaces;
    unsigned size;
};

ndlife_status crew_run(struct crew *crew, size_t count, size_t words, workspace_task_fn *run, void *job);
/* Leaves the crew ready for another run. */
void crew_free(struct crew *crew);

#endif
