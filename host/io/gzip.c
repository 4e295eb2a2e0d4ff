#include "io/gzip.h"

#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { WINDOW_WITH_GZIP_FRAME = MAX_WBITS + 16, DEFAULT_MEMORY_LEVEL = 8 };

struct inflater {
    ndlife_context *context;
    const char *name;
    ndlife_read_fn *read;
    void *user;
    z_stream zlib;
    bool between_members;
    uint8_t packed[GZIP_BUFFER_BYTES];
};

struct deflater {
    ndlife_write_fn *write;
    void *user;
    z_stream zlib;
    uint8_t packed[GZIP_BUFFER_BYTES];
};

static ndlife_status out_of_memory(ndlife_context *context) {
    return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory for gzip");
}

ndlife_status inflater_new(ndlife_context *context, const char *name, ndlife_read_fn *read, void *user,
                           const void *head, size_t head_bytes, struct inflater **made) {
    struct inflater *inflater = *made = calloc(1, sizeof *inflater);
    if (!inflater || inflateInit2(&inflater->zlib, WINDOW_WITH_GZIP_FRAME) != Z_OK) return out_of_memory(context);
    inflater->context = context;
    inflater->name = name;
    inflater->read = read;
    inflater->user = user;
    inflater->zlib.next_in = memcpy(inflater->packed, head, head_bytes);
    inflater->zlib.avail_in = (uInt)head_bytes;
    return NDLIFE_OK;
}

static ndlife_status inflate_some(struct inflater *inflater) {
    z_stream *zlib = &inflater->zlib;
    /* Tapes and some archivers pad a file with zeros. */
    for (; inflater->between_members && zlib->avail_in && !*zlib->next_in; zlib->avail_in--) zlib->next_in++;
    if (!zlib->avail_in) return NDLIFE_OK;
    int result = inflate(zlib, Z_NO_FLUSH);
    inflater->between_members = result == Z_STREAM_END;
    if (result == Z_STREAM_END) result = inflateReset(zlib);
    if (result == Z_MEM_ERROR) return out_of_memory(inflater->context);
    if (result == Z_OK) return NDLIFE_OK;
    return FAIL(inflater->context, NDLIFE_BAD_INPUT, "%s: the gzip data is damaged (%s)", inflater->name,
                zlib->msg ? zlib->msg : "no progress");
}

ndlife_status inflater_read(struct inflater *inflater, void *out, size_t capacity, size_t *got) {
    z_stream *zlib = &inflater->zlib;
    zlib->next_out = out;
    zlib->avail_out = (uInt)MIN(capacity, (size_t)GZIP_BUFFER_BYTES);
    TRY(context_check_cancel(inflater->context));
    while (zlib->next_out == out) {
        if (!zlib->avail_in) {
            size_t stored;
            TRY(inflater->read(inflater->user, inflater->packed, sizeof inflater->packed, &stored));
            if (!stored && inflater->between_members) break;
            if (!stored)
                return FAIL(inflater->context, NDLIFE_BAD_INPUT,
                            "%s: the gzip data ends early, so the file was cut short", inflater->name);
            zlib->next_in = inflater->packed;
            zlib->avail_in = (uInt)stored;
        }
        TRY(inflate_some(inflater));
    }
    *got = (size_t)(zlib->next_out - (uint8_t *)out);
    return NDLIFE_OK;
}

void inflater_free(struct inflater *inflater) {
    if (inflater) inflateEnd(&inflater->zlib);
    free(inflater);
}

ndlife_status deflater_new(ndlife_context *context, ndlife_write_fn *write, void *user, struct deflater **made) {
    struct deflater *deflater = *made = calloc(1, sizeof *deflater);
    if (!deflater || deflateInit2(&deflater->zlib, Z_BEST_SPEED, Z_DEFLATED, WINDOW_WITH_GZIP_FRAME,
                                  DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return out_of_memory(context);
    deflater->write = write;
    deflater->user = user;
    return NDLIFE_OK;
}

ndlife_status deflater_write(struct deflater *deflater, const void *bytes, size_t size, bool is_last) {
    z_stream *zlib = &deflater->zlib;
    zlib->next_in = bytes;
    zlib->avail_in = (uInt)size;
    do {
        zlib->next_out = deflater->packed;
        zlib->avail_out = sizeof deflater->packed;
        deflate(zlib, is_last ? Z_FINISH : Z_NO_FLUSH);
        TRY(deflater->write(deflater->user, deflater->packed, sizeof deflater->packed - zlib->avail_out));
    } while (!zlib->avail_out);
    return NDLIFE_OK;
}

void deflater_free(struct deflater *deflater) {
    if (deflater) deflateEnd(&deflater->zlib);
    free(deflater);
}
