/* The steps of reading that are the same for both versions. */
#include "formats/binary/snapshot_input.h"

#include <stdlib.h>
#include <string.h>

ndlife_status snapshot_read_header(struct source *source, struct snapshot_header *header) {
    return snapshot_take_header(&(struct snapshot_input){.source = source}, header);
}

static ndlife_status take_all(struct snapshot_input *input, struct snapshot_header *header, struct sink *sink) {
    TRY(snapshot_take_header(input, header));
    sink->dims = header->dims;
    sink->generation = header->generation;
    sink->rule_line = 1;
    memcpy(sink->rule, header->rule, strlen(header->rule) + 1);
    TRY(sink_begin(sink));
    TRY(header->version == 1 ? snapshot_read_v1(input, header, sink) : snapshot_read_v2(input, header, sink));
    char byte;
    size_t got = 0;
    TRY(source_read(input->source, &byte, 1, &got));
    return got ? input_refuse(input, "bytes follow its end") : NDLIFE_OK;
}

ndlife_status snapshot_read(struct source *source, struct sink *sink) {
    struct snapshot_header *header = malloc(sizeof *header);
    if (!header) return FAIL(source->context, NDLIFE_OUT_OF_MEMORY, "out of memory");
    ndlife_status status = take_all(&(struct snapshot_input){.source = source}, header, sink);
    free(header);
    return status;
}
