#include "formats/binary/npy_header.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

enum { MAGIC_BYTES = sizeof NPY_MAGIC - 1, LONGEST_HEADER = 1 << 14, WRITTEN_HEADER_BYTES = 128 };

static bool take_token(struct span *rest, const char *token) {
    *rest = span_skip(*rest, BLANKS);
    return span_take(rest, token);
}

static struct span take_string(struct span *rest) {
    if (take_token(rest, "'")) return span_take_until(rest, '\'');
    return take_token(rest, "\"") ? span_take_until(rest, '"') : span_of("");
}

static ndlife_status refuse_at(struct source *source, struct span rest) {
    return REFUSE(source, "the .npy header is damaged at '%s'", excerpt_of(span_chop(rest, BLANKS)).text);
}

static ndlife_status take_type(struct npy_header *header, struct span *rest, struct source *source) {
    if (take_token(rest, "[")) return REFUSE(source, "the array has named fields; save a plain integer array");
    struct span stated = take_string(rest), type = span_skip(stated, "<>|=");
    if (!span_is_among(type, "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8") || !is_among(*type.at, "biuf"))
        return REFUSE(source, "the array's type is '%s'; save integer coordinates or a boolean grid",
                      excerpt_of(stated).text);
    header->kind = type.at[0];
    header->item_bytes = (unsigned)(type.at[1] - '0');
    header->is_big_endian = *stated.at == '>' || (*stated.at != '<' && BYTE_ORDER == BIG_ENDIAN);
    return NDLIFE_OK;
}

static ndlife_status take_order(struct npy_header *header, struct span *rest, struct source *source) {
    header->is_fortran_order = take_token(rest, "True");
    return header->is_fortran_order || take_token(rest, "False") ? NDLIFE_OK : refuse_at(source, *rest);
}

static ndlife_status take_shape(struct npy_header *header, struct span *rest, struct source *source) {
    if (!take_token(rest, "(")) return refuse_at(source, *rest);
    int64_t items = 1, side;
    for (header->axes = 0; !take_token(rest, ")"); take_token(rest, ",")) {
        if (header->axes == NDLIFE_MAX_DIMS) return REFUSE(source, "the array has more than %d axes", NDLIFE_MAX_DIMS);
        if (span_is_empty(*rest) || !is_digit(*rest->at)) return refuse_at(source, *rest);
        TRY(source_integer(source, span_take_digits(rest), "the array's side", &side));
        span_take(rest, "L"); /* from Python 2 */
        header->shape[header->axes++] = (uint64_t)side;
        if (__builtin_mul_overflow(items, side, &items))
            return REFUSE(source, "the header claims 2^63 values or more, which no file holds");
    }
    header->items = (uint64_t)items;
    return header->axes ? NDLIFE_OK : REFUSE(source, "the file holds a single value, not an array");
}

static ndlife_status parse_dictionary(struct npy_header *header, struct span rest, struct source *source) {
    static const struct {
        const char *key;
        ndlife_status (*take)(struct npy_header *, struct span *, struct source *);
    } fields[] = {{"descr", take_type}, {"fortran_order", take_order}, {"shape", take_shape}};
    unsigned seen = 0;
    if (!take_token(&rest, "{")) return refuse_at(source, rest);
    for (; !take_token(&rest, "}"); take_token(&rest, ",")) {
        struct span entry = rest, key = take_string(&rest);
        size_t field = 0;
        while (field < COUNT_OF(fields) && !span_is_among(key, fields[field].key)) field++;
        if (field == COUNT_OF(fields) || !take_token(&rest, ":")) return refuse_at(source, entry);
        TRY(fields[field].take(header, &rest, source));
        seen |= 1U << field;
    }
    header->says_states = take_token(&rest, NPY_STATES_COMMENT);
    header->says_coordinates = header->says_states || take_token(&rest, NPY_COORDINATES_COMMENT);
    if (seen + 1 == 1U << COUNT_OF(fields)) return NDLIFE_OK;
    return REFUSE(source, "the .npy header lacks one of descr, fortran_order and shape");
}

static ndlife_status read_part(struct source *source, void *out, size_t size) {
    size_t got;
    TRY(source_read(source, out, size, &got));
    return got == size ? NDLIFE_OK : REFUSE(source, "the file ends inside its .npy header, so it was cut short");
}

ndlife_status npy_header_read(struct npy_header *header, struct source *source) {
    if (!span_starts(source_magic(source), NPY_MAGIC)) return REFUSE(source, "this is not a NumPy .npy file");
    uint8_t opening[MAGIC_BYTES + 2];
    TRY(read_part(source, opening, sizeof opening));
    unsigned version = opening[MAGIC_BYTES];
    if (version < 1 || version > 3) return REFUSE(source, ".npy version %u is not known; 1 to 3 are", version);
    uint32_t length = 0;
    TRY(read_part(source, &length, version == 1 ? 2 : 4));
    length = le32toh(length);
    char text[LONGEST_HEADER];
    if (length > sizeof text) return REFUSE(source, "the .npy header is longer than %d bytes", LONGEST_HEADER);
    TRY(read_part(source, text, length));
    return parse_dictionary(header, (struct span){text, text + length}, source);
}

void npy_header_write(struct stream *stream, uint64_t rows, unsigned columns, const char *comment) {
    enum { LENGTH = WRITTEN_HEADER_BYTES - MAGIC_BYTES - 4 };
    char text[LENGTH];
    snprintf(text, sizeof text, "{'descr': '<i8', 'fortran_order': False, 'shape': (%" PRIu64 ", %u), } %s", rows,
             columns, comment);
    const char version_and_length[] = {1, 0, LENGTH, 0};
    stream_text(stream, NPY_MAGIC);
    char *out = stream_reserve(stream, sizeof version_and_length);
    stream_advance(stream, mempcpy(out, version_and_length, sizeof version_and_length));
    stream_print(stream, "%-*s\n", LENGTH - 1, text);
}
