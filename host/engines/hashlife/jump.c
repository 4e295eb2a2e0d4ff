/* Gosper's recursion. A branch's result comes from those of 3^dims overlapping parts, half its side, which are
 * regrouped into 2^dims parts and advanced again. Each stage covers half of a full step. For a partial step, the bits
 * of the jump's length say at each level which stages to leave out.
 *
 * Work stops by unwinding to the top, whether a table is full, the time is up or the jump is cancelled. So nodes move
 * only while no thread is among them, and the results found so far lead straight back to where it stopped.
 *
 * Every thread runs the whole recursion, but leaves for last the parts that another is busy with. */
#include "base/memory.h"
#include "base/pool.h"
#include "engines/hashlife/operations.h"
#include "util/clock.h"

enum { MOST_PARTS = 81, MOST_WORKERS = 8 };
#define SECONDS_ALONE 2e-3 /* before other threads are worth waking */

enum stop { GOES_ON, IS_DONE, IS_FULL, IS_LATE, IS_CANCELLED };

struct worker {
    _Alignas(128) struct jump *jump;
    struct hashlife *tree;
    window_fn *step_window;
    struct claim claims[TABLES];
    unsigned index, work; /* since the last poll */
};

struct jump {
    struct worker workers[MOST_WORKERS];
    struct hashlife *tree;
    unsigned level;
    double deadline;
    _Atomic(enum stop) stop;
    _Atomic node_id result;
    node_id *kept; /* the widened root, and then the parts that were in use when work stopped */
    atomic_size_t kept_count;
};

/* Offsets in a cube of side 3 or 4: of the cells of a cube of side 2, and then of those of side 3. */
#define TWICE(first, step) first, (first) + (step)
#define SQUARE(first, side) TWICE(first, 1), TWICE((first) + (side), 1)
#define CUBE(first, side) SQUARE(first, side), SQUARE((first) + (side) * (side), side)
static const u8 two_in_three[MOST_CHILDREN] = {CUBE(0, 3), CUBE(27, 3)};
static const u8 two_in_four[MOST_CHILDREN] = {CUBE(0, 4), CUBE(64, 4)};
#define ROW_OF_THREE(first) first, (first) + 1, (first) + 2
#define SQUARE_OF_THREE(first) ROW_OF_THREE(first), ROW_OF_THREE((first) + 4), ROW_OF_THREE((first) + 8)
#define CUBE_OF_THREE(first) SQUARE_OF_THREE(first), SQUARE_OF_THREE((first) + 16), SQUARE_OF_THREE((first) + 32)
static const u8 three_in_four[MOST_PARTS] = {CUBE_OF_THREE(0), CUBE_OF_THREE(64), CUBE_OF_THREE(128)};

ALWAYS_INLINE unsigned parts_in(unsigned dims) {
    return dims == 2 ? 9 : dims == 3 ? 27 : 81;
}

/* The first reason to stop stands, except that nothing outweighs a cancellation. Always false. */
static bool stop_for(struct jump *jump, enum stop reason) {
    if (reason == IS_CANCELLED)
        jump->stop = reason;
    else
        atomic_compare_exchange_strong(&jump->stop, &(enum stop){GOES_ON}, reason);
    return false;
}

static bool poll(struct worker *worker) {
    struct jump *jump = worker->jump;
    worker->work = 0;
    if (worker->index) return true;
    if (context_check_cancel(jump->tree->context)) return stop_for(jump, IS_CANCELLED);
    return clock_seconds() < jump->deadline || stop_for(jump, IS_LATE);
}

ALWAYS_INLINE bool goes_on(struct worker *worker, unsigned work) {
    enum { WORK_A_POLL = 1 << 13 }; /* parts, so about a millisecond */
    if (atomic_load_explicit(&worker->jump->stop, memory_order_relaxed)) return false;
    return (worker->work += work) < WORK_A_POLL || poll(worker);
}

static void keep(struct jump *jump, const node_id *ids, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (ids[i] && ids[i] != NO_NODE) jump->kept[jump->kept_count++] = ids[i];
}

/* A step of the branches of one level. */
struct step {
    unsigned level;
    bool is_full;
};

