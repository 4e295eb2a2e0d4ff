#include "base/strips.h"

#include <string.h>

uint64_t strips_population(const struct strips *strips) {
    uint64_t population = 0;
    FOR_EACH_STRIP (strip, strips) population += (uint64_t)__builtin_popcountll(strip_mask(strip, strips->dims));
    return population;
}

void strips_extend_box(const struct strips *strips, struct box *box) {
    unsigned dims = strips->dims;
    for (unsigned axis = 0; axis < dims; axis++) {
        int64_t min = box->min[axis], max = box->max[axis];
        FOR_EACH_STRIP (strip, strips) {
            min = MIN(min, strip[axis]);
            max = MAX(max, axis ? strip[axis] : strip_last_x(strip, dims));
        }
        box->min[axis] = min;
        box->max[axis] = max;
    }
}

ALWAYS_INLINE ndlife_status expand(unsigned dims, const struct strips *strips, cells_fn *take, void *user) {
    int64_t cells[BATCH_NUMBERS];
    size_t count = 0;
    FOR_EACH_STRIP (strip, strips) {
        for (uint64_t rest = strip_mask(strip, dims); rest; rest &= rest - 1) {
            int64_t *cell = cells + count++ * dims;
            cell[0] = strip[0] + __builtin_ctzll(rest);
            for (unsigned axis = 1; axis < dims; axis++) cell[axis] = strip[axis];
            if (count < BATCH_NUMBERS / dims) continue;
            TRY(take(user, cells, count));
            count = 0;
        }
    }
    return count ? take(user, cells, count) : NDLIFE_OK;
}

ndlife_status strips_to_cells(const struct strips *strips, cells_fn *take, void *user) {
    return BY_DIMS(expand, strips->dims, strips, take, user);
}

ALWAYS_INLINE ndlife_status gather(unsigned dims, const int64_t *cells, size_t count, struct strip_writer *writer) {
    for (const int64_t *end = cells + count * dims; cells < end;) {
        const int64_t *first = cells;
        uint64_t mask = 1, origin = (uint64_t)first[0];
        for (cells += dims; cells < end; cells += dims) {
            uint64_t offset = (uint64_t)cells[0] - origin, apart = offset >> 6;
            for (unsigned axis = 1; axis < dims; axis++) apart |= (uint64_t)(cells[axis] ^ first[axis]);
            if (apart || cells[0] <= cells[-(ptrdiff_t)dims]) break;
            mask |= UINT64_C(1) << offset;
        }
        TRY(strip_writer_put(writer, first, mask));
    }
    return strip_writer_flush(writer);
}

ndlife_status cells_to_strips(unsigned dims, const int64_t *cells, size_t count, strips_fn *take, void *user) {
    struct strip_writer writer;
    strip_writer_init(&writer, dims, take, user);
    return BY_DIMS(gather, dims, cells, count, &writer);
}

ndlife_status strips_group_by_state(unsigned dims, const int64_t *numbers, size_t count, strips_fn *take, void *user) {
    enum { NONE = UINT16_MAX };
    struct strip_writer writer;
    strip_writer_init(&writer, dims, take, user);
    while (count) {
        /* A linked list of the strips in each state. */
        uint16_t first[MOST_STATES], next[BATCH_NUMBERS];
        size_t length = MIN(count, BATCH_NUMBERS);
        memset(first, 0xff, sizeof first);
        for (size_t i = length; i--;) {
            uint16_t *head = &first[(uint8_t)numbers[i * (dims + 2) + dims + 1]];
            next[i] = *head;
            *head = (uint16_t)i;
        }
        for (unsigned state = 1; state < MOST_STATES; state++) {
            for (size_t i = first[state]; i != NONE; i = next[i]) {
                const int64_t *strip = numbers + i * (dims + 2);
                TRY(strip_writer_set_decay(&writer, state - 1));
                TRY(strip_writer_put(&writer, strip, strip_mask(strip, dims)));
            }
        }
        numbers += length * (dims + 2);
        count -= length;
    }
    return strip_writer_flush(&writer);
}

ndlife_status states_to_strips(unsigned dims, const int64_t *cells, const uint8_t *states, size_t count,
                               strips_fn *take, void *user) {
    int64_t numbers[BATCH_NUMBERS];
    for (size_t part; count; count -= part) {
        part = MIN(count, BATCH_NUMBERS / (dims + 2));
        for (int64_t *strip = numbers; strip < numbers + part * (dims + 2); strip += dims + 2, cells += dims) {
            memcpy(strip, cells, dims * sizeof *cells);
            strip[dims] = 1;
            strip[dims + 1] = *states++;
        }
        TRY(strips_group_by_state(dims, numbers, part, take, user));
    }
    return NDLIFE_OK;
}

void strip_writer_init(struct strip_writer *writer, unsigned dims, strips_fn *take, void *user) {
    writer->dims = dims;
    writer->decay = 0;
    writer->take = take;
    writer->user = user;
    writer->count = 0;
}

ndlife_status strip_writer_flush(struct strip_writer *writer) {
    struct strips strips = {writer->dims, writer->count, writer->numbers, writer->decay};
    writer->count = 0;
    return strips.count ? writer->take(writer->user, &strips) : NDLIFE_OK;
}

ndlife_status strip_writer_set_decay(struct strip_writer *writer, unsigned decay) {
    if (decay == writer->decay) return NDLIFE_OK;
    ndlife_status status = strip_writer_flush(writer);
    writer->decay = decay;
    return status;
}
