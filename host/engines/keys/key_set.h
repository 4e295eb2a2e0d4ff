/* The cells of a cell engine, on the host: a sorted array of packed keys.
 *
 * A key is an unsigned integer of 4 bytes, or of one or more 64-bit words with the least significant first. Each axis
 * has a bit field, x lowest, so key order is output order. Around every cell each axis keeps a margin of free values,
 * so a neighbour is `key + offset` modulo the key's width, and adding an offset keeps live keys in order. Empty gaps
 * on an axis shrink to twice the margin, which keeps the keys of widely scattered cells short. A dying cell's decay
 * lies below x. */
#ifndef NDLIFE_ENGINES_KEYS_KEY_SET_H
#define NDLIFE_ENGINES_KEYS_KEY_SET_H

#include "base/strip_log.h"
#include "engines/keys/key_layout.h"

struct key_set {
    ndlife_context *context;
    const struct rule *rule;
    struct strip_log added;    /* not yet among the keys */
    struct key_layout *layout; /* how keys map to coordinates */

    size_t key_bytes;  /* 4, or a multiple of 8 */
    unsigned key_bits; /* every key and every neighbour's key is below 2^key_bits */
    /* Generations that the margins allow before the next key_set_pack. */
    uint64_t generations_left;

    /* Ascending and distinct, from memory_new. An engine replaces them as it steps, and may free them while it holds
     * the cells elsewhere, provided that it puts them back before it calls a function below that reads them. */
    void *keys;
    size_t count;
    /* For such an engine: copies the keys from `holder`, and leaves them there too. */
    ndlife_status (*fetch)(const void *holder, void *keys);
    const void *holder;
};

/* The `refusal` of an engine that is built on a key set. */
const char *key_set_refusal(const struct rule *rule);

/* The cost of counting each cell's neighbours one by one, on the host. */
struct cost key_set_cost(const struct job *job, double blocks);

struct key_set key_set_empty(ndlife_context *context, const struct rule *rule);
void key_set_free(struct key_set *set);

/* Takes in the added cells and lays out the keys anew, with margins for at least one generation, and for
 * `horizon` or more if that comes cheaply. A failure leaves the set as it was. */
ndlife_status key_set_pack(struct key_set *set, uint64_t horizon);
/* The offsets of the neighbours and of the cell itself (zero) under the present layout: rule_neighbours + 1 keys in
 * two's complement, ascending as signed numbers, so zero is the middle one. The caller frees them with memory_free. */
ndlife_status key_set_offsets(const struct key_set *set, void **offsets, size_t *count);

/* Keeps the cells inside the box, or those outside it. It covers the added cells too. */
ndlife_status key_set_keep(struct key_set *set, const struct box *box, bool inside);
/* Replaces the layout, and takes ownership of the new one. The caller provides keys to match. */
void key_set_adopt_layout(struct key_set *set, struct key_layout *layout);
/* Counts a generation that has left so many keys. It also ends `generations_left` if the layout's tables have become
 * far larger than the survivors need. */
void key_set_end_generation(struct key_set *set, size_t count);

/* The `copy` of every engine whose state begins with its key set, so that they exchange keys as they are. */
ndlife_status key_engine_copy(struct engine *engine, struct engine *empty);

/* The queries of engine.h. They ignore the added cells. */
ndlife_status key_set_count(const struct key_set *set, const struct box *box, struct big *count);
ndlife_status key_set_bounds(const struct key_set *set, const struct box *box, struct box *bounds);
ndlife_status key_set_digest(const struct key_set *set, const struct box *box, uint64_t *digest);
/* Counts the cells of the box in each bin of the grid or, if that is null, with each decay. */
ndlife_status key_set_bin(const struct key_set *set, const struct box *box, const struct density_grid *grid,
                          uint64_t *counts);
ndlife_status key_set_read(const struct key_set *set, const struct box *box, ndlife_cursor **cursor);

#endif
