/* NumPy arrays: numbers of shape (cells, axes) as coordinates, perhaps with a last column of states, and booleans or
 * states as a grid indexed [..., z, y, x]. */
#include "base/memory.h"
#include "formats/binary/dense.h"
#include "formats/binary/npy_header.h"
#include "formats/format.h"

#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* ---- Reading values ---- */

enum meaning { BY_CONTENT, COORDINATES, WITH_STATES, GRID };

enum { BATCH_VALUES = 1 << 14 };

struct array {
    struct source *source;
    struct sink *sink;
    struct npy_header header;
    uint64_t done; /* values before the present batch */
    unsigned columns;
    int64_t cell[NDLIFE_MAX_DIMS + 1]; /* being assembled, or the position of the next value of a grid */
    bool has_other_than_bits;
    int64_t *early_columns; /* in Fortran order, a cell is complete only once the last column arrives */
    size_t early_capacity;
    uint64_t stored[BATCH_VALUES], converted[BATCH_VALUES];
};

typedef ndlife_status values_fn(struct array *array, const int64_t *values, size_t count);

static inline void widen_from(size_t size, bool is_big_endian, const uint8_t *bytes, uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, bytes + i * size, size);
        words[i] = is_big_endian ? be64toh(word) >> (64 - 8 * size) : le64toh(word);
    }
}

/* A constant size makes each copy a single load. */
static void widen(const struct npy_header *header, const uint8_t *bytes, uint64_t *words, size_t count) {
    switch (header->item_bytes) {
    case 1: widen_from(1, false, bytes, words, count); break;
    case 2: widen_from(2, header->is_big_endian, bytes, words, count); break;
    case 4: widen_from(4, header->is_big_endian, bytes, words, count); break;
    default: widen_from(8, header->is_big_endian, bytes, words, count);
    }
}

static ndlife_status convert_float(const struct array *array, uint64_t *word) {
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)*word};
    union {
        uint64_t bits;
        double value;
    } full = {*word};
    double value = array->header.item_bytes == 4 ? single.value : full.value;
    if (!(value >= -0x1p63 && value < 0x1p63) || (double)(int64_t)value != value)
        return REFUSE(array->source, "the array holds %.17g, which is not a signed 64-bit integer", value);
    *word = (uint64_t)(int64_t)value;
    return NDLIFE_OK;
}

/* From the file's bits to those of an int64. */
static ndlife_status convert(const struct array *array, uint64_t *words, size_t count) {
    char kind = array->header.kind;
    uint64_t sign = UINT64_C(1) << (8 * array->header.item_bytes - 1);
    for (size_t i = 0; kind == 'i' && i < count; i++) words[i] = (words[i] ^ sign) - sign;
    for (size_t i = 0; kind == 'f' && i < count; i++) TRY(convert_float(array, &words[i]));
    for (size_t i = 0; kind == 'u' && i < count; i++)
        if (words[i] > INT64_MAX)
            return REFUSE(array->source, "the array's value %" PRIu64 " %s", words[i], number_fault(TOO_LARGE));
    return NDLIFE_OK;
}

static bool is_native_int64(const struct npy_header *header) {
    return header->kind == 'i' && header->item_bytes == 8 && header->is_big_endian == (BYTE_ORDER == BIG_ENDIAN);
}

/* The size of each batch but the last is a multiple of `group`. */
static ndlife_status read_values(struct array *array, size_t group, values_fn *take) {
    const struct npy_header *header = &array->header;
    bool is_native = is_native_int64(header);
    uint8_t *bytes = (uint8_t *)array->stored;
    size_t got;
    for (size_t count; array->done < header->items; array->done += count) {
        count = (size_t)MIN(header->items - array->done, BATCH_VALUES / group * group);
        TRY(source_read(array->source, bytes, count * header->item_bytes, &got));
        if (got < count * header->item_bytes)
            return REFUSE(array->source,
                          "the file ends after %" PRIu64 " of the %" PRIu64 " values that its header states",
                          array->done + got / header->item_bytes, header->items);
        if (!is_native) {
            widen(header, bytes, array->converted, count);
            TRY(convert(array, array->converted, count));
        }
        TRY(take(array, (const int64_t *)(is_native ? array->stored : array->converted), count));
    }
    TRY(source_read(array->source, bytes, 1, &got));
    return got ? REFUSE(array->source, "more data follows the array; save one array to a file") : NDLIFE_OK;
}

/* ---- Reading cells ---- */

static uint64_t left_in_grid(const struct array *array, unsigned axis) {
    const struct npy_header *header = &array->header;
    return header->shape[header->axes - 1 - axis] - (uint64_t)(array->cell[axis] - header->origin[axis]);
}

/* Moves on by `count` values, which must not pass the end of the array's fastest axis. */
static void advance_in_grid(struct array *array, size_t count) {
    const struct npy_header *header = &array->header;
    for (unsigned turn = 0; turn < header->axes; turn++, count = 1) {
        unsigned axis = header->is_fortran_order ? header->axes - 1 - turn : turn;
        bool wraps = count == left_in_grid(array, axis);
        array->cell[axis] = wraps ? header->origin[axis] : array->cell[axis] + (int64_t)count;
        if (!wraps) return;
    }
}

