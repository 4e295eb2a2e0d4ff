#include "base/strip_transform.h"

#include "base/memory.h"
#include "common/hash.h"

#include <string.h>

enum { SIDE = 64, FEWEST_SQUARES = 4, MOST_SQUARES = 1 << 15 };

/* Before the transpose, word i holds the cells at the new x = corner[0] + i. */
struct square {
    uint64_t words[SIDE];
    uint64_t used; /* a bit for each word that is not 0 */
    unsigned decay;
    int64_t corner[];
};

struct transformer {
    const struct transform *transform;
    unsigned along; /* the new axis that was x */
    struct strip_writer writer;

    /* All the squares are written out when there is no room for another. One may thus go in several parts. */
    char *squares;
    size_t square_bytes, count, capacity;
    uint32_t *slots; /* an open-addressing table of twice that capacity: a square's index plus 1, or 0 */
};

static uint64_t reversed(uint64_t bits) {
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits);
}

/* Swaps the two quarters off the diagonal, then does so within each quarter, and so on. */
static void transpose(uint64_t *words) {
    uint64_t low = UINT32_MAX;
#pragma GCC unroll 6
    for (unsigned half = SIDE / 2; half; half /= 2, low ^= low << half)
        for (unsigned first = 0; first < SIDE; first += 2 * half)
            for (unsigned i = first; i < first + half; i++) {
                uint64_t difference = (words[i] >> half ^ words[i + half]) & low;
                words[i] ^= difference << half;
                words[i + half] ^= difference;
            }
}

static struct square *square_at(const struct transformer *self, size_t index) {
    return (struct square *)(self->squares + index * self->square_bytes);
}

/* Leaves the square empty. One with a single word needs no transpose, and that is common in a sparse world. */
static ndlife_status write_square(struct transformer *self, struct square *square) {
    uint64_t rows = 0, used = square->used;
    for (uint64_t rest = used; rest; rest &= rest - 1) rows |= square->words[__builtin_ctzll(rest)];
    bool is_single = !(used & (used - 1));
    if (is_single)
        square->words[__builtin_ctzll(used)] = 0;
    else
        transpose(square->words);
    square->used = 0;
    TRY(strip_writer_set_decay(&self->writer, square->decay));
    for (int64_t first = square->corner[self->along]; rows; rows &= rows - 1) {
        int row = __builtin_ctzll(rows);
        square->corner[self->along] = first + row;
        TRY(strip_writer_put(&self->writer, square->corner, is_single ? used : square->words[row]));
        square->words[row] = 0;
    }
    return NDLIFE_OK;
}

static ndlife_status write_squares(struct transformer *self) {
    for (size_t i = 0; i < self->count; i++) TRY(write_square(self, square_at(self, i)));
    if (self->count) memset(self->slots, 0, 2 * self->capacity * sizeof *self->slots);
    self->count = 0;
    return NDLIFE_OK;
}

ALWAYS_INLINE struct square *find_square(unsigned dims, struct transformer *self, const int64_t *corner,
                                         unsigned decay) {
    uint64_t hash = decay;
    for (unsigned axis = 0; axis < dims; axis++) hash = (hash + (uint64_t)corner[axis]) * GOLDEN_GAMMA;
    size_t slots = 2 * self->capacity, slot = (mix64(hash) >> 32) * slots >> 32;
    for (; self->slots[slot]; slot = slot + 1 < slots ? slot + 1 : 0) {
        struct square *square = square_at(self, self->slots[slot] - 1);
        if (square->decay == decay && !memcmp(square->corner, corner, dims * sizeof *corner)) return square;
    }
    struct square *square = square_at(self, self->count++);
    self->slots[slot] = (uint32_t)self->count;
    square->decay = decay;
    memcpy(square->corner, corner, dims * sizeof *corner);
    return square;
}

/* The mask runs from the position along the axis that was x, and so may reach into a second square. */
ALWAYS_INLINE ndlife_status gather(unsigned dims, struct transformer *self, int64_t *position, uint64_t mask,
                                   unsigned decay) {
    if (self->count + 2 > self->capacity) TRY(write_squares(self));
    unsigned word = (uint64_t)position[0] % SIDE, shift = (uint64_t)position[self->along] % SIDE;
    uint64_t start = (uint64_t)position[self->along] - shift;
    const uint64_t parts[] = {mask << shift, mask >> 1 >> (SIDE - 1 - shift)};
    position[0] -= word;
    for (uint64_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i]) continue;
        position[self->along] = (int64_t)(start + i * SIDE);
        struct square *square = find_square(dims, self, position, decay);
        square->words[word] |= parts[i];
        square->used |= UINT64_C(1) << word;
    }
    return NDLIFE_OK;
}

ALWAYS_INLINE ndlife_status transform_batch(unsigned dims, struct transformer *self, const struct strips *strips) {
    const struct turn *turn = &self->transform->turn;
    int64_t position[NDLIFE_MAX_DIMS] = {0};
    if (!self->along) TRY(strip_writer_set_decay(&self->writer, strips->decay));
    FOR_EACH_STRIP (strip, strips) {
        for (unsigned axis = 0; axis < dims; axis++) {
            uint64_t old = turn->from[axis] < strips->dims ? (uint64_t)strip[turn->from[axis]] : 0;
            position[axis] = (int64_t)((uint64_t)self->transform->offset[axis] + (turn->negates[axis] ? 0 - old : old));
        }
        uint64_t mask = strip_mask(strip, strips->dims);
        if (turn->negates[self->along]) {
            mask = reversed(mask);
            position[self->along] = (int64_t)((uint64_t)position[self->along] - (SIDE - 1));
        }
        TRY(self->along ? gather(dims, self, position, mask, strips->decay)
                        : strip_writer_put(&self->writer, position, mask));
    }
    return NDLIFE_OK;
}

static ndlife_status take_batch(void *user, const struct strips *strips) {
    struct transformer *self = user;
    return BY_DIMS(transform_batch, self->transform->dims, self, strips);
}

/* The squares take about a bit for each cell. */
static ndlife_status make_squares(ndlife_context *context, struct transformer *self, uint64_t population) {
    self->capacity = MIN(population / SIDE / SIDE + FEWEST_SQUARES, MOST_SQUARES);
    self->square_bytes = sizeof(struct square) + self->transform->dims * sizeof(int64_t);
    self->squares = memory_new(context, self->capacity, self->square_bytes);
    self->slots = memory_new(context, 2 * self->capacity, sizeof *self->slots);
    return self->squares && self->slots ? NDLIFE_OK : NDLIFE_OUT_OF_MEMORY;
}

ndlife_status strips_transform(ndlife_context *context, const struct strip_source *source,
                               const struct transform *transform, strips_fn *take, void *user) {
    struct transformer self = {.transform = transform};
    while (transform->turn.from[self.along]) self.along++;
    strip_writer_init(&self.writer, transform->dims, take, user);
    ndlife_status status = self.along ? make_squares(context, &self, source->population) : NDLIFE_OK;
    if (!status) status = source->visit(source->state, take_batch, &self);
    if (!status) status = write_squares(&self);
    if (!status) status = strip_writer_flush(&self.writer);
    memory_free(context, self.squares);
    memory_free(context, self.slots);
    return status;
}
