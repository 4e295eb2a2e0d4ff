/* The digest takes in a cell's coordinates in order, so cells that begin alike share the start of their hashes. For
 * each class this carries a batch of hashes through every order of its distances, doubling it for the two signs. */
#include "common/hash.h"
#include "engines/fold/atlas.h"
#include "engines/fold/vectors.h"

enum { BATCH = PATCH_CELLS };

struct hasher {
    struct workspace *workspace;
    const struct atlas *atlas;
    const struct patch *patch;
    uint64_t digest;
    struct run {
        uint32_t distance, count;
    } runs[NDLIFE_MAX_DIMS]; /* the class at hand, less the axes taken in */
    unsigned run_count;
    uint64_t starts[PATCH_CELLS]; /* of each position, after the own axes */
};

FOR_EACH_VECTOR_WIDTH static void take_in(const uint64_t *restrict hashes, size_t count, uint64_t distance,
                                          uint64_t *restrict next) {
    for (size_t i = 0; i < count; i++) next[i] = digest_step(hashes[i], distance);
    for (size_t i = 0; i < count && distance; i++) next[count + i] = digest_step(hashes[i], 0 - distance);
}

FOR_EACH_VECTOR_WIDTH static uint64_t sum_of(const uint64_t *hashes, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += hashes[i];
    return sum;
}

static void hash_on(struct hasher *hasher, const uint64_t *hashes, size_t count, unsigned axes_left) {
    if (!axes_left) hasher->digest += sum_of(hashes, count);
    if (!axes_left || !workspace_tick(hasher->workspace)) return;
    uint64_t next[2 * BATCH];
    for (struct run *run = hasher->runs; run < hasher->runs + hasher->run_count; run++) {
        if (!run->count) continue;
        take_in(hashes, count, run->distance, next);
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
    hash_on(hasher, hashes, count, hasher->atlas->folded_axes);
}

static void hash_classes(struct hasher *hasher, node_id node) {
    const uint64_t *words = hasher->patch->cells->words + node;
    if (!node_order(words)) hash_class(hasher, words + 1);
    for (uint32_t i = 1; node_order(words) && i <= node_length(words) && !hasher->workspace->status; i++) {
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
    const struct atlas *atlas;
    _Atomic uint64_t digest;
};

static void hash_patch(void *job, size_t task, struct workspace *workspace, unsigned worker) {
    (void)worker;
    struct hashing *hashing = job;
    struct hasher hasher = {.workspace = workspace, .atlas = hashing->atlas, .patch = &hashing->atlas->patches[task]};
    if (!hasher.patch->cells) return;
    for (unsigned position = 0; position < PATCH_CELLS; position++) {
        int64_t cell[MOST_OWN_AXES];
        patch_cell(hasher.atlas->own_axes, &hasher.patch->place, position, cell);
        for (unsigned axis = 0; axis < hasher.atlas->own_axes; axis++)
            hasher.starts[position] = digest_step(hasher.starts[position], (uint64_t)cell[axis]);
    }
    hash_classes(&hasher, hasher.patch->cells->root);
    hashing->digest += hasher.digest;
}

ndlife_status atlas_digest(const struct atlas *atlas, uint64_t *digest) {
    struct hashing hashing = {.atlas = atlas};
    struct crew crew = {.context = atlas->context};
    ndlife_status status = crew_run(&crew, atlas->count, atlas_words(atlas), hash_patch, &hashing);
    crew_free(&crew);
    *digest = hashing.digest;
    return status;
}
