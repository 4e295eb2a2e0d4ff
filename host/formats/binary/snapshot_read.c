/* Nothing is used before its checksum has been compared. */
#include "base/varint.h"
#include "formats/binary/snapshot.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct input {
    struct source *source;
    uLong check;
};

static ndlife_status refuse_damage(const struct input *input, const char *sign) {
    return REFUSE_AT(input->source, 0, "the snapshot is damaged: %s", sign);
}

static ndlife_status take_bytes(struct input *input, void *bytes, size_t size) {
    size_t got = 0;
    TRY(source_read(input->source, bytes, size, &got));
    input->check = crc32(input->check, bytes, (uInt)got);
    return got == size ? NDLIFE_OK : refuse_damage(input, "it is cut short");
}

static ndlife_status take_number(struct input *input, uint64_t *number, size_t size) {
    uint8_t bytes[sizeof *number] = {0};
    TRY(take_bytes(input, bytes, size));
    for (*number = 0; size--;) *number = *number << 8 | bytes[size];
    return NDLIFE_OK;
}

static ndlife_status take_check(struct input *input) {
    uLong expected = input->check;
    uint64_t stored;
    TRY(take_number(input, &stored, sizeof(uint32_t)));
    input->check = expected;
    return stored == expected ? NDLIFE_OK : refuse_damage(input, "a checksum differs");
}

static ndlife_status take_magic_and_version(struct input *input) {
    char magic[SNAPSHOT_MAGIC_BYTES];
    size_t got = 0;
    TRY(source_read(input->source, magic, sizeof magic, &got));
    if (got < sizeof magic || memcmp(magic, SNAPSHOT_MAGIC, sizeof magic) != 0)
        return REFUSE_AT(input->source, 0, "not an ndlife snapshot, or one whose first bytes are damaged");
    input->check = crc32(0, (const Bytef *)magic, sizeof magic);
    uint64_t version;
    TRY(take_number(input, &version, sizeof(uint32_t)));
    if (version == SNAPSHOT_VERSION) return NDLIFE_OK;
    return REFUSE_AT(input->source, 0, "the snapshot is damaged or needs a newer ndlife: its version is %" PRIu64,
                     version);
}

static ndlife_status take_header(struct input *input, struct snapshot_header *header) {
    uint64_t dims, folded_axes, rule_bytes, *const narrow[] = {&dims, &folded_axes, &rule_bytes};
    uint64_t *const broad[] = {&header->generation, &header->population, &header->start.generation,
                               &header->start.digest};
    TRY(take_magic_and_version(input));
    for (size_t i = 0; i < COUNT_OF(narrow); i++) TRY(take_number(input, narrow[i], sizeof(uint32_t)));
    for (size_t i = 0; i < COUNT_OF(broad); i++) TRY(take_number(input, broad[i], sizeof(uint64_t)));
    if (!rule_bytes || rule_bytes >= LONGEST_RULE) return refuse_damage(input, "its rule has an impossible length");
    TRY(take_bytes(input, header->rule, rule_bytes));
    TRY(take_check(input));
    header->rule[rule_bytes] = '\0';
    for (size_t i = 0; i < rule_bytes; i++)
        if (header->rule[i] < '!' || header->rule[i] > '~') return refuse_damage(input, "its rule is not plain text");
    if (!dims || dims > NDLIFE_MAX_DIMS) return refuse_damage(input, "its dimension is impossible");
    header->dims = (unsigned)dims;
    header->folded_axes = (unsigned)folded_axes;
    if (!folded_axes || (folded_axes < dims && dims - folded_axes <= COMPACT_MOST_OWN_AXES)) return NDLIFE_OK;
    return refuse_damage(input, "its number of folded axes is impossible");
}

ndlife_status snapshot_read_header(struct source *source, struct snapshot_header *header) {
    return take_header(&(struct input){.source = source}, header);
}

struct code {
    const uint8_t *at, *end;
};

