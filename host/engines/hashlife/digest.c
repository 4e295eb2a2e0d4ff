/* The digest, which must hash every cell. A small cube's cells are listed once, as offsets, and the list is hashed
 * with vectors wherever that cube appears while it stays in a cache. */
#include "base/memory.h"
#include "base/pool.h"
#include "engines/hashlife/operations.h"

#define MOST_DIGESTED (UINT64_C(1) << 32)

enum {
    LIST_CELLS = 1 << 12, /* at least a leaf's */
    LIST_LEVEL = 32,      /* so offsets fit 32 bits */
};

/* A row of `capacity` numbers for each axis, and one for the states. Lists follow one another until it is full. */
struct cache {
    u32 *numbers;
    u32 capacity, count;
    struct list {
        node_id id;
        u32 first, count;
    } * lists; /* by a hash of the id */
    u32 list_mask;
};

struct hashing {
    _Alignas(128) const struct hashlife *tree;
    const struct box *box;
    struct cache cache;
    struct watch watch;
    u64 sum;
};

static void list_leaf(struct hashing *self, node_id id, const u32 *corner, const u64 *mask) {
    const struct hashlife *tree = self->tree;
    struct cache *cache = &self->cache;
    const u64 *leaf = leaf_at(tree, id);
    u32 bits[MOST_PLANE_WORDS * 64], count = 0, *numbers = cache->numbers + cache->count;
    for (u32 index = 0; index < tree->planes.stride; index++)
        for (u64 cells = occupied_cells(tree->planes, leaf + index) & (mask ? mask[index] : ~0UL); cells;
             cells &= cells - 1)
            bits[count++] = 64 * index + LOWEST_BIT(cells);
    for (unsigned axis = 0; axis < tree->dims; axis++, numbers += cache->capacity) {
        struct field field = {axis, axis * tree->leaf_level, tree->leaf_level};
        for (u32 i = 0, first = corner[axis]; i < count; i++) numbers[i] = first + offset_in(field, bits[i]);
    }
    for (u32 i = 0; tree->planes.countdown_planes && i < count; i++)
        numbers[i] = cells_like(tree->planes, leaf + bits[i] / 64, bits[i] % 64).state;
    cache->count += count;
}