/* NO_NODE if it is not known. */
ALWAYS_INLINE node_id known_result(unsigned dims, const struct hashlife *tree, node_id id, struct step step) {
    struct branch *branch = branch_in(dims, tree, id);
    if (step.is_full) return __atomic_load_n(&branch->full_result, __ATOMIC_ACQUIRE) - 1;
    if (__atomic_load_n(&branch->epoch, __ATOMIC_ACQUIRE) != tree->partial_steps[step.level].epoch) return NO_NODE;
    return __atomic_load_n(&branch->partial_result, __ATOMIC_ACQUIRE) - 1;
}

ALWAYS_INLINE void store_result(unsigned dims, const struct hashlife *tree, node_id id, struct step step,
                                node_id result) {
    struct branch *branch = branch_in(dims, tree, id);
    __atomic_store_n(step.is_full ? &branch->full_result : &branch->partial_result, result + 1, __ATOMIC_RELEASE);
    if (!step.is_full) __atomic_store_n(&branch->epoch, tree->partial_steps[step.level].epoch, __ATOMIC_RELEASE);
}

/* Up to MOST_PARTS lists of children, one after another. */
ALWAYS_INLINE const node_id *list_at(unsigned dims, const node_id *lists, unsigned index) {
    return lists + (index << dims);
}

