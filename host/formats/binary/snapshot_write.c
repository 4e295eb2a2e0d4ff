/* Writes version 2. The caller's thread cuts the cells into chunks, and the pool packs several at a time. Where a chunk
 * ends depends only on the cells, so the file is the same for any engine and any number of threads. */
#include "base/pool.h"
#include "base/varint.h"
#include "formats/binary/snapshot.h"
#include "formats/binary/snapshot_chunk.h"
#include "formats/binary/snapshot_tree.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct writer {
    struct stream *stream;
    uLong check;
    unsigned dims; /* 0 if the chunks hold plain numbers */
    struct chunk_packer *chunks[MOST_CHUNKS_AT_ONCE];
    size_t filling; /* the chunk that is being filled; those before it wait to be packed */
};

static void put_bytes(struct writer *writer, const void *bytes, size_t size) {
    writer->check = crc32(writer->check, bytes, (uInt)size);
    stream_bytes(writer->stream, bytes, size);
}

static void put_uint32(struct writer *writer, size_t number) {
    uint64_t bytes = little_endian(number);
    put_bytes(writer, &bytes, sizeof(uint32_t));
}

/* A CRC that took itself in would forget all that came before. */
static void put_check(struct writer *writer) {
    uLong check = writer->check;
    put_uint32(writer, check);
    writer->check = check;
}

static void put_header(struct writer *writer, const struct pattern *pattern, unsigned folded_axes,
                       struct snapshot_start start) {
    const struct rule *rule = pattern->parsed_rule;
    const uint64_t fields[] = {pattern->dims,
                               pattern->tree ? SNAPSHOT_TREE
                               : folded_axes ? SNAPSHOT_FOLDED
                                             : SNAPSHOT_LISTED,
                               folded_axes,
                               rule_states(rule),
                               rule->grid.topology,
                               pattern->generation,
                               pattern->summary.population,
                               start.generation,
                               start.digest};
    uint8_t bytes[(COUNT_OF(fields) + NDLIFE_MAX_DIMS) * LONGEST_VARINT], *end = bytes;
    for (size_t i = 0; i < COUNT_OF(fields); i++) end = varint_put(end, fields[i]);
    for (unsigned axis = 0; rule_is_bounded(rule) && axis < rule->dims; axis++)
        end = varint_put(end, (uint64_t)rule->grid.sides[axis]);
    put_bytes(writer, SNAPSHOT_MAGIC, SNAPSHOT_MAGIC_BYTES);
    put_uint32(writer, SNAPSHOT_VERSION);
    put_uint32(writer, (size_t)(end - bytes) + strlen(pattern->rule));
    put_bytes(writer, bytes, (size_t)(end - bytes));
    put_bytes(writer, pattern->rule, strlen(pattern->rule));
    put_check(writer);
}

static void pack_task(void *job, size_t task, unsigned worker) {
    (void)worker;
    const struct writer *writer = job;
    chunk_pack(writer->chunks[task], writer->dims);
}

/* Packs and writes the first `count` chunks, and empties them. */
static ndlife_status put_chunks(struct writer *writer, size_t count) {
    TRY(context_check_cancel(writer->stream->context));
    pool_run(writer->stream->context, count, pack_task, writer);
    for (size_t i = 0; i < count; i++) {
        struct chunk_packer *chunk = writer->chunks[i];
        put_uint32(writer, chunk->packed_bytes);
        stream_bytes(writer->stream, chunk->packed, chunk->packed_bytes);
        writer->check = crc32_combine(writer->check, chunk->crc, (z_off_t)chunk->packed_bytes);
        put_check(writer);
        chunk->used = chunk->decay_count = 0;
    }
    writer->filling = 0;
    return writer->stream->status;
}

/* If there is no memory for another chunk, it makes do with those it has. */
static ndlife_status next_chunk(struct writer *writer) {
    size_t next = writer->filling + 1;
    if (next == chunks_at_once(writer->stream->context)) return put_chunks(writer, next);
    if (!writer->chunks[next]) writer->chunks[next] = chunk_packer_new();
    if (!writer->chunks[next]) return put_chunks(writer, next);
    writer->filling = next;
    return NDLIFE_OK;
}

/* Adds a word at `x`, in the strip's row. */
ALWAYS_INLINE ndlife_status add_word(unsigned dims, struct writer *writer, int64_t x, const int64_t *strip,
                                     uint64_t mask) {
    if (writer->chunks[writer->filling]->used + dims + 1 > CHUNK_NUMBERS) TRY(next_chunk(writer));
    struct chunk_packer *chunk = writer->chunks[writer->filling];
    int64_t *word = chunk->numbers + chunk->used;
    chunk->used += dims + 1;
    word[0] = x;
    for (unsigned axis = 1; axis < dims; axis++) word[axis] = strip[axis];
    word[dims] = (int64_t)mask;
    return NDLIFE_OK;
}

/* The mask of the latest word if that is at `x` in the strip's row, or else null. */
ALWAYS_INLINE int64_t *latest_mask_at(unsigned dims, const struct writer *writer, int64_t x, const int64_t *strip) {
    struct chunk_packer *chunk = writer->chunks[writer->filling];
    if (!chunk->used) return NULL;
    int64_t *word = chunk->numbers + chunk->used - (dims + 1);
    bool is_there = word[0] == x;
    for (unsigned axis = 1; axis < dims; axis++) is_there &= word[axis] == strip[axis];
    return is_there ? word + dims : NULL;
}