static struct list *list_for(const struct cache *cache, node_id id) {
    return &cache->lists[id * GOLDEN_GAMMA >> 32 & cache->list_mask];
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static void list_node(struct hashing *self, node_id id, unsigned level, const u32 *corner) {
    const struct hashlife *tree = self->tree;
    if (id & LEAF_BIT) {
        list_leaf(self, id, corner, NULL);
        return;
    }
    for (unsigned child = 0; child < 1U << tree->dims; child++) {
        node_id part = branch_at(tree, id)->children[child];
        if (!part) continue;
        u32 moved[TREE_MOST_DIMS];
        for (unsigned axis = 0; axis < TREE_MOST_DIMS; axis++)
            moved[axis] = corner[axis] + ((child >> axis & 1) << (level - 1));
        list_node(self, part, level - 1, moved);
    }
}

ALWAYS_INLINE u64 hash_cells(unsigned dims, bool has_states, const struct cache *cache, struct list list,
                             const u64 *corner) {
    const u32 *numbers = cache->numbers + list.first;
    size_t pitch = cache->capacity;
    u64 sum = 0;
    for (size_t i = 0; i < list.count; i++) {
        u64 hash = 0;
        for (unsigned axis = 0; axis < dims; axis++) hash = digest_step(hash, corner[axis] + numbers[axis * pitch + i]);
        u64 state = has_states ? numbers[dims * pitch + i] : 1, dying = digest_step(hash, state);
        sum += state > 1 ? dying : hash;
    }
    return sum;
}

ALWAYS_INLINE u64 hash_any_cells(const struct hashlife *tree, const struct cache *cache, struct list list,
                                 const u64 *corner) {
    if (tree->planes.countdown_planes)
        return tree->dims == 2 ? hash_cells(2, true, cache, list, corner)
                               : hash_cells(tree->dims, true, cache, list, corner);
    return tree->dims == 2   ? hash_cells(2, false, cache, list, corner)
           : tree->dims == 3 ? hash_cells(3, false, cache, list, corner)
                             : hash_cells(4, false, cache, list, corner);
}

SIMD_FUNCTIONS(u64, hash_list,
               (const struct hashlife *tree, const struct cache *cache, struct list list, const u64 *corner),
               return hash_any_cells(tree, cache, list, corner));

/* A cube that the box cuts is a leaf, and is not remembered. */
static struct list list_cube(struct hashing *self, const struct cube *cube, bool is_cut) {
    static const u32 origin[TREE_MOST_DIMS];
    struct cache *cache = &self->cache;
    struct list *known = list_for(cache, cube->id);
    if (known->id == cube->id && !is_cut) return *known;
    u32 population = node_population(self->tree, cube->id);
    if (cache->count + population > cache->capacity) {
        memset(cache->lists, 0, (cache->list_mask + (size_t)1) * sizeof *cache->lists);
        cache->count = 0;
    }
    struct list list = {cube->id, cache->count, population};
    if (!is_cut) {
        list_node(self, cube->id, cube->level, origin);
        return *known = list;
    }
    u64 mask[MOST_PLANE_WORDS];
    cube_mask(self->tree, cube, self->box, mask);
    list_leaf(self, cube->id, origin, mask);
    list.count = cache->count - list.first;
    return list;
}

static bool is_one_list(const struct hashlife *tree, const struct cube *cube, int cuts) {
    return cube->level == tree->leaf_level ||
           (!cuts && cube->level <= LIST_LEVEL && node_population(tree, cube->id) <= LIST_CELLS);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes down a level */
static ndlife_status hash_cube(struct hashing *self, const struct cube *cube) {
    const struct hashlife *tree = self->tree;
    int cuts = cube_cuts(tree, cube, self->box);
    if (cuts == OUTSIDE_THE_BOX) return NDLIFE_OK;
    if (is_one_list(tree, cube, cuts)) {
        u64 corner[TREE_MOST_DIMS];
        for (unsigned axis = 0; axis < TREE_MOST_DIMS; axis++) corner[axis] = (u64)cube->corner[axis];
        struct list list = list_cube(self, cube, cuts);
        self->sum += hash_list[tree->simd](tree, &self->cache, list, corner);
        return watch_tick(&self->watch, 16 + list.count / 8);
    }
    for (unsigned child = 0; child < 1U << tree->dims; child++) {
        if (!branch_at(tree, cube->id)->children[child]) continue;
        struct cube part = cube_child(tree, cube, child);
        TRY(hash_cube(self, &part));
    }
    return NDLIFE_OK;
}

enum { MOST_WORKERS = 16, MOST_TASKS = 256 };

struct digest_job {
    struct hashing workers[MOST_WORKERS];
    struct cube tasks[MOST_TASKS + MOST_CHILDREN];
    size_t count;
    atomic_size_t next;
    atomic_int status;
};

/* Splits the fullest cube until there are enough. */
static void make_tasks(struct digest_job *job, const struct hashlife *tree, const struct box *box, size_t wanted) {
    job->tasks[job->count++] = hashlife_root(tree);
    for (size_t splits = 0; job->count && job->count < wanted && splits < 4 * wanted; splits++) {
        struct cube *fullest = job->tasks;
        for (struct cube *task = job->tasks; task < job->tasks + job->count; task++)
            if (node_population(tree, task->id) > node_population(tree, fullest->id)) fullest = task;
        struct cube cube = *fullest;
        if (is_one_list(tree, &cube, 0)) return;
        *fullest = job->tasks[--job->count];
        for (unsigned child = 0; child < 1U << tree->dims; child++) {
            job->tasks[job->count] = cube_child(tree, &cube, child);
            job->count += cube_cuts(tree, &job->tasks[job->count], box) != OUTSIDE_THE_BOX;
        }
    }
}

static void run_tasks(void *user, size_t index, unsigned worker) {
    struct digest_job *job = user;
    struct hashing *self = &job->workers[index];
    self->watch = (struct watch){self->tree->context, &job->status, worker, 0};
    for (size_t task; !job->status && (task = job->next++) < job->count;) hash_cube(self, &job->tasks[task]);
}

static ndlife_status start_cache(const struct hashlife *tree, u64 cells, size_t workers, struct cache *cache) {
    enum { MOST_CAPACITY = 1 << 20, CELLS_A_LIST = 128 };
    size_t rows = tree->dims + (tree->planes.countdown_planes > 0), capacity = LIST_CELLS;
    while (capacity < MIN(cells / 16, MOST_CAPACITY) &&
           8 * capacity * rows * workers * sizeof(u32) < memory_available(tree->context))
        capacity *= 2;
    cache->capacity = (u32)capacity;
    cache->list_mask = (u32)(capacity / CELLS_A_LIST - 1);
    cache->numbers = memory_new(tree->context, capacity, rows * sizeof *cache->numbers);
    cache->lists = memory_new(tree->context, capacity / CELLS_A_LIST, sizeof *cache->lists);
    return cache->numbers && cache->lists ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

ndlife_status hashlife_digest(struct engine *engine, const struct box *box, uint64_t *digest) {
    enum { CELLS_A_WORKER = 1 << 21, TASKS_A_WORKER = MOST_TASKS / MOST_WORKERS };
    const struct hashlife *tree = tree_of(engine);
    struct big count;
    TRY(hashlife_count(engine, box, &count));
    u64 cells = big_saturated(&count);
    if (cells > MOST_DIGESTED)
        return FAIL(tree->context, NDLIFE_OUT_OF_RANGE, "a tree of more than 2^32 cells has no digest");
    node_population(tree, tree->root); /* so that the threads only read */

    size_t workers = MIN(1 + cells / CELLS_A_WORKER, MIN(tree->context->threads, MOST_WORKERS));
    struct digest_job job = {0};
    ndlife_status status = NDLIFE_OK;
    for (struct hashing *self = job.workers; self < job.workers + workers && !status; self++) {
        *self = (struct hashing){.tree = tree, .box = box};
        status = start_cache(tree, cells, workers, &self->cache);
    }
    make_tasks(&job, tree, box, workers > 1 ? TASKS_A_WORKER * workers : 1);
    if (!status) pool_run_watching(tree->context, workers, run_tasks, &job, &job.status);
    *digest = 0;
    for (struct hashing *self = job.workers; self < job.workers + workers; self++) {
        *digest += self->sum;
        memory_free(tree->context, self->cache.numbers);
        memory_free(tree->context, self->cache.lists);
    }
    return status ? status : (ndlife_status)job.status;
}
