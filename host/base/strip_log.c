/* A strip's position is stored as its difference from the cell before. The low bits of its first byte are either a
 * step along x alone, below MANY_AXES, or MANY_AXES + n - 1, followed by the differences on the first n axes as zigzag
 * varints. With HAS_MASK there follows the number of further cells and a byte for each, or 0 and the whole mask.
 * A change of state is HAS_MASK, NEW_DECAY and the decay. */
#include "base/strip_log.h"

#include "base/memory.h"
#include "base/varint.h"

#include <string.h>

enum { MANY_AXES = 64, HAS_MASK = 128, NEW_DECAY = 255, LONGEST_MASK = 1 + sizeof(uint64_t) };

static uint8_t *put_mask(uint8_t *at, uint64_t mask, unsigned further_cells) {
    if (further_cells >= sizeof mask) {
        *at = 0;
        return mempcpy(at + 1, &mask, sizeof mask);
    }
    *at++ = (uint8_t)further_cells;
    for (mask &= mask - 1; mask; mask &= mask - 1) *at++ = (uint8_t)__builtin_ctzll(mask);
    return at;
}

static uint64_t take_mask(const uint8_t **at) {
    uint64_t mask = 1;
    unsigned further_cells = *(*at)++;
    if (!further_cells) {
        memcpy(&mask, *at, sizeof mask);
        *at += sizeof mask;
    }
    while (further_cells--) mask |= UINT64_C(1) << *(*at)++;
    return mask;
}

static uint8_t *put_strip(struct strip_log *log, uint8_t *at, const int64_t *strip, uint64_t mask) {
    int64_t *last = log->last;
    unsigned axes = log->dims, flag = mask == 1 ? 0 : HAS_MASK;
    while (axes > 1 && strip[axes - 1] == last[axes - 1]) axes--;
    uint64_t step = (uint64_t)strip[0] - (uint64_t)last[0];
    bool is_step = axes == 1 && step < MANY_AXES;
    *at++ = (uint8_t)(flag | (is_step ? step : MANY_AXES + axes - 1));
    for (unsigned axis = 0; !is_step && axis < axes; axis++) {
        at = varint_put(at, zigzag_encode((uint64_t)strip[axis] - (uint64_t)last[axis]));
        last[axis] = strip[axis];
    }
    last[0] = strip[0] + (63 - __builtin_clzll(mask));
    unsigned cells = flag ? (unsigned)__builtin_popcountll(mask) : 1;
    log->population += cells;
    return flag ? put_mask(at, mask, cells - 1) : at;
}

static ndlife_status reserve(struct strip_log *log, size_t bytes) {
    if (log->used + bytes <= log->capacity) return NDLIFE_OK;
    size_t capacity = log->used + log->used / 4 + bytes;
    uint8_t *grown = memory_resize(log->context, log->bytes, capacity, 1);
    if (!grown) return NDLIFE_OUT_OF_MEMORY;
    log->bytes = grown;
    log->capacity = capacity;
    return NDLIFE_OK;
}

ndlife_status strip_log_add(void *user, const struct strips *strips) {
    struct strip_log *log = user;
    if (strips->decay != log->decay) {
        const uint8_t change[] = {HAS_MASK, NEW_DECAY, (uint8_t)strips->decay};
        TRY(reserve(log, sizeof change));
        memcpy(log->bytes + log->used, change, sizeof change);
        log->used += sizeof change;
        log->decay = strips->decay;
    }
    FOR_EACH_STRIP (strip, strips) {
        TRY(reserve(log, 1 + log->dims * LONGEST_VARINT + LONGEST_MASK));
        log->used =
            (size_t)(put_strip(log, log->bytes + log->used, strip, strip_mask(strip, strips->dims)) - log->bytes);
    }
    return NDLIFE_OK;
}

ndlife_status strip_log_add_cells(struct strip_log *log, const int64_t *cells, size_t count) {
    return cells_to_strips(log->dims, cells, count, strip_log_add, log);
}

ndlife_status strip_log_replay(const struct strip_log *log, strips_fn *take, void *user) {
    struct strip_writer writer;
    strip_writer_init(&writer, log->dims, take, user);
    uint64_t cell[NDLIFE_MAX_DIMS] = {0};
    if (!log->used) return NDLIFE_OK;
    for (const uint8_t *at = log->bytes, *end = at + log->used; at < end;) {
        if (!writer.count) TRY(context_check_cancel(log->context));
        if (at[0] == HAS_MASK && at[1] == NEW_DECAY) {
            TRY(strip_writer_set_decay(&writer, at[2]));
            at += 3;
            continue;
        }
        unsigned flag = *at & HAS_MASK, code = *at++ & (HAS_MASK - 1);
        if (code < MANY_AXES) cell[0] += code;
        for (unsigned axis = 0; MANY_AXES + axis <= code; axis++) {
            uint64_t difference;
            varint_take(&at, end, &difference);
            cell[axis] += zigzag_decode(difference);
        }
        uint64_t mask = flag ? take_mask(&at) : 1;
        TRY(strip_writer_put(&writer, (const int64_t *)cell, mask));
        cell[0] += 63 - (unsigned)__builtin_clzll(mask);
    }
    return strip_writer_flush(&writer);
}

static ndlife_status replay(void *log, strips_fn *take, void *user) {
    return strip_log_replay(log, take, user);
}

struct strip_source strip_log_as_source(struct strip_log *log) {
    return (struct strip_source){replay, log, log->population};
}

struct cell_receiver {
    cells_fn *take;
    void *user;
};

static ndlife_status pass_cells(void *user, const struct strips *strips) {
    const struct cell_receiver *receiver = user;
    return strips_to_cells(strips, receiver->take, receiver->user);
}

ndlife_status strip_log_replay_cells(const struct strip_log *log, cells_fn *take, void *user) {
    return strip_log_replay(log, pass_cells, &(struct cell_receiver){take, user});
}

void strip_log_empty(struct strip_log *log) {
    memory_free(log->context, log->bytes);
    *log = (struct strip_log){.context = log->context, .dims = log->dims};
}
