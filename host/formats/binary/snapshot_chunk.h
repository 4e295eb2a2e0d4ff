/* A chunk of a version 2 snapshot: some consecutive cells, or some numbers of a folded form. Each chunk is coded and
 * compressed on its own, so threads can work on several at once. Packing and unpacking allocate nothing. */
#ifndef NDLIFE_FORMATS_BINARY_SNAPSHOT_CHUNK_H
#define NDLIFE_FORMATS_BINARY_SNAPSHOT_CHUNK_H

#include "base/context.h"

/* The format fixes the first three. */
enum {
    CHUNK_NUMBERS = 49152,        /* at most, once unpacked; a word or a strip counts as dims + 1 */
    CHUNK_COLUMN_BYTES = 1 << 20, /* at most, of all its columns together */
    CHUNK_PACKED_BYTES = 1 << 20, /* at most, in the file */
    CHUNK_STATES = 1 << 17,       /* the most cells with states that the writer puts in one */
    MOST_CHUNKS_AT_ONCE = 16,
};

enum coding { CODING_GAPS, CODING_BITS, CODING_NUMBERS };

/* Bytes of one kind compress better together, so a chunk sorts them into columns. */
enum column {
    COLUMN_TOKENS, /* the first byte of each position's token */
    COLUMN_HEADS,  /* the first byte of every other varint */
    COLUMN_TAILS,  /* the remaining bytes of all varints */
    COLUMN_BITS,   /* eight cells a byte */
    COLUMN_STATES, /* each cell's, less 1; only under a rule with dying states */
    COLUMNS,
};

/* What a position is coded against. Both start as zeros in each chunk. */
struct predictor {
    bool has_previous;
    uint64_t previous[NDLIFE_MAX_DIMS];
    uint64_t anchor[NDLIFE_MAX_DIMS]; /* where the latest move on each axis ended: for x, the start of the row */
};

/* One for each thread. Beyond the limit, the serial part of the work takes all the time. */
static inline size_t chunks_at_once(const ndlife_context *context) {
    return MIN((size_t)context->threads, (size_t)MOST_CHUNKS_AT_ONCE);
}

/* Converts between the host's byte order and the file's. */
static inline uint64_t little_endian(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

/* ---- Packing ---- */

struct chunk_packer {
    /* In: plain numbers, or words in output order. A word is like a strip, but its x is a multiple of 64, so bit 0 may
     * be clear. That makes the words depend on the cells alone. No mask is 0. */
    size_t used;
    int64_t numbers[CHUNK_NUMBERS];
    size_t decay_count; /* 0 unless the cells have states */
    uint8_t decays[CHUNK_STATES];
    /* Out. */
    const uint8_t *packed;
    size_t packed_bytes;
    uint32_t crc; /* of those bytes alone */
};

/* Outside the memory budget. Null if out of memory; release it with free. */
struct chunk_packer *chunk_packer_new(void);
/* `dims` is 0 for plain numbers. */
void chunk_pack(struct chunk_packer *chunk, unsigned dims);

/* ---- Unpacking ---- */

struct chunk_unpacker {
    /* In. */
    size_t packed_bytes;
    uint8_t packed[CHUNK_PACKED_BYTES];
    /* Out: plain numbers, or strips in output order; at least one. */
    size_t used;
    int64_t numbers[CHUNK_NUMBERS];
    uint64_t population;
    const uint8_t *decays; /* of each cell, if they have states */
};

/* Outside the memory budget. Null if out of memory; release it with free. */
struct chunk_unpacker *chunk_unpacker_new(void);
/* `dims` is 0 for plain numbers. Returns null, or else what is wrong with the bytes. */
const char *chunk_unpack(struct chunk_unpacker *chunk, unsigned dims, unsigned states);

#endif
