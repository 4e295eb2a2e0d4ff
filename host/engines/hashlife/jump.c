/* Gosper's recursion. A branch's result comes from those of 3^dims overlapping parts, half its side, which are
 * regrouped into 2^dims parts and advanced again. Each stage covers half of a full step. For a partial step, the bits
 * of the jump's length say at each level which stages to leave out.
 *
 * The time goes to cache misses in the tables. So branches of one level go through each stage in batches, and all that
 * a batch needs is prefetched before any is used.
 *
 * Work stops by unwinding to the top, whether a table is full, the time is up or the jump is cancelled. So nodes move
 * only while no thread is among them, and the results found so far lead straight back to where it stopped.
 *
 * Every thread runs the whole recursion, but leaves for last the parts that another is busy with. */
#include "base/pool.h"
#include "engines/hashlife/operations.h"
#include "util/clock.h"

enum {
    MOST_WORKERS = 8,
    MOST_PARTS = 81,
    BATCH_PARTS = 64 * 9, /* in the first stage of a batch */
    MOST_BATCH = BATCH_PARTS / 9,
    BATCH_LIST_IDS = BATCH_PARTS * MOST_CHILDREN,
};
#define FIRST_SECONDS_ALONE 2e-3 /* before other threads are worth waking */
#define SECONDS_TOGETHER 0.02    /* between reviews of what they gain */
#define SECONDS_ALONE 0.1        /* after they gained too little */
#define LEAST_GAIN 1.3

enum stop { GOES_ON, IS_DONE, IS_FULL, IS_LATE, IS_CANCELLED };

struct worker {
    struct jump *jump;
    struct hashlife *tree;
    window_fn *step_window;
    struct claim claims[TABLES];
    unsigned index, work; /* since the last poll */
    /* The lists of children that wait to become branches, and where their ids go. */
    node_id lists[BATCH_LIST_IDS], *ids[BATCH_PARTS];
    u64 hashes[BATCH_PARTS];
    unsigned waiting;
    u64 all_work, followed_work;
    bool is_following; /* it is on a batch that another thread has, in search of parts that none has */
};

struct jump {
    struct hashlife *tree;
    node_id root; /* widened to `level` */
    unsigned level, workers;
    struct claim claims[MOST_WORKERS][TABLES]; /* that they were left with */
    double deadline;
    _Atomic(enum stop) stop;
    _Atomic node_id result;
    _Atomic u64 all_work, followed_work; /* of all threads, since they last started */
    _Alignas(64) atomic_uint followers;
};

/* Offsets in a cube of side 2, 3 or 4: of the cells of a cube of side 2, and then of those of side 3. */
#define TWICE(first, step) first, (first) + (step)
#define SQUARE(first, side) TWICE(first, 1), TWICE((first) + (side), 1)
#define CUBE(first, side) SQUARE(first, side), SQUARE((first) + (side) * (side), side)
static const u8 two_in_two[MOST_CHILDREN] = {CUBE(0, 2), CUBE(8, 2)};
static const u8 two_in_three[MOST_CHILDREN] = {CUBE(0, 3), CUBE(27, 3)};
static const u8 two_in_four[MOST_CHILDREN] = {CUBE(0, 4), CUBE(64, 4)};
#define ROW_OF_THREE(first) first, (first) + 1, (first) + 2
#define SQUARE_OF_THREE(first) ROW_OF_THREE(first), ROW_OF_THREE((first) + 4), ROW_OF_THREE((first) + 8)
#define CUBE_OF_THREE(first) SQUARE_OF_THREE(first), SQUARE_OF_THREE((first) + 16), SQUARE_OF_THREE((first) + 32)
static const u8 three_in_four[MOST_PARTS] = {CUBE_OF_THREE(0), CUBE_OF_THREE(64), CUBE_OF_THREE(128)};
enum { ODD_DIGITS = 0x55 }; /* in base 4 */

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
    /* Only the caller's thread may ask about cancellation. It may have got no task, so all watch the deadline. */
    if (!worker->index && context_check_cancel(jump->tree->context)) return stop_for(jump, IS_CANCELLED);
    return clock_seconds() < jump->deadline || stop_for(jump, IS_LATE);
}

