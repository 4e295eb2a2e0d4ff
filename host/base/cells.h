/* Batches of cells: boxes, digests, and the cursor through which cells leave an engine. */
#ifndef NDLIFE_BASE_CELLS_H
#define NDLIFE_BASE_CELLS_H

#include "base/context.h"

#define GOLDEN_GAMMA UINT64_C(0x9e3779b97f4a7c15)

/* The SplitMix64 finaliser. */
static inline uint64_t mix64(uint64_t z) {
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* A cell's part of the digest is 0 taken through this for each coordinate in turn. */
static inline uint64_t digest_step(uint64_t hash, uint64_t number) {
    return mix64(hash + number + GOLDEN_GAMMA);
}

/* Inclusive. Empty when a min is above its max. */
struct box {
    int64_t min[NDLIFE_MAX_DIMS], max[NDLIFE_MAX_DIMS];
};

/* Null pointers give the whole lattice. */
struct box box_between(unsigned dims, const int64_t *min, const int64_t *max);
/* Grows the box to hold the cells. */
void box_extend(struct box *box, unsigned dims, const int64_t *cells, size_t count);
/* Narrows a box to its part within another, and says whether anything is left. */
bool box_narrow(struct box *box, unsigned dims, const struct box *other);

static inline bool box_holds(const struct box *box, unsigned dims, const int64_t *cell) {
    for (unsigned axis = 0; axis < dims; axis++)
        if (cell[axis] < box->min[axis] || cell[axis] > box->max[axis]) return false;
    return true;
}

struct summary {
    uint64_t population, digest;
    struct box bounds;
};

struct summary summary_of_nothing(void);
/* The cells must be new to the summary. */
void summary_add(struct summary *summary, unsigned dims, const int64_t *cells, size_t count);
void summary_merge(struct summary *summary, unsigned dims, const struct summary *part);

/* The first member of each kind of cursor. Cells come sorted by last axis first; a count of 0 is the end. */
struct ndlife_cursor {
    ndlife_status (*next)(ndlife_cursor *cursor, int64_t *cells, size_t capacity, size_t *count);
    void (*free)(ndlife_cursor *cursor);
};

/* A batch of this many coordinates fits the stack and the first-level cache. */
enum { BATCH_NUMBERS = 3072 };

/* Receives cells a batch at a time. */
typedef ndlife_status batch_fn(void *user, const int64_t *cells, size_t count);

/* Hands all that is left in the cursor to `take`, minding cancellation. The cursor stays open. */
ndlife_status cursor_drain(ndlife_context *context, ndlife_cursor *cursor, unsigned dims, batch_fn *take, void *user);

#endif