static ndlife_status put_in_state(struct array *array, const int64_t *cell, int64_t number) {
    unsigned state;
    TRY(sink_state_of(array->sink, array->source, number, &state));
    return sink_put_state(array->sink, cell, 1, state);
}

static ndlife_status take_grid_of_states(struct array *array, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i]) TRY(put_in_state(array, array->cell, values[i]));
        advance_in_grid(array, 1);
    }
    return NDLIFE_OK;
}

static ndlife_status take_grid(struct array *array, const int64_t *values, size_t count) {
    const struct npy_header *header = &array->header;
    for (size_t i = 0; header->kind != 'b' && i < count; i++)
        if ((uint64_t)values[i] > 1)
            return REFUSE(array->source,
                          "the array holds %" PRId64
                          ", but a grid has only 0 and 1 under a rule with two states, and coordinates have the shape "
                          "(cells, axes)",
                          values[i]);
    for (size_t part; count; count -= part, values += part) {
        /* In Fortran order, successive values are not neighbours along x. */
        uint64_t left_in_row = left_in_grid(array, 0), mask = 0;
        part = header->is_fortran_order ? 1 : (size_t)MIN(MIN(count, 64), left_in_row);
        for (size_t i = 0; i < part; i++) mask |= (uint64_t)(values[i] != 0) << i;
        TRY(sink_put_mask(array->sink, array->cell, mask));
        advance_in_grid(array, part);
    }
    return NDLIFE_OK;
}

static ndlife_status pass_strips(void *sink, const struct strips *strips) {
    return sink_put_strips(sink, strips);
}

static ndlife_status take_rows(struct array *array, const int64_t *values, size_t count) {
    unsigned dims = array->sink->dims;
    if (array->columns == dims) return cells_to_strips(dims, values, count / dims, pass_strips, array->sink);
    for (size_t i = 0; i < count; i += array->columns) TRY(put_in_state(array, values + i, values[i + dims]));
    return NDLIFE_OK;
}

/* Stores the columns before the last. Sizes in the header are never trusted for allocation. */
static ndlife_status keep_early(struct array *array, const int64_t *values, size_t count) {
    size_t needed = (size_t)array->done + count;
    if (needed > array->early_capacity) {
        size_t capacity = needed + needed / 4;
        int64_t *grown = memory_resize(array->source->context, array->early_columns, capacity, sizeof *grown);
        if (!grown) return NDLIFE_OUT_OF_MEMORY;
        array->early_columns = grown;
        array->early_capacity = capacity;
    }
    memcpy(array->early_columns + array->done, values, count * sizeof *values);
    return NDLIFE_OK;
}

static ndlife_status take_columns(struct array *array, const int64_t *values, size_t count) {
    unsigned last = array->columns - 1;
    uint64_t rows = array->header.shape[0], early = rows * last;
    size_t kept = array->done < early ? (size_t)MIN(count, early - array->done) : 0;
    if (kept) TRY(keep_early(array, values, kept));
    for (size_t i = kept; i < count; i++) {
        uint64_t row = array->done + i - early;
        for (unsigned axis = 0; axis < last; axis++) array->cell[axis] = array->early_columns[axis * rows + row];
        array->cell[last] = values[i];
        TRY(put_in_state(array, array->cell, last == array->sink->dims ? values[i] : 1));
    }
    return NDLIFE_OK;
}

static ndlife_status take_coordinates(struct array *array, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count && !array->has_other_than_bits; i++)
        array->has_other_than_bits = (uint64_t)values[i] > 1;
    return array->header.is_fortran_order ? take_columns(array, values, count) : take_rows(array, values, count);
}

static ndlife_status read_coordinates(struct array *array, bool is_sure, bool has_states) {
    const struct npy_header *header = &array->header;
    if (header->axes > 2)
        return REFUSE(array->source, "coordinates have the shape (cells, axes), but the array has %u axes",
                      header->axes);
    uint64_t columns = header->axes == 2 ? header->shape[1] : 1;
    if (columns <= has_states || columns - has_states > array->sink->most_dims)
        return REFUSE(array->source,
                      "the array has %" PRIu64 " columns, but a cell has 1 to %u coordinates; transpose it, or for a "
                      "grid of 0 and 1 use --input-format npy-grid",
                      columns, array->sink->most_dims);
    array->columns = (unsigned)columns;
    array->sink->dims = array->columns - has_states;
    TRY(sink_begin(array->sink));
    TRY(read_values(array, (size_t)columns, take_coordinates));
    if (is_sure || array->has_other_than_bits || !header->items) return NDLIFE_OK;
    return REFUSE(array->source, "an array of only 0 and 1 could be a grid or coordinates; say which with "
                                 "--input-format npy-grid or npy-coords, or save a grid as booleans");
}

