/* The digest hashes a cell's coordinates in order, so cells with a common prefix share those rounds. For each class, a
 * batch of partial hashes goes through every permutation of its distances, and doubles at each axis for the two
 * signs. */
#include "engines/fold/digest.h"

#include "common/hash.h"
#include "engines/fold/worker_pool.h"

enum { BATCH = PATCH_CELLS };

struct hasher {
    struct workspace *workspace;
    const struct patch_map *map;
    enum simd_level simd;
    const struct patch *patch;
    uint64_t digest;
    struct run {
        uint32_t distance, count;
    } runs[NDLIFE_MAX_DIMS]; /* the current class's distances that are not yet hashed */
    unsigned run_count;
    uint64_t starts[PATCH_CELLS]; /* of each position, after the own axes */
};

ALWAYS_INLINE void hash_axis(const uint64_t *restrict hashes, size_t count, uint64_t distance,
                             uint64_t *restrict next) {
    for (size_t i = 0; i < count; i++) next[i] = digest_step(hashes[i], distance);
    for (size_t i = 0; i < count && distance; i++) next[count + i] = digest_step(hashes[i], 0 - distance);
}

ALWAYS_INLINE uint64_t sum_of(const uint64_t *hashes, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += hashes[i];
    return sum;
}

SIMD_FUNCTIONS(void, hash_axis_by_simd,
               (const uint64_t *restrict hashes, size_t count, uint64_t distance, uint64_t *restrict next),
               hash_axis(hashes, count, distance, next));
SIMD_FUNCTIONS(uint64_t, sum_by_simd, (const uint64_t *hashes, size_t count), return sum_of(hashes, count));

static void hash_on(struct hasher *hasher, const uint64_t *hashes, size_t count, unsigned axes_left) {
    if (!axes_left) hasher->digest += sum_by_simd[hasher->simd](hashes, count);
    if (!axes_left || !workspace_tick(hasher->workspace)) return;
    uint64_t next[2 * BATCH];
    for (struct run *run = hasher->runs; run < hasher->runs + hasher->run_count; run++) {
        if (!run->count) continue;
        hash_axis_by_simd[hasher->simd](hashes, count, run->distance, next);
        run->count--;
        for (size_t first = 0, total = run->distance ? 2 * count : count; first < total; first += BATCH)
            hash_on(hasher, next + first, MIN(total - first, BATCH), axes_left - 1);
        run->count++;
    }
}

__attribute__((noinline)) static void hash_class(struct hasher *hasher, const uint64_t *plane) {
    uint64_t hashes[PATCH_CELLS];
    size_t count = 0;
    for (unsigned word = 0; word < PLANE_WORDS; word++)
        for (uint64_t bits = plane[word]; bits; bits &= bits - 1)
            hashes[count++] = hasher->starts[word * 64 + (unsigned)__builtin_ctzll(bits)];
    hash_on(hasher, hashes, count, hasher->map->folded_axes);
}

static void hash_classes(struct hasher *hasher, node_id node) {
    const uint64_t *words = hasher->patch->cells->words + node;
    if (!node_height(words)) hash_class(hasher, words + 1);
    for (uint32_t i = 1; node_height(words) && i <= node_length(words) && !hasher->workspace->status; i++) {
        uint32_t distance = edge_distance(words[i]);
        bool is_new = !hasher->run_count || hasher->runs[hasher->run_count - 1].distance != distance;
        if (is_new) hasher->runs[hasher->run_count++] = (struct run){distance, 0};
        hasher->runs[hasher->run_count - 1].count++;
        hash_classes(hasher, edge_child(words[i]));
        hasher->runs[hasher->run_count - 1].count--;
        hasher->run_count -= is_new;
    }
}

struct hashing {
    const struct patch_map *map;
    enum simd_level simd;
    _Atomic uint64_t digest;
};

static void hash_patch(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    struct hashing *hashing = job;
    struct hasher hasher = {
        .workspace = workspace, .map = hashing->map, .simd = hashing->simd, .patch = &hashing->map->patches[task]};
    if (!hasher.patch->cells) return;
    for (unsigned position = 0; position < PATCH_CELLS; position++) {
        int64_t cell[MOST_OWN_AXES];
        patch_cell(hasher.map->own_axes, &hasher.patch->coordinates, position, cell);
        for (unsigned axis = 0; axis < hasher.map->own_axes; axis++)
            hasher.starts[position] = digest_step(hasher.starts[position], (uint64_t)cell[axis]);
    }
    hash_classes(&hasher, hasher.patch->cells->root);
    hashing->digest += hasher.digest;
}

ndlife_status patch_map_digest(const struct patch_map *map, enum simd_level simd, uint64_t *digest) {
    struct hashing hashing = {.map = map, .simd = simd};
    struct worker_pool workers = {.context = map->context};
    ndlife_status status = worker_pool_run(&workers, map->count, patch_map_words(map), hash_patch, &hashing);
    worker_pool_free(&workers);
    *digest = hashing.digest;
    return status;
}