ALWAYS_INLINE bool goes_on(struct worker *worker, unsigned work) {
    enum { WORK_A_POLL = 1 << 13 }; /* parts, so about a millisecond */
    if (atomic_load_explicit(&worker->jump->stop, memory_order_relaxed)) return false;
    worker->all_work += work;
    worker->followed_work += worker->is_following ? work : 0;
    return (worker->work += work) < WORK_A_POLL || poll(worker);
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

/* Asks for the branch whose children are the cube of side 2 at `nodes`, in a larger one with these offsets. */
ALWAYS_INLINE void request_branch(unsigned dims, struct worker *worker, const node_id *nodes, const u8 *offsets,
                                  node_id *id) {
    unsigned waiting = worker->waiting;
    node_id list[MOST_CHILDREN];
    for (unsigned child = 0; child < 1U << dims; child++) list[child] = nodes[offsets[child]];
    memcpy(worker->lists + (waiting << dims), list, sizeof *list << dims);
    u64 hash = worker->hashes[waiting] = key_hash(list, branch_shape(dims).key);
    table_prefetch(&worker->tree->tables[BRANCHES], hash);
    *id = 0;
    worker->ids[waiting] = id;
    worker->waiting = waiting + !key_is_zero(list, branch_shape(dims).key);
}

/* Finds or adds the branches that were asked for. */
ALWAYS_INLINE bool intern_branches(unsigned dims, struct worker *worker) {
    struct table *table = &worker->tree->tables[BRANCHES];
    unsigned count = worker->waiting;
    worker->waiting = 0;
    for (unsigned i = 0; i < count; i++) table_prefetch_record(table, branch_shape(dims), worker->hashes[i]);
    for (unsigned i = 0; i < count; i++) {
        u32 index = table_intern(table, branch_shape(dims), &worker->claims[BRANCHES], worker->lists + (i << dims),
                                 worker->hashes[i]);
        if (index == TABLE_IS_FULL) return stop_for(worker->jump, IS_FULL);
        *worker->ids[i] = index;
    }
    return true;
}

/* `words` is a leaf's size, as a constant where that is possible. */
ALWAYS_INLINE bool step_sized_windows(unsigned dims, size_t words, struct worker *worker, const node_id *lists,
                                      unsigned count, unsigned generations, node_id *results) {
    enum { AT_ONCE = 16 };
    struct table *table = &worker->tree->tables[LEAVES];
    struct record_shape shape = {.key = words};
    for (unsigned i = 0; i < count << dims; i++)
        for (size_t word = 0; word < leaf_words(dims); word += 8)
            __builtin_prefetch(table->records + (lists[i] & ~LEAF_BIT) * words + word);
    for (unsigned first = 0; first < count; first += AT_ONCE) {
        _Alignas(64) u64 centres[AT_ONCE * MOST_LEAF_WORDS];
        u64 hashes[AT_ONCE];
        unsigned some = MIN(count - first, AT_ONCE);
        for (unsigned i = 0; i < some; i++) {
            const u64 *leaves[MOST_CHILDREN];
            for (unsigned child = 0; child < 1U << dims; child++)
                leaves[child] = table->records + (*lists++ & ~LEAF_BIT) * words;
            worker->step_window(&worker->tree->rule, leaves, generations, centres + i * words);
            hashes[i] = key_hash(centres + i * words, words);
            table_prefetch(table, hashes[i]);
            if (i) table_prefetch_record(table, shape, hashes[i - 1]);
        }
        for (unsigned i = 0; i < some; i++) {
            const u64 *centre = centres + i * words;
            u32 index =
                key_is_zero(centre, words) ? 0 : table_intern(table, shape, &worker->claims[LEAVES], centre, hashes[i]);
            if (index == TABLE_IS_FULL) return stop_for(worker->jump, IS_FULL);
            *results++ = index ? index | LEAF_BIT : 0;
        }
    }
    return true;
}

/* Steps the windows that the worker's first lists, of leaves, make. */
static __attribute__((noinline)) bool step_windows(struct worker *worker, unsigned count, unsigned generations,
                                                   node_id *results) {
    const struct hashlife *tree = worker->tree;
    if (tree->dims == 2 && !tree->planes.countdown_planes)
        return step_sized_windows(2, leaf_words(2), worker, worker->lists, count, generations, results);
    return step_sized_windows(tree->dims, tree->tables[LEAVES].shape.key, worker, worker->lists, count, generations,
                              results);
}

/* Finds and stores the results of a batch, unless work stops. */
typedef bool advance_fn(struct worker *worker, const node_id *ids, unsigned count, struct step step);
static advance_fn advance_2d, advance_3d, advance_4d;

ALWAYS_INLINE bool advance(unsigned dims, struct worker *worker, const node_id *ids, unsigned count, struct step step) {
    return (dims == 2 ? advance_2d : dims == 3 ? advance_3d : advance_4d)(worker, ids, count, step);
}

/* Much-used branches are no longer written to, so threads can share their cache lines. */
ALWAYS_INLINE void note_use(struct branch *branch) {
    u8 uses = __atomic_load_n(&branch->uses, __ATOMIC_RELAXED), unused;
    __atomic_store_n(uses < MOST_USES ? &branch->uses : &unused, uses + 1, __ATOMIC_RELAXED);
}

static void set_following(struct worker *worker, bool is_following) {
    if (is_following != worker->is_following) worker->jump->followers += is_following ? 1U : -1U;
    worker->is_following = is_following;
}

/* Leaves some parts for the threads that have none, unless they are too small to be worth the shorter batches. */
ALWAYS_INLINE unsigned own_share(const struct worker *worker, unsigned parts, struct step step) {
    enum { UNSHARED_LEVELS = 3 };
    unsigned followers = atomic_load_explicit(&worker->jump->followers, memory_order_relaxed);
    return followers && step.level > worker->tree->leaf_level + UNSHARED_LEVELS ? DIVIDE_UP(parts, followers + 1)
                                                                                : parts;
}

/* Advances the parts that have no result yet, a batch at a time. A part that is busy, as a repeat within the batch or
 * with another thread, is left for the next round. The last round takes it all the same, and so helps that thread. */
ALWAYS_INLINE bool advance_parts(unsigned dims, struct worker *worker, const node_id *parts, unsigned count,
                                 struct step step, node_id *results) {
    const struct hashlife *tree = worker->tree;
    uint16_t unknown[BATCH_PARTS];
    unsigned left = 0;
    for (unsigned i = 0; i < count; i++) {
        results[i] = parts[i] ? known_result(dims, tree, parts[i], step) : 0;
        note_use(branch_in(dims, tree, parts[i]));
        unknown[left] = (uint16_t)i;
        left += results[i] == NO_NODE;
    }
    for (unsigned round = 0, wanted = left; wanted; round++, wanted = left) {
        node_id batch[MOST_BATCH];
        unsigned most = MIN(BATCH_PARTS / parts_in(dims), round ? wanted : own_share(worker, wanted, step));
        for (unsigned i = 0, size = 0; i < wanted; i++) {
            node_id id = parts[unknown[i]];
            bool *is_busy = &branch_in(dims, tree, id)->is_busy;
            if ((round || !__atomic_load_n(is_busy, __ATOMIC_RELAXED)) &&
                known_result(dims, tree, id, step) == NO_NODE) {
                __atomic_store_n(is_busy, true, __ATOMIC_RELAXED);
                batch[size++] = id;
            }
            if (!size || (size < most && i + 1 < wanted)) continue;
            bool was_following = worker->is_following;
            set_following(worker, round);
            if (!advance(dims, worker, batch, size, step)) return false;
            set_following(worker, was_following);
            size = 0;
        }
        left = 0;
        for (unsigned i = 0; i < wanted; i++) {
            results[unknown[i]] = known_result(dims, tree, parts[unknown[i]], step);
            unknown[left] = unknown[i];
            left += results[unknown[i]] == NO_NODE;
        }
    }
    return true;
}

/* Cuts each branch into its overlapping parts. Those in the corners are its children. */
ALWAYS_INLINE bool split(unsigned dims, struct worker *worker, const node_id *ids, unsigned count, node_id *parts) {
    const struct hashlife *tree = worker->tree;
    for (unsigned i = 0; i < count; i++)
        for (unsigned child = 0; child < 1U << dims; child++)
            __builtin_prefetch(branch_in(dims, tree, branch_in(dims, tree, ids[i])->children[child]));
    for (unsigned i = 0; i < count; i++, parts += parts_in(dims)) {
        node_id grandchildren[MOST_CHILDREN * MOST_CHILDREN];
        for (unsigned child = 0; child < 1U << dims; child++) {
            node_id id = parts[2 * (size_t)two_in_three[child]] = branch_in(dims, tree, ids[i])->children[child];
            for (unsigned j = 0; j < 1U << dims; j++)
                grandchildren[2 * two_in_four[child] + two_in_four[j]] = branch_in(dims, tree, id)->children[j];
        }
        for (unsigned part = 0; part < parts_in(dims); part++)
            if (three_in_four[part] & ODD_DIGITS)
                request_branch(dims, worker, grandchildren + three_in_four[part], two_in_four, &parts[part]);
    }
    return intern_branches(dims, worker);
}

/* Joins each cube of side 3 into 2^dims overlapping branches. */
ALWAYS_INLINE bool regroup(unsigned dims, struct worker *worker, const node_id *nodes, unsigned count, node_id *parts) {
    for (unsigned i = 0; i < count; i++, nodes += parts_in(dims))
        for (unsigned part = 0; part < 1U << dims; part++)
            request_branch(dims, worker, nodes + two_in_three[part], two_in_three, parts++);
    return intern_branches(dims, worker);
}

/* The centres of what `regroup` would make of nodes of this level. */
ALWAYS_INLINE bool take_centres(unsigned dims, struct worker *worker, const node_id *nodes, unsigned count,
                                unsigned level, node_id *centres) {
    unsigned last = (1U << dims) - 1;
    bool are_leaves = level == leaf_level(dims);
    for (unsigned i = 0; i < count << dims; i++) {
        const node_id *first = nodes + (size_t)(i >> dims) * parts_in(dims) + two_in_three[i & last];
        node_id inner[MOST_CHILDREN], *list = are_leaves ? worker->lists + (i << dims) : inner;
        for (unsigned child = 0; child <= last; child++) {
            node_id id = first[two_in_three[child]];
            list[child] = are_leaves ? id : branch_in(dims, worker->tree, id)->children[last - child];
        }
        if (!are_leaves) request_branch(dims, worker, inner, two_in_two, &centres[i]);
    }
    return are_leaves ? step_windows(worker, count << dims, 0, centres) : intern_branches(dims, worker);
}

/* Always false. */
static bool keep(const struct hashlife *tree, const node_id *ids, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (ids[i]) __atomic_store_n(&branch_at(tree, ids[i])->uses, IS_KEPT, __ATOMIC_RELAXED);
    return false;
}

ALWAYS_INLINE bool advance_in_stages(unsigned dims, struct worker *worker, const node_id *ids, unsigned count,
                                     struct step step, node_id *results) {
    const struct hashlife *tree = worker->tree;
    unsigned first_count = count * parts_in(dims), second_count = count << dims;
    node_id first_parts[BATCH_PARTS], second_parts[MOST_BATCH * 4], nodes[BATCH_PARTS];
    u64 rest = tree->partial_steps[step.level - 1].generations;
    struct step first = {step.level - 1, step.is_full || tree->partial_steps[step.level].generations != rest};
    if (!split(dims, worker, ids, count, first_parts)) return false;
    bool is_done = advance_parts(dims, worker, first_parts, first_count, first, nodes);
    if (step.is_full || (first.is_full && rest)) {
        if (!is_done || !regroup(dims, worker, nodes, count, second_parts)) return keep(tree, first_parts, first_count);
        is_done =
            advance_parts(dims, worker, second_parts, second_count, (struct step){first.level, step.is_full}, nodes);
    } else {
        is_done = is_done && take_centres(dims, worker, nodes, count, step.level - 2, second_parts);
        if (is_done) memcpy(nodes, second_parts, second_count * sizeof *nodes);
        second_count = 0;
    }
    for (unsigned i = 0; is_done && i < count; i++)
        request_branch(dims, worker, nodes + (i << dims), two_in_two, &results[i]);
    if (is_done && intern_branches(dims, worker)) return true;
    keep(tree, second_parts, second_count);
    return keep(tree, first_parts, first_count);
}

ALWAYS_INLINE bool advance_windows(unsigned dims, struct worker *worker, const node_id *ids, unsigned count,
                                   struct step step, node_id *results) {
    for (unsigned i = 0; i < count; i++)
        memcpy(worker->lists + (i << dims), branch_in(dims, worker->tree, ids[i])->children, sizeof *ids << dims);
    u64 generations = step.is_full ? 1U << (leaf_level(dims) - 1) : worker->tree->partial_steps[step.level].generations;
    return step_windows(worker, count, (unsigned)generations, results);
}

ALWAYS_INLINE bool advance_batch(unsigned dims, struct worker *worker, const node_id *ids, unsigned count,
                                 struct step step) {
    node_id results[MOST_BATCH];
    memset(results, 0, count * sizeof *results);
    bool is_done = goes_on(worker, count * parts_in(dims)) &&
                   (step.level == leaf_level(dims) + 1 ? advance_windows(dims, worker, ids, count, step, results)
                                                       : advance_in_stages(dims, worker, ids, count, step, results));
    for (unsigned i = 0; i < count; i++) {
        if (is_done) store_result(dims, worker->tree, ids[i], step, results[i]);
        __atomic_store_n(&branch_in(dims, worker->tree, ids[i])->is_busy, false, __ATOMIC_RELAXED);
    }
    return is_done;
}

/* NOLINTBEGIN(misc-no-recursion): each call goes down a level */
#define DEFINE_ADVANCE(dims)                                                                                           \
    static bool advance_##dims##d(struct worker *worker, const node_id *ids, unsigned count, struct step step) {       \
        return advance_batch(dims, worker, ids, count, step);                                                          \
    }
