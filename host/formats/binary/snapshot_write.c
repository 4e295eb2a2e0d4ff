#include "base/varint.h"
#include "formats/binary/snapshot.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { LONGEST_CELL = (NDLIFE_MAX_DIMS + 1) * LONGEST_VARINT, MOST_SYMBOLS_LEVEL = 9 };

struct writer {
    struct stream *stream;
    unsigned dims;
    uLong check;
    z_stream zlib;

    bool has_previous;
    uint64_t previous[NDLIFE_MAX_DIMS];
    size_t used;
    uint8_t block[SNAPSHOT_BLOCK_BYTES], packed[SNAPSHOT_PACKED_BYTES];
};

/* At most STREAM_BYTES. */
static void put_bytes(struct writer *writer, const void *bytes, size_t size) {
    writer->check = crc32(writer->check, bytes, (uInt)size);
    stream_advance(writer->stream, mempcpy(stream_reserve(writer->stream, size), bytes, size));
}

static void put_number(struct writer *writer, uint64_t number, size_t size) {
    uint8_t bytes[sizeof number];
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(number >> 8 * i);
    put_bytes(writer, bytes, size);
}

/* A CRC that took itself in would forget all that came before. */
static void put_check(struct writer *writer) {
    uLong check = writer->check;
    put_number(writer, check, sizeof(uint32_t));
    writer->check = check;
}

static void put_header(struct writer *writer, const struct pattern *pattern, unsigned folded_axes,
                       struct snapshot_start start) {
    const uint64_t narrow[] = {SNAPSHOT_VERSION, pattern->dims, folded_axes, strlen(pattern->rule)};
    const uint64_t broad[] = {pattern->generation, pattern->summary.population, start.generation, start.digest};
    put_bytes(writer, SNAPSHOT_MAGIC, SNAPSHOT_MAGIC_BYTES);
    for (size_t i = 0; i < COUNT_OF(narrow); i++) put_number(writer, narrow[i], sizeof(uint32_t));
    for (size_t i = 0; i < COUNT_OF(broad); i++) put_number(writer, broad[i], sizeof(uint64_t));
    put_bytes(writer, pattern->rule, strlen(pattern->rule));
    put_check(writer);
}

static ndlife_status put_packed(struct writer *writer, size_t size) {
    put_number(writer, size, sizeof(uint32_t));
    put_bytes(writer, writer->packed, size);
    put_check(writer);
    return writer->stream->status;
}

static ndlife_status put_block(struct writer *writer) {
    z_stream *zlib = &writer->zlib;
    deflateReset(zlib);
    zlib->next_in = writer->block;
    zlib->avail_in = (uInt)writer->used;
    zlib->next_out = writer->packed;
    zlib->avail_out = sizeof writer->packed;
    writer->used = 0;
    if (deflate(zlib, Z_FINISH) == Z_STREAM_END) return put_packed(writer, zlib->total_out);
    return FAIL(writer->stream->context, NDLIFE_IO_FAILURE, "%s: zlib could not pack a block", writer->stream->name);
}

/* The first `axes` axes, which may have moved either way. */
static uint8_t *put_moves(uint8_t *out, const uint64_t *previous, const uint64_t *cell, unsigned axes) {
    while (axes--) {
        uint64_t move = cell[axes] - previous[axes];
        out = varint_put(out, zigzag_encode(move));
    }
    return out;
}

static uint8_t *put_cell(uint8_t *out, const uint64_t *previous, const uint64_t *cell, unsigned dims) {
    unsigned axis = dims - 1;
    while (axis && cell[axis] == previous[axis]) axis--;
    uint64_t gap = cell[axis] - previous[axis] - 1;
    if (!axis && gap <= UINT64_MAX - dims) return varint_put(out, dims + gap);
    return put_moves(varint_put(varint_put(out, axis), gap), previous, cell, axis);
}

