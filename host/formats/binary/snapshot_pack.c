/* Codes a chunk as columns of bytes, and compresses each column. */
#include "base/strips.h"
#include "base/varint.h"
#include "formats/binary/snapshot_chunk.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#define ZSTD_STATIC_LINKING_ONLY /* for a context that never allocates, since pool tasks must not */
#include <zstd.h>

/* From this many live cells a word, on average, the bit coding is used without trying the gap coding. */
enum { DENSE_CELLS = 12 };

/* The longest that each column can get. One dimension has the most words. */
enum {
    MOST_WORDS = CHUNK_NUMBERS / 2,
    TOKEN_BYTES = DENSE_CELLS * MOST_WORDS,
    HEAD_BYTES = CHUNK_NUMBERS,
    TAIL_BYTES = (LONGEST_VARINT - 1) * CHUNK_NUMBERS,
    BIT_BYTES = sizeof(uint64_t) * MOST_WORDS,
};
_Static_assert(MAX(TOKEN_BYTES, MOST_WORDS + BIT_BYTES) + HEAD_BYTES + TAIL_BYTES + CHUNK_STATES + 1 +
                       COLUMNS * 2 * LONGEST_VARINT <=
                   CHUNK_PACKED_BYTES,
               "a chunk must fit even if nothing compresses");

enum { ZSTD_LEVEL = 1 };

/* Most of its pages are never touched. */
struct packer {
    struct chunk_packer chunk; /* first */
    ZSTD_CCtx *zstd;
    uint8_t tokens[TOKEN_BYTES], heads[HEAD_BYTES], tails[TAIL_BYTES], bits[BIT_BYTES];
    uint8_t frames[2][ZSTD_COMPRESSBOUND(TAIL_BYTES)]; /* a column, compressed in each way */
    uint8_t codings[2][CHUNK_PACKED_BYTES];            /* the shortest so far, and the one being tried */
    uint64_t workspace[];
};

struct chunk_packer *chunk_packer_new(void) {
    size_t workspace_bytes = ZSTD_estimateCCtxSize(ZSTD_LEVEL);
    struct packer *packer = malloc(sizeof *packer + workspace_bytes);
    if (!packer) return NULL;
    packer->zstd = ZSTD_initStaticCCtx(packer->workspace, workspace_bytes);
    packer->chunk.used = packer->chunk.decay_count = 0;
    if (packer->zstd) return &packer->chunk;
    free(packer);
    return NULL;
}

/* ---- From cells to columns ---- */

/* Where the next byte of each column goes. */
struct columns {
    uint8_t *at[COLUMN_STATES];
};

ALWAYS_INLINE void put_number(struct columns *columns, enum column first, uint64_t number) {
    *columns->at[first]++ = (uint8_t)(number < 0x80 ? number : number | 0x80);
    if (number >= 0x80) columns->at[COLUMN_TAILS] = varint_put(columns->at[COLUMN_TAILS], number >> 7);
}

/* The position is `x`, with the other coordinates of `word`. */
ALWAYS_INLINE void put_position(unsigned dims, struct columns *columns, struct predictor *predictor, uint64_t x,
                                const uint64_t *word) {
    uint64_t *previous = predictor->previous;
    unsigned axis = dims;
    if (predictor->has_previous) {
        for (axis--; axis && word[axis] == previous[axis];) axis--;
        uint64_t gap = (axis ? word[axis] : x) - previous[axis] - 1;
        bool fits_token = !axis && gap <= UINT64_MAX - dims;
        put_number(columns, COLUMN_TOKENS, fits_token ? dims + gap : axis);
        if (!fits_token) put_number(columns, COLUMN_HEADS, gap);
        previous[axis] += gap + 1;
    }
    predictor->has_previous = true;
    while (axis--) {
        previous[axis] = axis ? word[axis] : x;
        put_number(columns, COLUMN_HEADS, zigzag_encode(previous[axis] - predictor->anchor[axis]));
        predictor->anchor[axis] = previous[axis];
    }
}

ALWAYS_INLINE struct columns put_gaps(unsigned dims, struct columns columns, const uint64_t *word,
                                      const uint64_t *end) {
    struct predictor predictor = {0};
    for (; word < end; word += dims + 1) {
        uint64_t rest = word[dims];
        unsigned bit = (unsigned)__builtin_ctzll(rest);
        put_position(dims, &columns, &predictor, word[0] + bit, word);
        // Within a word every token is below 128, and so one byte.
        for (rest &= rest - 1; rest; rest &= rest - 1) {
            unsigned next = (unsigned)__builtin_ctzll(rest);
            *columns.at[COLUMN_TOKENS]++ = (uint8_t)(dims + next - bit - 1);
            bit = next;
        }
        predictor.previous[0] = word[0] + bit;
    }
    return columns;
}

ALWAYS_INLINE bool are_adjacent(unsigned dims, const uint64_t *word, const uint64_t *next) {
    bool are = next[0] == word[0] + 64;
    for (unsigned axis = 1; axis < dims; axis++) are &= next[axis] == word[axis];
    return are;
}

static uint8_t *put_word(uint8_t *out, uint64_t mask) {
    mask = little_endian(mask);
    return mempcpy(out, &mask, sizeof mask);
}