DEFINE_ADVANCE(2)
DEFINE_ADVANCE(3)
DEFINE_ADVANCE(4)
/* NOLINTEND(misc-no-recursion) */

static void run_worker(void *job, size_t task, unsigned index) {
    static window_choice_fn *const choices[SIMD_LEVELS] = {hashlife_window_baseline, hashlife_window_avx2,
                                                           hashlife_window_avx512};
    struct jump *jump = job;
    struct hashlife *tree = jump->tree;
    struct worker worker; /* its arrays are too large to clear for each short jump */
    worker.jump = jump;
    worker.tree = tree;
    worker.step_window = choices[tree->simd](&tree->rule);
    worker.claims[BRANCHES] = worker.claims[LEAVES] = (struct claim){.is_shared = jump->workers > 1};
    worker.index = index;
    worker.all_work = worker.followed_work = 0;
    worker.is_following = false;
    set_following(&worker, task > 0);
    worker.work = worker.waiting = 0;
    struct step step = {jump->level, false};
    if (known_result(tree->dims, tree, jump->root, step) != NO_NODE ||
        advance(tree->dims, &worker, &jump->root, 1, step)) {
        jump->result = known_result(tree->dims, tree, jump->root, step);
        stop_for(jump, IS_DONE);
    }
    jump->all_work += worker.all_work;
    jump->followed_work += worker.followed_work;
    memcpy(jump->claims[task], worker.claims, sizeof worker.claims);
}

