/* The chunks of version 2. The caller's thread reads several, the pool checks and unpacks them, and the caller's thread
 * delivers them in order. Nothing is decoded before its checksum has been compared. */
#include "base/pool.h"
#include "formats/binary/snapshot_chunk.h"
#include "formats/binary/snapshot_tree.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

struct slot {
    struct chunk_unpacker *chunk;       /* allocated on first use */
    uint32_t check_before, check_after; /* as the file states them, either side of the packed bytes */
    const char *flaw;
};

struct reader {
    struct snapshot_input *input;
    unsigned dims; /* 0 if the chunks hold plain numbers */
    unsigned states;
    const char *miscount; /* the sign that there are too few or too many plain numbers */
    struct slot slots[MOST_CHUNKS_AT_ONCE];
    size_t filled, delivered; /* slots */
    bool has_ended;

    const struct chunk_unpacker *chunk; /* the latest to be delivered; null after the last */
    size_t numbers_taken;               /* from it */
};

/* Takes a chunk or the end mark. The chunk's stored check becomes the running one, which lets every chunk be checked on
 * its own; if one is wrong, its own task finds that. */
static ndlife_status take_packed(struct reader *reader, struct slot *slot) {
    struct snapshot_input *input = reader->input;
    uint64_t size, check;
    TRY(input_take_number(input, &size, sizeof(uint32_t)));
    reader->has_ended = !size;
    if (reader->has_ended) return input_take_check(input);
    if (size > sizeof slot->chunk->packed) return input_refuse(input, "a chunk has an impossible length");
    slot->check_before = input->check;
    slot->chunk->packed_bytes = size;
    TRY(input_take_unchecked(input, slot->chunk->packed, size));
    TRY(input_take_number(input, &check, sizeof(uint32_t)));
    input->check = slot->check_after = (uint32_t)check;
    reader->filled++;
    return NDLIFE_OK;
}

static void unpack_task(void *job, size_t task, unsigned worker) {
    (void)worker;
    struct reader *reader = job;
    struct slot *slot = &reader->slots[task];
    bool is_intact =
        crc32(slot->check_before, slot->chunk->packed, (uInt)slot->chunk->packed_bytes) == slot->check_after;
    slot->flaw = is_intact ? chunk_unpack(slot->chunk, reader->dims, reader->states) : WRONG_CHECKSUM;
}

/* If there is no memory for another chunk, it makes do with those it has. */
static ndlife_status fill_slots(struct reader *reader) {
    ndlife_context *context = reader->input->source->context;
    TRY(context_check_cancel(context));
    for (reader->filled = reader->delivered = 0; !reader->has_ended && reader->filled < chunks_at_once(context);) {
        struct slot *slot = &reader->slots[reader->filled];
        if (!slot->chunk) slot->chunk = chunk_unpacker_new();
        if (!slot->chunk && !reader->filled) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory");
        if (!slot->chunk) break;
        TRY(take_packed(reader, slot));
    }
    pool_run(context, reader->filled, unpack_task, reader);
    return NDLIFE_OK;
}

static ndlife_status next_chunk(struct reader *reader) {
    reader->chunk = NULL;
    reader->numbers_taken = 0;
    if (reader->delivered == reader->filled) TRY(fill_slots(reader));
    if (!reader->filled) return NDLIFE_OK;
    const struct slot *slot = &reader->slots[reader->delivered++];
    if (slot->flaw) return input_refuse(reader->input, slot->flaw);
    reader->chunk = slot->chunk;
    return NDLIFE_OK;
}

static bool comes_before(unsigned dims, const int64_t *cell, const int64_t *other) {
    unsigned axis = dims - 1;
    while (axis && cell[axis] == other[axis]) axis--;
    return cell[axis] < other[axis];
}