/* Fills in each id that is NO_NODE. All the slots are fetched before any is needed. */
ALWAYS_INLINE bool intern_branches(unsigned dims, struct worker *worker, const node_id *lists, unsigned count,
                                   node_id *ids) {
    struct table *table = &worker->tree->tables[BRANCHES];
    struct record_shape shape = branch_shape(dims);
    u64 hashes[MOST_PARTS];
    for (unsigned i = 0; i < count; i++) {
        if (ids[i] != NO_NODE) continue;
        hashes[i] = key_hash(list_at(dims, lists, i), shape.key);
        table_prefetch(table, hashes[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        if (ids[i] != NO_NODE) continue;
        const node_id *list = list_at(dims, lists, i);
        ids[i] =
            key_is_zero(list, shape.key) ? 0 : table_intern(table, shape, &worker->claims[BRANCHES], list, hashes[i]);
        if (ids[i] == TABLE_IS_FULL) return stop_for(worker->jump, IS_FULL);
    }
    return true;
}

/* Steps the windows that these lists of leaves make. `words` is a leaf's size, as a constant where that is possible. */
ALWAYS_INLINE bool step_sized_windows(unsigned dims, size_t words, struct worker *worker, const node_id *const *lists,
                                      unsigned count, unsigned generations, node_id *results) {
    enum { MOST_WORDS = MOST_PARTS * (WINDOW_WORDS >> TREE_MOST_DIMS) * (1 + MAX_COUNTDOWN_PLANES) };
    struct table *table = &worker->tree->tables[LEAVES];
    _Alignas(64) u64 centres[MOST_WORDS];
    u64 hashes[MOST_PARTS];
    for (unsigned i = 0; i < count; i++) {
        const u64 *leaves[MOST_CHILDREN];
        for (unsigned child = 0; child < 1U << dims; child++)
            leaves[child] = table->records + (lists[i][child] & ~LEAF_BIT) * words;
        worker->step_window(&worker->tree->rule, leaves, generations, centres + i * words);
        hashes[i] = key_hash(centres + i * words, words);
        table_prefetch(table, hashes[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        results[i] = 0;
        if (key_is_zero(centres + i * words, words)) continue;
        u32 index = table_intern(table, (struct record_shape){.key = words}, &worker->claims[LEAVES],
                                 centres + i * words, hashes[i]);
        if (index == TABLE_IS_FULL) return stop_for(worker->jump, IS_FULL);
        results[i] = index | LEAF_BIT;
    }
    return true;
}

static __attribute__((noinline)) bool step_windows(struct worker *worker, const node_id *const *lists, unsigned count,
                                                   unsigned generations, node_id *results) {
    const struct hashlife *tree = worker->tree;
    if (tree->dims == 2 && !tree->planes.countdown_planes)
        return step_sized_windows(2, leaf_words(2), worker, lists, count, generations, results);
    return step_sized_windows(tree->dims, tree->tables[LEAVES].shape.key, worker, lists, count, generations, results);
}

/* The branches of leaves whose places are listed in `wanted`. */
ALWAYS_INLINE bool advance_windows(unsigned dims, struct worker *worker, const node_id *ids, const u8 *wanted,
                                   unsigned count, struct step step, node_id *results) {
    const struct hashlife *tree = worker->tree;
    const node_id *lists[MOST_PARTS];
    node_id centres[MOST_PARTS];
    for (unsigned i = 0; i < count; i++) {
        lists[i] = branch_in(dims, tree, ids[wanted[i]])->children;
        for (unsigned child = 0; child < 1U << dims; child++) {
            __builtin_prefetch(leaf_at(tree, lists[i][child]));
            if (dims == 2) __builtin_prefetch(leaf_at(tree, lists[i][child]) + 8);
        }
    }
    u64 generations = step.is_full ? 1U << (leaf_level(dims) - 1) : tree->partial_steps[step.level].generations;
    if (!step_windows(worker, lists, count, (unsigned)generations, centres)) return false;
    for (unsigned i = 0; i < count; i++) {
        results[wanted[i]] = centres[i];
        store_result(dims, tree, ids[wanted[i]], step, centres[i]);
    }
    return true;
}

/* NO_NODE if work has stopped. */
typedef node_id advance_fn(struct worker *worker, node_id id, struct step step);
static advance_fn advance_2d, advance_3d, advance_4d;

ALWAYS_INLINE node_id advance(unsigned dims, struct worker *worker, node_id id, struct step step) {
    return (dims == 2 ? advance_2d : dims == 3 ? advance_3d : advance_4d)(worker, id, step);
}

/* Puts off the parts that other threads have, and returns how many those are. Smaller ones are not worth marking. */
ALWAYS_INLINE unsigned advance_idle_parts(unsigned dims, struct worker *worker, const node_id *ids, u8 *wanted,
                                          unsigned count, struct step step, node_id *results) {
    unsigned left = 0;
    for (unsigned i = 0; i < count; i++) {
        node_id id = ids[wanted[i]], *result = &results[wanted[i]];
        bool *is_busy = &branch_in(dims, worker->tree, id)->is_busy;
        *result = known_result(dims, worker->tree, id, step);
        if (*result == NO_NODE && !__atomic_exchange_n(is_busy, true, __ATOMIC_RELAXED)) {
            *result = advance(dims, worker, id, step);
            __atomic_store_n(is_busy, false, __ATOMIC_RELAXED);
        }
        if (*result == NO_NODE) wanted[left++] = wanted[i];
    }
    return left;
}

ALWAYS_INLINE bool advance_parts(unsigned dims, struct worker *worker, const node_id *ids, unsigned count,
                                 struct step step, node_id *results) {
    const struct hashlife *tree = worker->tree;
    u8 wanted[MOST_PARTS];
    unsigned unknown = 0;
    for (unsigned i = 0; i < count; i++) {
        results[i] = ids[i] ? known_result(dims, tree, ids[i], step) : 0;
        wanted[unknown] = (u8)i;
        unknown += results[i] == NO_NODE;
    }
    if (!unknown) return true;
    if (step.level == leaf_level(dims) + 1) return advance_windows(dims, worker, ids, wanted, unknown, step, results);
    for (unsigned i = 0; i < unknown; i++)
        for (unsigned child = 0; child < 1U << dims; child++)
            __builtin_prefetch(branch_in(dims, tree, branch_in(dims, tree, ids[wanted[i]])->children[child]));
    if (worker->claims[BRANCHES].is_shared)
        unknown = advance_idle_parts(dims, worker, ids, wanted, unknown, step, results);
    for (const u8 *part = wanted; part < wanted + unknown; part++) {
        results[*part] = known_result(dims, tree, ids[*part], step);
        if (results[*part] == NO_NODE) results[*part] = advance(dims, worker, ids[*part], step);
        if (results[*part] == NO_NODE) return false;
    }
    return true;
}

/* The nodes at the centres of 2^dims lists of nodes of this level. */
ALWAYS_INLINE bool take_centres(unsigned dims, struct worker *worker, const node_id *lists, unsigned level,
                                node_id *centres) {
    unsigned children = 1U << dims;
    if (level == leaf_level(dims)) {
        const node_id *windows[MOST_CHILDREN];
        for (unsigned i = 0; i < children; i++) windows[i] = list_at(dims, lists, i);
        return step_windows(worker, windows, children, 0, centres);
    }
    node_id inner[MOST_CHILDREN * MOST_CHILDREN];
    for (unsigned i = 0; i < children; i++) {
        centres[i] = NO_NODE;
        for (unsigned child = 0; child < children; child++)
            inner[i * children + child] =
                branch_in(dims, worker->tree, list_at(dims, lists, i)[child])->children[children - 1 - child];
    }
    return intern_branches(dims, worker, inner, children, centres);
}

/* Lists the children of the cubes of side 2 that start at some places in a larger cube of nodes. */
ALWAYS_INLINE void regroup(unsigned dims, const node_id *nodes, const u8 *starts, unsigned count, const u8 *offsets,
                           node_id *lists) {
    for (unsigned i = 0; i < count; i++)
        for (unsigned child = 0; child < 1U << dims; child++)
            lists[(i << dims) + child] = nodes[starts[i] + offsets[child]];
}

/* `parts` receives those of both stages, and `lists` is for scratch. */
ALWAYS_INLINE node_id advance_in_stages(unsigned dims, struct worker *worker, node_id id, struct step step,
                                        node_id *parts, node_id *lists) {
    const struct hashlife *tree = worker->tree;
    unsigned children = 1U << dims, count = parts_in(dims);
    node_id grandchildren[MOST_CHILDREN * MOST_CHILDREN], middle[MOST_PARTS], last[MOST_CHILDREN], result = NO_NODE;
    for (unsigned i = 0; i < children; i++) {
        node_id child = parts[2 * two_in_three[i]] = branch_in(dims, tree, id)->children[i];
        for (unsigned j = 0; j < children; j++)
            grandchildren[2 * two_in_four[i] + two_in_four[j]] = branch_in(dims, tree, child)->children[j];
    }
    u64 rest = tree->partial_steps[step.level - 1].generations;
    struct step first = {step.level - 1, step.is_full || tree->partial_steps[step.level].generations != rest};
    regroup(dims, grandchildren, three_in_four, count, two_in_four, lists);
    if (!intern_branches(dims, worker, lists, count, parts) ||
        !advance_parts(dims, worker, parts, count, first, middle))
        return NO_NODE;
    regroup(dims, middle, two_in_three, children, two_in_three, lists);
    if (step.is_full || (first.is_full && rest)) {
        if (!intern_branches(dims, worker, lists, children, parts + count) ||
            !advance_parts(dims, worker, parts + count, children, (struct step){first.level, step.is_full}, last))
            return NO_NODE;
    } else if (!take_centres(dims, worker, lists, step.level - 2, last)) {
        return NO_NODE;
    }
    if (intern_branches(dims, worker, last, 1, &result)) store_result(dims, tree, id, step, result);
    return result;
}

/* NOLINTBEGIN(misc-no-recursion): each call goes down a level */
#define DEFINE_ADVANCE(dims, first_parts)                                                                              \
    static node_id advance_##dims##d(struct worker *worker, node_id id, struct step step) {                            \
        if (!goes_on(worker, first_parts)) return NO_NODE;                                                             \
        node_id parts[(first_parts) + (1 << (dims))], lists[(first_parts) << (dims)];                                  \
        for (size_t i = 0; i < COUNT_OF(parts); i++) parts[i] = NO_NODE;                                               \
        node_id result = advance_in_stages(dims, worker, id, step, parts, lists);                                      \
        if (result == NO_NODE) keep(worker->jump, parts, COUNT_OF(parts));                                             \
        return result;                                                                                                 \
    }
DEFINE_ADVANCE(2, 9)
DEFINE_ADVANCE(3, 27)
DEFINE_ADVANCE(4, 81)
/* NOLINTEND(misc-no-recursion) */

static void run_worker(void *job, size_t task, unsigned index) {
    struct jump *jump = job;
    struct worker *worker = &jump->workers[task];
    struct step step = {jump->level, false};
    worker->index = index;
    node_id result = known_result(jump->tree->dims, jump->tree, *jump->kept, step);
    if (result == NO_NODE) result = advance(jump->tree->dims, worker, *jump->kept, step);
    if (result == NO_NODE) return;
    jump->result = result;
    stop_for(jump, IS_DONE);
}

static enum stop run_workers(struct jump *jump, unsigned count, double deadline) {
    static window_choice_fn *const choices[SIMD_LEVELS] = {hashlife_window_baseline, hashlife_window_avx2,
                                                           hashlife_window_avx512};
    struct hashlife *tree = jump->tree;
    struct claim claim = {.is_shared = count > 1};
    for (unsigned i = 0; i < count; i++)
        jump->workers[i] = (struct worker){.jump = jump,
                                           .tree = tree,
                                           .step_window = choices[tree->simd](&tree->rule),
                                           .claims = {claim, claim},
                                           .work = jump->workers[i].work};
    jump->deadline = deadline;
    jump->stop = GOES_ON;
    jump->kept_count = 1;
    pool_run(tree->context, count, run_worker, jump);
    for (unsigned i = 0; i < count; i++)
        for (unsigned table = 0; table < TABLES; table++)
            table_release(&tree->tables[table], &jump->workers[i].claims[table]);
    return jump->stop;
}

static void set_partial_steps(struct hashlife *tree, unsigned top, u64 generations) {
    for (unsigned level = tree->leaf_level + 1; level <= top; level++) {
        struct partial_step *step = &tree->partial_steps[level];
        u64 rest = level - 2 < 64 ? generations & ((UINT64_C(1) << (level - 2)) - 1) : generations;
        if (rest == step->generations) continue;
        step->generations = rest;
        if (++step->epoch) continue;
        for (node_id id = 1; id < tree->tables[BRANCHES].count; id++) branch_at(tree, id)->partial_result = 0;
    }
}

/* Each of these adds a few branches a level, so a collection makes room for it if anything does. */
static ndlife_status widen_root(struct jump *jump) {
    struct cube root = hashlife_root(jump->tree);
    if (hashlife_widen(jump->tree, &root, jump->level)) {
        TRY(hashlife_make_room(jump->tree, NULL, 0));
        root = hashlife_root(jump->tree);
        TRY(hashlife_widen(jump->tree, &root, jump->level));
    }
    *jump->kept = root.id;
    return NDLIFE_OK;
}

static ndlife_status take_result(struct jump *jump) {
    struct cube result = cube_about_centre(jump->tree, jump->result, jump->level - 1);
    TRY(hashlife_check_range(jump->tree, &result));
    if (!hashlife_set_root(jump->tree, jump->result, jump->level - 1)) return NDLIFE_OK;
    *jump->kept = jump->result;
    TRY(hashlife_make_room(jump->tree, jump->kept, 1));
    return hashlife_set_root(jump->tree, *jump->kept, jump->level - 1);
}

static ndlife_status run_jump(struct jump *jump, unsigned workers, double seconds, bool *is_done) {
    double now = clock_seconds(), deadline = now + seconds, joined = workers > 1 ? now + SECONDS_ALONE : INFINITY;
    TRY(widen_root(jump));
    for (;; now = clock_seconds()) {
        bool is_alone = now < joined;
        enum stop stop = run_workers(jump, is_alone ? 1 : workers, is_alone ? MIN(joined, deadline) : deadline);
        if (stop == IS_CANCELLED) return FAIL(jump->tree->context, NDLIFE_CANCELLED, "interrupted");
        if (jump->result != NO_NODE) break;
        if (stop == IS_FULL) TRY(hashlife_make_room(jump->tree, jump->kept, jump->kept_count));
        if (stop == IS_LATE && clock_seconds() >= deadline) return NDLIFE_OK;
    }
    TRY(take_result(jump));
    *is_done = true;
    return NDLIFE_OK;
}

ndlife_status hashlife_jump(struct engine *engine, uint64_t generations, double seconds, bool *is_done) {
    struct hashlife *tree = tree_of(engine);
    *is_done = !tree->root || !generations;
    if (*is_done) return NDLIFE_OK;
    TRY(context_check_cancel(tree->context));
    /* The cells then lie in the central quarter of the side, and can travel at most an eighth. */
    unsigned bits = generations > 1 ? 64 - (unsigned)__builtin_clzll(generations - 1) : 0;
    unsigned level = MAX(tree->level + 2, bits + 3), workers = MIN(tree->context->threads, MOST_WORKERS);
    size_t most_kept = (size_t)workers * level * (parts_in(tree->dims) + (1U << tree->dims));
    struct jump jump = {
        .tree = tree, .level = level, .result = NO_NODE, .kept = memory_new(tree->context, most_kept, sizeof(node_id))};
    set_partial_steps(tree, level, generations);
    ndlife_status status = jump.kept ? run_jump(&jump, workers, seconds, is_done) : NDLIFE_OUT_OF_MEMORY;
    memory_free(tree->context, jump.kept);
    if (status == NDLIFE_OUT_OF_MEMORY) hashlife_shrink(tree);
    return status;
}