/* A strip falls into one word or two. */
ALWAYS_INLINE ndlife_status put_strips_in(unsigned dims, struct writer *writer, const struct strips *strips) {
    FOR_EACH_STRIP (strip, strips) {
        unsigned shift = (uint64_t)strip[0] % 64;
        uint64_t mask = strip_mask(strip, dims), low = mask << shift, high = mask >> 1 >> (63 - shift);
        int64_t x = strip[0] - shift, *latest = latest_mask_at(dims, writer, x, strip);
        if (latest)
            *latest |= (int64_t)low;
        else
            TRY(add_word(dims, writer, x, strip, low));
        if (high) TRY(add_word(dims, writer, x + 64, strip, high));
    }
    return NDLIFE_OK;
}

static ndlife_status put_strips(void *user, const struct strips *strips) {
    return BY_DIMS(put_strips_in, strips->dims, user, strips);
}

/* A word never straddles two chunks, so one begins only where all its cells would fit. */
static ndlife_status put_states(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    struct writer *writer = user;
    unsigned dims = writer->dims;
    for (size_t i = 0; i < count; i++, cells += dims) {
        unsigned bit = (uint64_t)cells[0] % 64;
        int64_t x = cells[0] - bit, *latest = latest_mask_at(dims, writer, x, cells);
        if (latest) {
            *latest |= (int64_t)(UINT64_C(1) << bit);
        } else {
            if (writer->chunks[writer->filling]->decay_count + 64 > CHUNK_STATES) TRY(next_chunk(writer));
            TRY(add_word(dims, writer, x, cells, UINT64_C(1) << bit));
        }
        struct chunk_packer *chunk = writer->chunks[writer->filling];
        chunk->decays[chunk->decay_count++] = states[i] - 1;
    }
    return NDLIFE_OK;
}

static ndlife_status put_number(void *user, uint64_t number) {
    struct writer *writer = user;
    if (writer->chunks[writer->filling]->used == CHUNK_NUMBERS) TRY(next_chunk(writer));
    struct chunk_packer *chunk = writer->chunks[writer->filling];
    chunk->numbers[chunk->used++] = (int64_t)number;
    return NDLIFE_OK;
}

/* The cells come from the pattern's cursor or tree, or else from the folded world. */
struct contents {
    const struct pattern *pattern;
    struct snapshot_start start;
    ndlife_world *folded;
    unsigned folded_axes;
};

static ndlife_status put_all(struct writer *writer, const struct contents *contents) {
    const struct pattern *pattern = contents->pattern;
    put_header(writer, pattern, contents->folded_axes, contents->start);
    if (contents->folded_axes)
        TRY(world_save_compact(contents->folded, put_number, writer));
    else if (pattern->tree)
        TRY(snapshot_tree_put(pattern->tree, put_number, writer));
    else if (pattern_has_states(pattern))
        TRY(cursor_drain_states(pattern->cursor, put_states, writer));
    else
        TRY(cursor_drain_strips(pattern->cursor, put_strips, writer));
    if (writer->chunks[writer->filling]->used) TRY(put_chunks(writer, writer->filling + 1));
    put_uint32(writer, 0); // the end mark
    put_check(writer);
    return writer->stream->status;
}

ndlife_status snapshot_check_rule(struct stream *stream, const char *rule) {
    if (strlen(rule) < LONGEST_RULE) return NDLIFE_OK;
    return FAIL(stream->context, NDLIFE_BAD_INPUT, "%s: a snapshot's rule has at most %d bytes", stream->name,
                LONGEST_RULE - 1);
}

static ndlife_status write_contents(struct stream *stream, const struct contents *contents) {
    TRY(snapshot_check_rule(stream, contents->pattern->rule));
    struct writer writer = {.stream = stream,
                            .dims = contents->folded_axes || contents->pattern->tree ? 0 : contents->pattern->dims,
                            .chunks = {chunk_packer_new()}};
    if (!writer.chunks[0])
        return FAIL(stream->context, NDLIFE_OUT_OF_MEMORY, "out of memory while writing %s", stream->name);
    ndlife_status status = put_all(&writer, contents);
    for (size_t i = 0; i < COUNT_OF(writer.chunks); i++) free(writer.chunks[i]);
    return status;
}

ndlife_status snapshot_write(struct stream *stream, const struct pattern *pattern, struct snapshot_start start) {
    struct pattern counted = *pattern;
    if (pattern->tree) TRY(snapshot_tree_prepare(pattern->tree, &counted.summary.population));
    return write_contents(stream, &(struct contents){.pattern = &counted, .start = start});
}

ndlife_status snapshot_write_folded(struct stream *stream, ndlife_world *world, const struct compact_form *form,
                                    const struct snapshot_start *start) {
    struct pattern pattern = {.dims = form->dims,
                              .rule = ndlife_world_rule(world),
                              .parsed_rule = &world->rule,
                              .generation = ndlife_world_generation(world),
                              .summary = {.population = form->records}};
    struct contents contents = {&pattern, {.generation = pattern.generation}, world, form->symmetric_axes};
    if (start)
        contents.start = *start;
    else
        TRY(world_fingerprint(world, &contents.start.digest));
    return write_contents(stream, &contents);
}