/* In batches of the usual size, since the receiver looks at its memory and for cancellation once a batch. */
static ndlife_status put_strips(struct sink *sink, unsigned dims, const struct chunk_unpacker *chunk) {
    size_t count = chunk->used / (dims + 1), batch = BATCH_NUMBERS / (dims + 1);
    for (size_t done = 0; done < count; done += batch)
        TRY(sink_put_strips(sink,
                            &(struct strips){dims, MIN(batch, count - done), chunk->numbers + done * (dims + 1), 0}));
    return NDLIFE_OK;
}

/* Each strip is split into one for each state that it has. */
static ndlife_status put_states(struct sink *sink, struct source *source, const struct chunk_unpacker *chunk) {
    const struct strips strips = {sink->dims, chunk->used / (sink->dims + 1), chunk->numbers, 0};
    const uint8_t *decays = chunk->decays;
    uint64_t masks[MOST_STATES] = {0};
    FOR_EACH_STRIP (strip, &strips) {
        const uint8_t *first = decays;
        for (uint64_t rest = strip_mask(strip, strips.dims); rest; rest &= rest - 1) masks[*decays++] |= rest & -rest;
        for (unsigned state; first < decays; masks[*first++] = 0) {
            if (!masks[*first]) continue;
            TRY(sink_state_of(sink, source, *first + 1, &state));
            TRY(sink_put_state(sink, strip, masks[*first], state));
        }
    }
    return NDLIFE_OK;
}

/* The coding keeps a chunk's cells in order. With the chunks in order too, no cell comes twice. */
static ndlife_status take_listed(struct reader *reader, uint64_t population, struct sink *sink) {
    unsigned dims = reader->dims;
    int64_t last_cell[NDLIFE_MAX_DIMS];
    for (uint64_t cells = 0;;) {
        TRY(next_chunk(reader));
        const struct chunk_unpacker *chunk = reader->chunk;
        if (!chunk) return cells == population ? NDLIFE_OK : input_refuse(reader->input, WRONG_CELL_COUNT);
        if (chunk->population > population - cells) return input_refuse(reader->input, WRONG_CELL_COUNT);
        if (cells && !comes_before(dims, last_cell, chunk->numbers))
            return input_refuse(reader->input, "its chunks are out of order");
        cells += chunk->population;
        const int64_t *last_strip = chunk->numbers + chunk->used - (dims + 1);
        memcpy(last_cell, last_strip, dims * sizeof *last_cell);
        last_cell[0] = strip_last_x(last_strip, dims);
        TRY(reader->states > 2 ? put_states(sink, reader->input->source, chunk) : put_strips(sink, dims, chunk));
    }
}

/* Leaves no chunk if there are no more numbers. */
static ndlife_status find_number(struct reader *reader) {
    return reader->chunk && reader->numbers_taken < reader->chunk->used ? NDLIFE_OK : next_chunk(reader);
}

static ndlife_status take_number(void *user, uint64_t *number) {
    struct reader *reader = user;
    TRY(find_number(reader));
    if (!reader->chunk) return input_refuse(reader->input, reader->miscount);
    *number = (uint64_t)reader->chunk->numbers[reader->numbers_taken++];
    return NDLIFE_OK;
}

static ndlife_status take_numbers(struct reader *reader, const struct snapshot_header *header, struct sink *sink) {
    reader->miscount = header->is_tree ? "its nodes do not number what its header says" : WRONG_PATCH_COUNT;
    TRY((header->is_tree ? snapshot_tree_take : input_load_folded)(reader->input, header, sink, take_number, reader));
    TRY(find_number(reader));
    return reader->chunk ? input_refuse(reader->input, reader->miscount) : NDLIFE_OK;
}

ndlife_status snapshot_read_v2(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink) {
    bool is_listed = !header->folded_axes && !header->is_tree;
    struct reader reader = {
        .input = input, .dims = is_listed ? header->dims : 0, .states = is_listed ? header->states : 2};
    ndlife_status status =
        is_listed ? take_listed(&reader, header->records, sink) : take_numbers(&reader, header, sink);
    for (size_t i = 0; i < COUNT_OF(reader.slots); i++) free(reader.slots[i].chunk);
    return status;
}
