/* The caller's own bytes, written as safely as an output. */
#include "io/destination.h"

#include <stdlib.h>

static ndlife_status fill(struct destination *destination, const void *bytes, size_t size) {
    TRY(destination_begin(destination, size));
    stream_send(&destination->stream, bytes, size);
    TRY(destination_end(destination));
    return destination_commit(destination);
}

ndlife_status ndlife_write_file(ndlife_context *context, const char *path, const void *bytes, size_t size) {
    struct destination *destination = calloc(1, sizeof *destination);
    if (!destination) return FAIL(context, NDLIFE_OUT_OF_MEMORY, "out of memory while opening %s", path);
    ndlife_status status = destination_open(destination, context, path);
    if (!status && bytes) status = fill(destination, bytes, size);
    destination_close(destination);
    free(destination);
    return status;
}