static enum stop run_workers(struct jump *jump, unsigned count, double deadline) {
    jump->workers = count;
    jump->deadline = deadline;
    jump->stop = GOES_ON;
    jump->followers = 0;
    jump->all_work = jump->followed_work = 0;
    pool_run(jump->tree->context, count, run_worker, jump);
    for (unsigned i = 0; i < count; i++)
        for (unsigned table = 0; table < TABLES; table++)
            table_release(&jump->tree->tables[table], &jump->claims[i][table]);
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
        TRY(hashlife_make_room(jump->tree, &(node_id){0}));
        root = hashlife_root(jump->tree);
        TRY(hashlife_widen(jump->tree, &root, jump->level));
    }
    jump->root = root.id;
    return NDLIFE_OK;
}

static ndlife_status take_result(struct jump *jump) {
    struct cube result = cube_about_centre(jump->tree, jump->result, jump->level - 1);
    TRY(hashlife_check_range(jump->tree, &result));
    if (!hashlife_set_root(jump->tree, jump->result, jump->level - 1)) return NDLIFE_OK;
    node_id id = jump->result;
    TRY(hashlife_make_room(jump->tree, &id));
    return hashlife_set_root(jump->tree, id, jump->level - 1);
}

/* Runs for a while, on several threads unless they have lately done little but follow one another. */
static enum stop run_turn(struct jump *jump, double deadline) {
    struct hashlife *tree = jump->tree;
    unsigned workers = MIN(tree->context->threads, MOST_WORKERS);
    double now = clock_seconds();
    if (workers == 1) return run_workers(jump, 1, deadline);
    if (now < tree->alone_until) return run_workers(jump, 1, MIN(tree->alone_until, deadline));
    enum stop stop = run_workers(jump, workers, MIN(now + SECONDS_TOGETHER, deadline));
    if (stop == IS_LATE &&
        (double)(jump->all_work - jump->followed_work) * workers < LEAST_GAIN * (double)jump->all_work)
        tree->alone_until = clock_seconds() + SECONDS_ALONE;
    return stop;
}

static ndlife_status run_jump(struct jump *jump, double seconds, bool *is_done) {
    double now = clock_seconds(), deadline = now + seconds;
    jump->tree->alone_until = MAX(jump->tree->alone_until, now + FIRST_SECONDS_ALONE);
    TRY(widen_root(jump));
    for (;;) {
        enum stop stop = run_turn(jump, deadline);
        if (stop == IS_CANCELLED) return FAIL(jump->tree->context, NDLIFE_CANCELLED, "interrupted");
        if (jump->result != NO_NODE) break;
        if (stop == IS_FULL) TRY(hashlife_make_room(jump->tree, &jump->root));
        if (clock_seconds() >= deadline) return NDLIFE_OK;
        TRY(context_check_cancel(jump->tree->context));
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
    unsigned level = MAX(tree->level + 2, bits + 3);
    struct jump jump = {.tree = tree, .level = level, .result = NO_NODE};
    set_partial_steps(tree, level, generations);
    ndlife_status status = run_jump(&jump, seconds, is_done);
    if (status == NDLIFE_OUT_OF_MEMORY) hashlife_shrink(tree);
    if (status == NDLIFE_OUT_OF_MEMORY || *is_done) tree->collections = 0;
    return status;
}
