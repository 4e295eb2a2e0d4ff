#include "formats/binary/snapshot_input.h"

#include <zlib.h>

ndlife_status input_take_unchecked(struct snapshot_input *input, void *bytes, size_t size) {
    size_t got = 0;
    TRY(source_read(input->source, bytes, size, &got));
    return got == size ? NDLIFE_OK : input_refuse(input, "it is cut short");
}

ndlife_status input_take_bytes(struct snapshot_input *input, void *bytes, size_t size) {
    TRY(input_take_unchecked(input, bytes, size));
    input->check = (uint32_t)crc32(input->check, bytes, (uInt)size);
    return NDLIFE_OK;
}

ndlife_status input_take_number(struct snapshot_input *input, uint64_t *number, size_t size) {
    uint8_t bytes[sizeof *number] = {0};
    TRY(input_take_bytes(input, bytes, size));
    for (*number = 0; size--;) *number = *number << 8 | bytes[size];
    return NDLIFE_OK;
}

ndlife_status input_take_check(struct snapshot_input *input) {
    uint32_t expected = input->check;
    uint64_t stored;
    TRY(input_take_number(input, &stored, sizeof expected));
    input->check = expected;
    return stored == expected ? NDLIFE_OK : input_refuse(input, WRONG_CHECKSUM);
}

ndlife_status input_load_folded(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink,
                                number_take_fn *take, void *user) {
    const char *flaw = NULL;
    struct compact_form form = {header->dims, header->folded_axes, header->records};
    ndlife_status status = sink->take_folded(sink->user, &form, take, user, &flaw);
    return flaw ? input_refuse(input, flaw) : status;
}
