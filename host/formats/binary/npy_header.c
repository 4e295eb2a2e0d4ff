#include "formats/binary/npy_header.h"

#include <endian.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define BLANKS " \t\r\n"

enum { MAGIC_BYTES = sizeof NPY_MAGIC - 1, LONGEST_HEADER = 1 << 14, HEADER_ALIGNMENT = 128 };
enum { OPENING_BYTES = MAGIC_BYTES + 4 }; /* with the version, 1.0, and the header's length */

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

static ndlife_status take_origin(struct npy_header *header, struct span rest, struct source *source) {
    rest = span_chop(rest, BLANKS);
    for (unsigned axis = 0; axis < header->axes; axis++) {
        TRY(source_integer(source, span_take_until(&rest, ','), "the grid's origin", &header->origin[axis]));
        int64_t last;
        if (__builtin_add_overflow(header->origin[axis], MAX(header->shape[header->axes - 1 - axis], 1) - 1, &last))
            return REFUSE(source, "from its origin, the grid passes the range of int64");
    }
    return span_is_empty(rest) ? NDLIFE_OK : refuse_at(source, rest);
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
    header->says_grid = take_token(&rest, NPY_GRID_COMMENT);
    if (seen + 1 != 1U << COUNT_OF(fields))
        return REFUSE(source, "the .npy header lacks one of descr, fortran_order and shape");
    return header->says_grid ? take_origin(header, rest, source) : NDLIFE_OK;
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

void npy_header_write(const struct npy_header *header, struct stream *stream) {
    char text[LONGEST_HEADER], *out = text;
    out += sprintf(out, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (", header->item_bytes > 1 ? '<' : '|',
                   header->kind, header->item_bytes);
    for (unsigned axis = 0; axis < header->axes; axis++)
        out = put_unsigned(stpcpy(out, axis ? ", " : ""), header->shape[axis]);
    out = stpcpy(out, header->axes == 1 ? ",), } " : "), } ");
    if (header->says_coordinates) out = stpcpy(out, header->says_states ? NPY_STATES_COMMENT : NPY_COORDINATES_COMMENT);
    for (unsigned axis = 0; header->says_grid && axis < header->axes; axis++)
        out = put_signed(stpcpy(out, axis ? "," : NPY_GRID_COMMENT), header->origin[axis]);
    while ((OPENING_BYTES + out - text + 1) % HEADER_ALIGNMENT) *out++ = ' ';
    *out++ = '\n';
    size_t length = (size_t)(out - text);
    stream_text(stream, NPY_MAGIC);
    stream_bytes(stream, (uint8_t[]){1, 0, (uint8_t)length, (uint8_t)(length >> 8)}, OPENING_BYTES - MAGIC_BYTES);
    stream_bytes(stream, text, length);
}
