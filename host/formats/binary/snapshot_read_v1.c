/* The blocks of version 1: deflated varints, a cell at a time. Nothing is used before its checksum has been compared.
 */
#include "base/varint.h"
#include "formats/binary/snapshot_input.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    BLOCK_BYTES = 1 << 15,  /* at most, of coded cells */
    PACKED_BYTES = 1 << 16, /* at most, of a block once deflated */
    RAW_DEFLATE = -15,      /* as zlib's window bits */
};

struct code {
    const uint8_t *at, *end;
};

struct reader {
    struct snapshot_input *input;
    struct sink *sink;
    z_stream zlib;
    uint64_t cells_read, cell[NDLIFE_MAX_DIMS];
    const struct snapshot_header *header;
    struct code code; /* what is left of the block */
    uint8_t packed[PACKED_BYTES], block[BLOCK_BYTES];
};

static inline bool take_varint(struct code *code, uint64_t *number) {
    return varint_take(&code->at, code->end, number);
}

static inline bool take_moves(struct code *code, uint64_t *cell, uint64_t axes) {
    for (uint64_t move; axes--;) {
        if (!take_varint(code, &move)) return false;
        cell[axes] += zigzag_decode(move);
    }
    return true;
}

static inline bool take_next_cell(struct code *code, uint64_t *cell, unsigned dims) {
    uint64_t token;
    if (!take_varint(code, &token)) return false;
    uint64_t axis = token < dims ? token : 0, gap = token - dims;
    if (token < dims && !take_varint(code, &gap)) return false;
    if (gap >= (uint64_t)INT64_MAX - cell[axis]) return false;
    cell[axis] += gap + 1;
    return take_moves(code, cell, axis);
}

static ndlife_status take_cells(struct reader *reader, struct code code) {
    for (unsigned dims = reader->header->dims; code.at != code.end; reader->cells_read++) {
        if (!(reader->cells_read ? take_next_cell(&code, reader->cell, dims) : take_moves(&code, reader->cell, dims)))
            return input_refuse(reader->input, "a cell is malformed");
        TRY(sink_put(reader->sink, (const int64_t *)reader->cell));
    }
    return NDLIFE_OK;
}

static ndlife_status unpack(struct reader *reader, size_t size) {
    z_stream *zlib = &reader->zlib;
    inflateReset(zlib);
    zlib->next_in = reader->packed;
    zlib->avail_in = (uInt)size;
    zlib->next_out = reader->block;
    zlib->avail_out = sizeof reader->block;
    if (inflate(zlib, Z_FINISH) != Z_STREAM_END || zlib->avail_in || !zlib->total_out)
        return input_refuse(reader->input, "a block does not unpack");
    reader->code = (struct code){reader->block, reader->block + zlib->total_out};
    return NDLIFE_OK;
}

/* The end mark leaves no code. */
static ndlife_status take_block(struct reader *reader) {
    uint64_t size;
    reader->code = (struct code){0};
    TRY(input_take_number(reader->input, &size, sizeof(uint32_t)));
    if (size > sizeof reader->packed) return input_refuse(reader->input, "a block has an impossible length");
    TRY(input_take_bytes(reader->input, reader->packed, size));
    TRY(input_take_check(reader->input));
    return size ? unpack(reader, size) : NDLIFE_OK;
}

static ndlife_status take_listed(struct reader *reader) {
    do {
        TRY(take_block(reader));
        TRY(take_cells(reader, reader->code));
    } while (reader->code.at);
    if (reader->cells_read == reader->header->records) return NDLIFE_OK;
    return input_refuse(reader->input, WRONG_CELL_COUNT);
}

static ndlife_status take_folded_number(void *user, uint64_t *number) {
    struct reader *reader = user;
    if (reader->code.at == reader->code.end) {
        TRY(context_check_cancel(reader->input->source->context));
        TRY(take_block(reader));
    }
    if (!reader->code.at) return input_refuse(reader->input, WRONG_PATCH_COUNT);
    return take_varint(&reader->code, number) ? NDLIFE_OK : input_refuse(reader->input, "a number is malformed");
}

static ndlife_status take_folded(struct reader *reader) {
    TRY(input_load_folded(reader->input, reader->header, reader->sink, take_folded_number, reader));
    if (reader->code.at == reader->code.end) TRY(take_block(reader));
    return reader->code.at ? input_refuse(reader->input, WRONG_PATCH_COUNT) : NDLIFE_OK;
}

ndlife_status snapshot_read_v1(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink) {
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader || inflateInit2(&reader->zlib, RAW_DEFLATE) != Z_OK) {
        free(reader);
        return FAIL(input->source->context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    }
    reader->input = input;
    reader->header = header;
    reader->sink = sink;
    ndlife_status status = header->folded_axes ? take_folded(reader) : take_listed(reader);
    inflateEnd(&reader->zlib);
    free(reader);
    return status;
}