struct reader {
    struct input input;
    struct sink *sink;
    z_stream zlib;
    uint64_t cells_read, cell[NDLIFE_MAX_DIMS];
    struct snapshot_header header;
    struct code code; /* what is left of the block */
    uint8_t packed[SNAPSHOT_PACKED_BYTES], block[SNAPSHOT_BLOCK_BYTES];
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
    for (unsigned dims = reader->header.dims; code.at != code.end; reader->cells_read++) {
        if (!(reader->cells_read ? take_next_cell(&code, reader->cell, dims) : take_moves(&code, reader->cell, dims)))
            return refuse_damage(&reader->input, "a cell is malformed");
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
        return refuse_damage(&reader->input, "a block does not unpack");
    reader->code = (struct code){reader->block, reader->block + zlib->total_out};
    return NDLIFE_OK;
}

/* The end mark leaves no code. */
static ndlife_status take_block(struct reader *reader) {
    uint64_t size;
    reader->code = (struct code){0};
    TRY(take_number(&reader->input, &size, sizeof(uint32_t)));
    if (size > sizeof reader->packed) return refuse_damage(&reader->input, "a block has an impossible length");
    TRY(take_bytes(&reader->input, reader->packed, size));
    TRY(take_check(&reader->input));
    return size ? unpack(reader, size) : NDLIFE_OK;
}

static ndlife_status take_listed(struct reader *reader) {
    do {
        TRY(take_block(reader));
        TRY(take_cells(reader, reader->code));
    } while (reader->code.at);
    if (reader->cells_read == reader->header.population) return NDLIFE_OK;
    return refuse_damage(&reader->input, "its cells do not number what its header says");
}

static ndlife_status refuse_patch_count(const struct reader *reader) {
    return refuse_damage(&reader->input, "its patches do not number what its header says");
}

static ndlife_status take_folded_number(void *user, uint64_t *number) {
    struct reader *reader = user;
    if (reader->code.at == reader->code.end) {
        TRY(context_check_cancel(reader->input.source->context));
        TRY(take_block(reader));
    }
    if (!reader->code.at) return refuse_patch_count(reader);
    return take_varint(&reader->code, number) ? NDLIFE_OK : refuse_damage(&reader->input, "a number is malformed");
}

static ndlife_status take_folded(struct reader *reader) {
    const struct snapshot_header *header = &reader->header;
    const char *flaw = NULL;
    struct compact_form form = {header->dims, header->folded_axes, header->population};
    ndlife_status status = reader->sink->take_folded(reader->sink->user, &form, take_folded_number, reader, &flaw);
    TRY(flaw ? refuse_damage(&reader->input, flaw) : status);
    if (reader->code.at == reader->code.end) TRY(take_block(reader));
    return reader->code.at ? refuse_patch_count(reader) : NDLIFE_OK;
}

static ndlife_status take_all(struct reader *reader, struct sink *sink) {
    const struct snapshot_header *header = &reader->header;
    TRY(take_header(&reader->input, &reader->header));
    sink->dims = header->dims;
    sink->generation = header->generation;
    sink->rule_line = 1;
    memcpy(sink->rule, header->rule, sizeof sink->rule);
    TRY(sink_begin(sink));
    TRY(header->folded_axes ? take_folded(reader) : take_listed(reader));
    size_t got = 0;
    TRY(source_read(reader->input.source, reader->packed, 1, &got));
    return got ? refuse_damage(&reader->input, "bytes follow its end") : NDLIFE_OK;
}

ndlife_status snapshot_read(struct source *source, struct sink *sink) {
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader || inflateInit2(&reader->zlib, SNAPSHOT_WINDOW_BITS) != Z_OK) {
        free(reader);
        return FAIL(source->context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    }
    reader->input.source = source;
    reader->sink = sink;
    ndlife_status status = take_all(reader, sink);
    inflateEnd(&reader->zlib);
    free(reader);
    return status;
}
