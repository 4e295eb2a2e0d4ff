#include "io/gzip.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { WINDOW_WITH_GZIP_FRAME = MAX_WBITS + 16, DEFAULT_MEMORY_LEVEL = 8 };

struct inflater {
    z_stream zlib;
    bool between_members;
    uint8_t packed[SOURCE_CHUNK];
};

struct deflater {
    z_stream zlib;
    uint8_t packed[STREAM_BYTES];
};

static ndlife_status out_of_memory(ndlife_context *context) {
    return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory for gzip");
}

ndlife_status inflater_start(struct source *source) {
    struct inflater *inflater = source->inflater = calloc(1, sizeof *inflater);
    if (!inflater || inflateInit2(&inflater->zlib, WINDOW_WITH_GZIP_FRAME) != Z_OK)
        return out_of_memory(source->context);
    inflater->zlib.next_in = memcpy(inflater->packed, source->bytes, source->byte_count);
    inflater->zlib.avail_in = (uInt)source->byte_count;
    source->byte_count = 0;
    source->bytes_ended = false;
    return NDLIFE_OK;
}

static ndlife_status inflate_some(struct source *source) {
    struct inflater *inflater = source->inflater;
    z_stream *zlib = &inflater->zlib;
    /* Tapes and some archivers pad a file with zeros. */
    for (; inflater->between_members && zlib->avail_in && !*zlib->next_in; zlib->avail_in--) zlib->next_in++;
    if (!zlib->avail_in) return NDLIFE_OK;
    int result = inflate(zlib, Z_NO_FLUSH);
    inflater->between_members = result == Z_STREAM_END;
    if (result == Z_STREAM_END) result = inflateReset(zlib);
    if (result == Z_MEM_ERROR) return out_of_memory(source->context);
    if (result == Z_OK) return NDLIFE_OK;
    return REFUSE_AT(source, 0, "the gzip data is damaged (%s)", zlib->msg ? zlib->msg : "no progress");
}

ndlife_status inflater_read(struct source *source, void *out, size_t capacity, size_t *got) {
    struct inflater *inflater = source->inflater;
    z_stream *zlib = &inflater->zlib;
    zlib->next_out = out;
    zlib->avail_out = (uInt)MIN(capacity, (size_t)SOURCE_CHUNK);
    TRY(context_check_cancel(source->context));
    while (zlib->next_out == out) {
        if (!zlib->avail_in) {
            size_t stored;
            TRY(source_read_stored(source, inflater->packed, sizeof inflater->packed, &stored));
            if (!stored && inflater->between_members) break;
            if (!stored) return REFUSE_AT(source, 0, "the gzip data ends early, so the file was cut short");
            zlib->next_in = inflater->packed;
            zlib->avail_in = (uInt)stored;
        }
        TRY(inflate_some(source));
    }
    *got = (size_t)(zlib->next_out - (uint8_t *)out);
    return NDLIFE_OK;
}

void inflater_free(struct inflater *inflater) {
    if (inflater) inflateEnd(&inflater->zlib);
    free(inflater);
}

ndlife_status deflater_start(struct stream *stream) {
    deflater_free(stream->deflater);
    struct deflater *deflater = stream->deflater = calloc(1, sizeof *deflater);
    if (!deflater || deflateInit2(&deflater->zlib, Z_BEST_SPEED, Z_DEFLATED, WINDOW_WITH_GZIP_FRAME,
                                  DEFAULT_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return out_of_memory(stream->context);
    return NDLIFE_OK;
}

void deflater_send(struct stream *stream, bool is_last) {
    struct deflater *deflater = stream->deflater;
    z_stream *zlib = &deflater->zlib;
    zlib->next_in = (uint8_t *)stream->bytes;
    zlib->avail_in = (uInt)stream->used;
    do {
        zlib->next_out = deflater->packed;
        zlib->avail_out = sizeof deflater->packed;
        deflate(zlib, is_last ? Z_FINISH : Z_NO_FLUSH);
        stream_send(stream, deflater->packed, sizeof deflater->packed - zlib->avail_out);
    } while (!zlib->avail_out);
}

void deflater_free(struct deflater *deflater) {
    if (deflater) deflateEnd(&deflater->zlib);
    free(deflater);
}