static ndlife_status put_cells(void *user, const int64_t *cells, size_t count) {
    struct writer *writer = user;
    const unsigned dims = writer->dims;
    const uint64_t *previous = writer->previous, *cell = (const uint64_t *)cells;
    uint8_t *out = writer->block + writer->used;
    for (size_t i = 0; i < count; i++, previous = cell, cell += dims) {
        if (out > writer->block + SNAPSHOT_BLOCK_BYTES - LONGEST_CELL) {
            writer->used = (size_t)(out - writer->block);
            TRY(put_block(writer));
            out = writer->block;
        }
        out = i || writer->has_previous ? put_cell(out, previous, cell, dims) : put_moves(out, previous, cell, dims);
    }
    writer->used = (size_t)(out - writer->block);
    writer->has_previous |= count > 0;
    memmove(writer->previous, previous, dims * sizeof *previous);
    return NDLIFE_OK;
}

static ndlife_status put_folded_number(void *user, uint64_t number) {
    struct writer *writer = user;
    if (writer->used > SNAPSHOT_BLOCK_BYTES - LONGEST_VARINT) {
        TRY(context_check_cancel(writer->stream->context));
        TRY(put_block(writer));
    }
    writer->used = (size_t)(varint_put(writer->block + writer->used, number) - writer->block);
    return NDLIFE_OK;
}

/* The cells come from the pattern's cursor, or else from the folded world. */
struct contents {
    const struct pattern *pattern;
    struct snapshot_start start;
    ndlife_world *folded;
    unsigned folded_axes;
};

static ndlife_status put_all(struct writer *writer, const struct contents *contents) {
    const struct pattern *pattern = contents->pattern;
    put_header(writer, pattern, contents->folded_axes, contents->start);
    TRY(contents->folded ? world_save_compact(contents->folded, put_folded_number, writer)
                         : cursor_drain(pattern->cursor, put_cells, writer));
    if (writer->used) TRY(put_block(writer));
    return put_packed(writer, 0);
}

ndlife_status snapshot_check_rule(struct stream *stream, const char *rule) {
    if (strlen(rule) < LONGEST_RULE) return NDLIFE_OK;
    return FAIL(stream->context, NDLIFE_BAD_INPUT, "%s: a snapshot's rule has at most %d bytes", stream->name,
                LONGEST_RULE - 1);
}

static ndlife_status write_contents(struct stream *stream, const struct contents *contents) {
    TRY(snapshot_check_rule(stream, contents->pattern->rule));
    struct writer *writer = calloc(1, sizeof *writer);
    /* Gaps between cells seldom repeat in long strings, so looking for those would only cost time. */
    if (!writer || deflateInit2(&writer->zlib, Z_BEST_SPEED, Z_DEFLATED, SNAPSHOT_WINDOW_BITS, MOST_SYMBOLS_LEVEL,
                                Z_HUFFMAN_ONLY) != Z_OK) {
        free(writer);
        return FAIL(stream->context, NDLIFE_OUT_OF_MEMORY, "out of memory while writing %s", stream->name);
    }
    writer->stream = stream;
    writer->dims = contents->pattern->dims;
    ndlife_status status = put_all(writer, contents);
    deflateEnd(&writer->zlib);
    free(writer);
    return status;
}

ndlife_status snapshot_write(struct stream *stream, const struct pattern *pattern, struct snapshot_start start) {
    return write_contents(stream, &(struct contents){.pattern = pattern, .start = start});
}

ndlife_status snapshot_write_folded(struct stream *stream, ndlife_world *world, const struct compact_form *form,
                                    const struct snapshot_start *start) {
    struct pattern pattern = {.dims = form->dims,
                              .rule = ndlife_world_rule(world),
                              .generation = ndlife_world_generation(world),
                              .summary = {.population = form->records}};
    struct contents contents = {&pattern, {.generation = pattern.generation}, world, form->symmetric_axes};
    if (start)
        contents.start = *start;
    else
        TRY(world_fingerprint(world, &contents.start.digest));
    return write_contents(stream, &contents);
}