/* Each series of adjacent words makes one run, less the empty bytes at its ends. */
ALWAYS_INLINE struct columns put_bits(unsigned dims, struct columns columns, const uint64_t *word,
                                      const uint64_t *end) {
    struct predictor predictor = {0};
    for (; word < end; word += dims + 1) {
        unsigned skipped = (unsigned)__builtin_ctzll(word[dims]) / 8;
        put_position(dims, &columns, &predictor, (uint64_t)((int64_t)word[0] / 8 + skipped), word);
        uint8_t *run = columns.at[COLUMN_BITS], *out = put_word(run, word[dims] >> 8 * skipped) - skipped;
        while (word + dims + 1 < end && are_adjacent(dims, word, word + dims + 1)) {
            word += dims + 1;
            out = put_word(out, word[dims]);
        }
        columns.at[COLUMN_BITS] = out - __builtin_clzll(word[dims]) / 8;
        uint64_t further_bytes = (uint64_t)(columns.at[COLUMN_BITS] - run) - 1;
        put_number(&columns, COLUMN_HEADS, further_bytes);
        predictor.previous[0] += further_bytes;
    }
    return columns;
}

/* ---- From columns to the file's bytes ---- */

/* In random data, chance matches cost more than they save. Zstandard cannot be told to seek none, but with the longest
 * stride it tries hardly any, and what remains is its Huffman coder. Returns SIZE_MAX on a failure. */
static size_t compress_column(struct packer *packer, bool seeks_matches, const uint8_t *bytes, size_t size) {
    ZSTD_CCtx *zstd = packer->zstd;
    ZSTD_CCtx_reset(zstd, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    if (!seeks_matches) {
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_targetLength, ZSTD_TARGETLENGTH_MAX);
        ZSTD_CCtx_setParameter(zstd, ZSTD_c_literalCompressionMode, ZSTD_lcm_huffman);
    }
    size_t packed = ZSTD_compress2(zstd, packer->frames[seeks_matches], sizeof *packer->frames, bytes, size);
    return ZSTD_isError(packed) ? SIZE_MAX : packed;
}

static uint8_t *put_column(struct packer *packer, uint8_t *out, const uint8_t *bytes, size_t size) {
    out = varint_put(out, size);
    if (!size) return out;
    size_t matched = compress_column(packer, true, bytes, size);
    // Huffman codes alone take at least a bit a byte.
    size_t unmatched = matched > size / 8 && matched < size ? compress_column(packer, false, bytes, size) : SIZE_MAX;
    size_t packed = MIN(matched, unmatched);
    if (packed >= size) return mempcpy(varint_put(out, 0), bytes, size);
    return mempcpy(varint_put(out, packed), packer->frames[packed == matched], packed);
}

/* Makes this coding the chunk's, unless an earlier one was as short. */
static void try_coding(struct packer *packer, unsigned dims, enum coding coding) {
    struct chunk_packer *chunk = &packer->chunk;
    const uint64_t *numbers = (const uint64_t *)chunk->numbers, *end = numbers + chunk->used;
    const struct columns starts = {{packer->tokens, packer->heads, packer->tails, packer->bits}};
    struct columns ends = starts;
    if (coding == CODING_GAPS)
        ends = BY_DIMS(put_gaps, dims, starts, numbers, end);
    else if (coding == CODING_BITS)
        ends = BY_DIMS(put_bits, dims, starts, numbers, end);
    else
        while (numbers < end) put_number(&ends, COLUMN_HEADS, *numbers++);

    uint8_t *packed = packer->codings[chunk->packed == packer->codings[0]], *out = varint_put(packed, coding);
    for (unsigned column = 0; column < COLUMN_STATES; column++)
        out = put_column(packer, out, starts.at[column], (size_t)(ends.at[column] - starts.at[column]));
    if (chunk->decay_count) out = put_column(packer, out, chunk->decays, chunk->decay_count);
    if ((size_t)(out - packed) >= chunk->packed_bytes) return;
    chunk->packed = packed;
    chunk->packed_bytes = (size_t)(out - packed);
}

static void try_cell_codings(struct packer *packer, unsigned dims) {
    const struct chunk_packer *chunk = &packer->chunk;
    size_t words = chunk->used / (dims + 1), cells = 0;
    for (size_t i = dims; i < chunk->used && cells < DENSE_CELLS * words; i += dims + 1)
        cells += (size_t)__builtin_popcountll((uint64_t)chunk->numbers[i]);
    if (cells < DENSE_CELLS * words) try_coding(packer, dims, CODING_GAPS);
    // Bits cannot pay where nearly every cell is alone in its word.
    if (cells > words + words / 4) try_coding(packer, dims, CODING_BITS);
}

void chunk_pack(struct chunk_packer *chunk, unsigned dims) {
    struct packer *packer = (struct packer *)chunk;
    chunk->packed = NULL;
    chunk->packed_bytes = SIZE_MAX;
    if (dims)
        try_cell_codings(packer, dims);
    else
        try_coding(packer, dims, CODING_NUMBERS);
    chunk->crc = (uint32_t)crc32(0, chunk->packed, (uInt)chunk->packed_bytes);
}
