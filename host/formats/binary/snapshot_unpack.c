/* Decompresses a chunk's columns and decodes them. Every buffer has a fixed size, and no number is trusted. */
#include "base/strips.h"
#include "base/varint.h"
#include "formats/binary/snapshot_chunk.h"

#include <stdlib.h>
#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY /* for a context that never allocates, since pool tasks must not */
#include <zstd.h>

struct unpacker {
    struct chunk_unpacker chunk; /* first */
    ZSTD_DCtx *zstd;
    uint8_t columns[CHUNK_COLUMN_BYTES];
    uint64_t workspace[];
};

struct chunk_unpacker *chunk_unpacker_new(void) {
    size_t workspace_bytes = ZSTD_estimateDCtxSize();
    struct unpacker *unpacker = malloc(sizeof *unpacker + workspace_bytes);
    if (!unpacker) return NULL;
    unpacker->zstd = ZSTD_initStaticDCtx(unpacker->workspace, workspace_bytes);
    if (unpacker->zstd) return &unpacker->chunk;
    free(unpacker);
    return NULL;
}

/* What is left of each column. */
struct columns {
    const uint8_t *at[COLUMNS], *end[COLUMNS];
};

static bool take_columns(struct unpacker *unpacker, const uint8_t *at, const uint8_t *end, unsigned count,
                         struct columns *columns) {
    size_t total = 0;
    for (unsigned column = 0; column < count; column++) {
        uint64_t size, packed = 0;
        if (!varint_take(&at, end, &size) || size > sizeof unpacker->columns - total) return false;
        if (size && !varint_take(&at, end, &packed)) return false;
        uint64_t stored = packed ? packed : size;
        if (stored > (size_t)(end - at)) return false;
        uint8_t *out = unpacker->columns + total;
        if (packed && ZSTD_decompressDCtx(unpacker->zstd, out, size, at, packed) != size) return false;
        columns->at[column] = packed ? out : at;
        columns->end[column] = columns->at[column] + size;
        at += stored;
        total += size;
    }
    return at == end;
}

ALWAYS_INLINE size_t bytes_left(const struct columns *columns, enum column column) {
    return (size_t)(columns->end[column] - columns->at[column]);
}

ALWAYS_INLINE bool is_used_up(const struct columns *columns) {
    for (unsigned column = 0; column < COLUMN_STATES; column++)
        if (bytes_left(columns, column)) return false;
    return true;
}

ALWAYS_INLINE bool take_number(struct columns *columns, enum column first, uint64_t *number) {
    if (!bytes_left(columns, first)) return false;
    *number = *columns->at[first]++;
    if (*number < 0x80) return true;
    uint64_t tail;
    if (!varint_take(&columns->at[COLUMN_TAILS], columns->end[COLUMN_TAILS], &tail) || tail >> (64 - 7)) return false;
    *number = (*number & 0x7f) | tail << 7;
    return true;
}

/* Leaves it in predictor->previous. It always comes later in output order than the one before. `*is_in_row` says
 * whether only x has changed. */
ALWAYS_INLINE bool take_position(unsigned dims, struct columns *columns, struct predictor *predictor, bool *is_in_row) {
    uint64_t *position = predictor->previous, axis = dims;
    if (predictor->has_previous) {
        uint64_t token;
        if (!take_number(columns, COLUMN_TOKENS, &token)) return false;
        uint64_t gap = token - dims;
        axis = token < dims ? token : 0;
        if (token < dims && !take_number(columns, COLUMN_HEADS, &gap)) return false;
        if (gap >= (uint64_t)INT64_MAX - position[axis]) return false;
        position[axis] += gap + 1;
    }
    predictor->has_previous = true;
    *is_in_row = !axis;
    for (uint64_t move; axis--;) {
        if (!take_number(columns, COLUMN_HEADS, &move)) return false;
        position[axis] = predictor->anchor[axis] += zigzag_decode(move);
    }
    return true;
}

/* The strip is at `x`, with the other coordinates of `position`. False if the chunk is full. */
ALWAYS_INLINE bool add_strip(unsigned dims, struct chunk_unpacker *chunk, size_t *used, uint64_t x,
                             const uint64_t *position, uint64_t mask) {
    if (*used + dims + 1 > CHUNK_NUMBERS) return false;
    uint64_t *strip = (uint64_t *)chunk->numbers + *used;
    *used += dims + 1;
    strip[0] = x;
    for (unsigned axis = 1; axis < dims; axis++) strip[axis] = position[axis];
    strip[dims] = mask;
    return true;
}