static ndlife_status read_as(struct array *array, enum meaning meaning) {
    const struct npy_header *header = &array->header;
    TRY(npy_header_read(&array->header, array->source));
    bool is_grid =
        meaning == GRID || (meaning == BY_CONTENT && (header->says_grid || header->kind == 'b' || header->axes > 2));
    bool has_states = meaning == WITH_STATES || header->says_states;
    if (!is_grid) return read_coordinates(array, meaning != BY_CONTENT || header->says_coordinates, has_states);
    struct sink *sink = array->sink;
    sink->dims = header->axes;
    sink->is_unplaced = !header->says_grid;
    memcpy(array->cell, header->origin, sizeof header->origin);
    for (unsigned axis = 0; axis < header->axes; axis++) sink->size[axis] = header->shape[header->axes - 1 - axis];
    TRY(sink_begin(sink));
    return read_values(array, 1,
                       header->kind != 'b' && sink->world->rule.dying_states ? take_grid_of_states : take_grid);
}

static ndlife_status read_array(struct source *source, struct sink *sink, enum meaning meaning) {
    struct array *array = calloc(1, sizeof *array);
    if (!array) return FAIL(source->context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    array->source = source;
    array->sink = sink;
    ndlife_status status = read_as(array, meaning);
    memory_free(source->context, array->early_columns);
    free(array);
    return status;
}

static ndlife_status read_by_content(struct source *source, struct sink *sink) {
    return read_array(source, sink, BY_CONTENT);
}

static ndlife_status read_as_coordinates(struct source *source, struct sink *sink) {
    return read_array(source, sink, COORDINATES);
}

static ndlife_status read_with_states(struct source *source, struct sink *sink) {
    return read_array(source, sink, WITH_STATES);
}

static ndlife_status read_as_grid(struct source *source, struct sink *sink) {
    return read_array(source, sink, GRID);
}

/* ---- Writing ---- */

struct array_writer {
    struct stream *stream;
    unsigned dims;
};

static ndlife_status write_cells(void *user, const int64_t *cells, size_t count) {
    const struct array_writer *array = user;
    size_t numbers = count * array->dims;
    char *out = stream_reserve(array->stream, numbers * sizeof *cells);
    for (size_t i = 0; i < numbers; i++)
        memcpy(out + i * sizeof *cells, &(uint64_t){htole64((uint64_t)cells[i])}, sizeof *cells);
    stream_advance(array->stream, out + numbers * sizeof *cells);
    return array->stream->status;
}

static ndlife_status write_states(void *user, const int64_t *cells, const uint8_t *states, size_t count) {
    const struct array_writer *array = user;
    for (size_t i = 0; i < count; i++) {
        TRY(write_cells(user, cells + i * array->dims, 1));
        stream_bytes(array->stream, &(uint64_t){htole64(states[i])}, sizeof(uint64_t));
    }
    return array->stream->status;
}

static ndlife_status write_npy(struct stream *stream, const struct pattern *pattern) {
    _Static_assert(BATCH_NUMBERS * sizeof(int64_t) <= STREAM_BYTES, "a batch is written in one piece");
    const struct summary *summary = &pattern->summary;
    bool has_only_bits = summary->population > 0;
    for (unsigned axis = 0; axis < pattern->dims; axis++)
        has_only_bits &= summary->bounds.min[axis] >= 0 && summary->bounds.max[axis] <= 1;
    bool has_states = pattern_has_states(pattern);
    npy_header_write(&(struct npy_header){.kind = 'i',
                                          .item_bytes = sizeof(int64_t),
                                          .says_coordinates = has_states || has_only_bits,
                                          .says_states = has_states,
                                          .axes = 2,
                                          .shape = {summary->population, pattern->dims + has_states}},
                     stream);
    struct array_writer array = {stream, pattern->dims};
    return has_states ? cursor_drain_states(pattern->cursor, write_states, &array)
                      : cursor_drain(pattern->cursor, write_cells, &array);
}

static ndlife_status write_grid(struct stream *stream, const struct pattern *pattern) {
    struct npy_header header = {
        .kind = pattern_has_states(pattern) ? 'u' : 'b', .item_bytes = 1, .says_grid = true, .axes = pattern->dims};
    for (unsigned axis = 0; axis < pattern->dims; axis++) {
        header.shape[pattern->dims - 1 - axis] = dense_side(pattern, axis);
        header.origin[axis] = dense_origin(pattern, axis);
    }
    npy_header_write(&header, stream);
    return dense_write(stream, pattern);
}

const struct format npy_format = {.name = "npy",
                                  .title = "NumPy .npy",
                                  .extensions = "npy",
                                  .magic = NPY_MAGIC,
                                  .read = read_by_content,
                                  .write = write_npy,
                                  .least_bytes_per_axis = sizeof(int64_t),
                                  .holds_only_cells = true};

const struct format npy_coordinates_format = {
    .name = "npy-coords", .title = "npy-coords", .extensions = "", .read = read_as_coordinates};
const struct format npy_states_format = {
    .name = "npy-states", .title = "npy-states", .extensions = "", .read = read_with_states};
const struct format npy_grid_format = {.name = "npy-grid",
                                       .title = "dense .npy",
                                       .extensions = "npy",
                                       .read = read_as_grid,
                                       .write = write_grid,
                                       .is_dense = true,
                                       .holds_only_cells = true,
                                       .can_be_numbered = true};
