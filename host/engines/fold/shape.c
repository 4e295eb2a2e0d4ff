/* A cell's hash is a product: a factor for each edge on its class's path, and for each own axis a base to the power of
 * the cell's distance from the lower bound. A sum of such products can be taken node by node. */
#include "engines/fold/shape.h"

#include "base/memory.h"
#include "base/watch.h"
#include "common/hash.h"
#include "engines/fold/state.h"

struct sum {
    uint64_t size, hash;
};

struct summing {
    struct watch watch;
    uint64_t position_hashes[PATCH_CELLS];
    struct sum *sums; /* of one diagram's nodes, by where they begin */
};

static void add_to(struct sum *sum, struct sum part, uint64_t factor) {
    if (__builtin_add_overflow(sum->size, part.size, &sum->size)) sum->size = UINT64_MAX;
    sum->hash += part.hash * factor;
}

/* The bases are odd, so exponents may wrap round as negative ones do. */
static uint64_t hash_of_position(unsigned own_axes, const struct patch_coordinates *coordinates, unsigned position,
                                 const int64_t *origin) {
    int64_t cell[MOST_OWN_AXES];
    patch_cell(own_axes, coordinates, position, cell);
    uint64_t hash = 1;
    for (unsigned axis = 0; axis < own_axes; axis++) {
        uint64_t base = mix64(axis + 1) * 8 + 3;
        for (uint64_t power = (uint64_t)cell[axis] - (uint64_t)origin[axis]; power; power >>= 1, base *= base)
            if (power & 1) hash *= base;
    }
    return hash;
}

static struct sum sum_of_node(const struct summing *summing, const uint64_t *node) {
    struct sum sum = {0};
    unsigned height = node_height(node);
    for (uint32_t i = 0; i < node_length(node); i++) {
        uint64_t word = node[1 + i];
        if (height) add_to(&sum, summing->sums[edge_child(word)], mix64(edge_to(edge_distance(word), height)) | 1);
        for (; !height && word; word &= word - 1)
            add_to(&sum, (struct sum){1, summing->position_hashes[i * 64 + (unsigned)__builtin_ctzll(word)]}, 1);
    }
    return sum;
}

static ndlife_status sum_patches(struct summing *summing, const struct patch_map *map, const int64_t *origin,
                                 struct sum *total) {
    for (size_t i = 0; i < map->count; i++) {
        const struct frozen *cells = map->patches[i].cells;
        if (!cells) continue;
        for (uint32_t at = 1; at < cells->size; at += 1 + node_length(cells->words + at)) {
            TRY(watch_tick(&summing->watch, node_length(cells->words + at)));
            summing->sums[at] = sum_of_node(summing, cells->words + at);
        }
        add_to(total, summing->sums[cells->root],
               hash_of_position(map->own_axes, &map->patches[i].coordinates, 0, origin));
    }
    return NDLIFE_OK;
}

ndlife_status fold_shape(struct engine *engine, uint64_t *size, uint64_t *hash) {
    const struct patch_map *map = &fold_of(engine)->map;
    struct big_summary summary;
    TRY(fold_summarise(engine, &whole_lattice, &summary));
    size_t largest = 0;
    for (size_t i = 0; i < map->count; i++)
        if (map->patches[i].cells) largest = MAX(largest, map->patches[i].cells->size);
    struct summing summing = {.watch = {.context = engine->context},
                              .sums = memory_new(engine->context, largest, sizeof *summing.sums)};
    if (!summing.sums) return NDLIFE_OUT_OF_MEMORY;

    const struct patch_coordinates first_patch = {0};
    int64_t corner[MOST_OWN_AXES];
    patch_cell(map->own_axes, &first_patch, 0, corner);
    for (unsigned position = 0; position < PATCH_CELLS; position++)
        summing.position_hashes[position] = hash_of_position(map->own_axes, &first_patch, position, corner);
    struct sum total = {0};
    ndlife_status status = sum_patches(&summing, map, summary.bounds.min, &total);
    memory_free(engine->context, summing.sums);
    *size = total.size;
    *hash = digest_step(mix64(total.hash), total.size);
    return status;
}