ALWAYS_INLINE bool take_gaps(unsigned dims, struct columns columns, struct chunk_unpacker *chunk) {
    struct predictor predictor = {0};
    size_t used = 0;
    uint64_t population = 0, strip_x = 0;
    do {
        bool is_in_row;
        if (!take_position(dims, &columns, &predictor, &is_in_row)) return false;
        uint64_t x = predictor.previous[0];
        if (is_in_row && x - strip_x < 64)
            chunk->numbers[used - 1] |= (int64_t)(UINT64_C(1) << (x - strip_x));
        else if (!add_strip(dims, chunk, &used, strip_x = x, predictor.previous, 1))
            return false;
        population++;
    } while (bytes_left(&columns, COLUMN_TOKENS));
    chunk->used = used;
    chunk->population = population;
    return is_used_up(&columns);
}

/* Up to a word's worth of the `size` bytes. */
static inline uint64_t word_at(const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    if (size >= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        return little_endian(word);
    }
    while (size--) word = word << 8 | bytes[size];
    return word;
}

ALWAYS_INLINE bool take_bits(unsigned dims, struct columns columns, struct chunk_unpacker *chunk) {
    struct predictor predictor = {0};
    size_t used = 0;
    uint64_t population = 0;
    do {
        bool is_in_row;
        uint64_t further_bytes;
        if (!take_position(dims, &columns, &predictor, &is_in_row)) return false;
        if (!take_number(&columns, COLUMN_HEADS, &further_bytes)) return false;
        if (further_bytes >= bytes_left(&columns, COLUMN_BITS)) return false;
        int64_t first = (int64_t)predictor.previous[0]; // in bytes
        if (first < INT64_MIN / 8 || first > INT64_MAX / 8 - (int64_t)further_bytes) return false;
        for (size_t done = 0; done <= further_bytes; done += sizeof(uint64_t)) {
            uint64_t mask = word_at(columns.at[COLUMN_BITS] + done, further_bytes + 1 - done);
            if (!mask) continue;
            unsigned bit = (unsigned)__builtin_ctzll(mask);
            if (!add_strip(dims, chunk, &used, ((uint64_t)first + done) * 8 + bit, predictor.previous, mask >> bit))
                return false;
            population += (uint64_t)__builtin_popcountll(mask);
        }
        columns.at[COLUMN_BITS] += further_bytes + 1;
        predictor.previous[0] += further_bytes;
    } while (bytes_left(&columns, COLUMN_TOKENS));
    chunk->used = used;
    chunk->population = population;
    return used && is_used_up(&columns);
}

static bool take_numbers(struct columns columns, struct chunk_unpacker *chunk) {
    chunk->used = bytes_left(&columns, COLUMN_HEADS);
    if (!chunk->used || chunk->used > CHUNK_NUMBERS) return false;
    for (size_t i = 0; i < chunk->used; i++)
        if (!take_number(&columns, COLUMN_HEADS, (uint64_t *)&chunk->numbers[i])) return false;
    return is_used_up(&columns);
}

static bool take_states(const struct columns *columns, struct chunk_unpacker *chunk, unsigned states) {
    if (bytes_left(columns, COLUMN_STATES) != chunk->population) return false;
    chunk->decays = columns->at[COLUMN_STATES];
    uint8_t highest = 0;
    for (size_t i = 0; i < chunk->population; i++) highest = MAX(highest, chunk->decays[i]);
    return highest + 1U < states;
}

const char *chunk_unpack(struct chunk_unpacker *chunk, unsigned dims, unsigned states) {
    unsigned coding = chunk->packed[0];
    if (dims ? coding != CODING_GAPS && coding != CODING_BITS : coding != CODING_NUMBERS)
        return "a chunk has an impossible coding";
    struct columns columns = {0};
    if (!take_columns((struct unpacker *)chunk, chunk->packed + 1, chunk->packed + chunk->packed_bytes,
                      states > 2 ? COLUMNS : COLUMN_STATES, &columns))
        return "a chunk does not unpack";
    if (!dims) return take_numbers(columns, chunk) ? NULL : "a number is malformed";
    bool is_sound =
        coding == CODING_GAPS ? BY_DIMS(take_gaps, dims, columns, chunk) : BY_DIMS(take_bits, dims, columns, chunk);
    if (!is_sound) return "a cell is malformed";
    return states == 2 || take_states(&columns, chunk, states) ? NULL : "a state is impossible or missing";
}
