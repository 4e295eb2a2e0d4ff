/* What the readers of the two versions share: a source with a running checksum, and their refusals. */
#ifndef NDLIFE_FORMATS_BINARY_SNAPSHOT_INPUT_H
#define NDLIFE_FORMATS_BINARY_SNAPSHOT_INPUT_H

#include "formats/binary/snapshot.h"

#define WRONG_CHECKSUM "a checksum differs"
#define WRONG_CELL_COUNT "its cells do not number what its header says"
#define WRONG_PATCH_COUNT "its patches do not number what its header says"

struct snapshot_input {
    struct source *source;
    uint32_t check; /* the CRC of what has been taken, less the stored checks */
};

/* Says that the file is damaged, and what shows it. */
static inline ndlife_status input_refuse(const struct snapshot_input *input, const char *sign) {
    return REFUSE_AT(input->source, 0, "the snapshot is damaged: %s", sign);
}

/* Each of these refuses a file that ends too soon. Only the first leaves the checksum alone. */
ndlife_status input_take_unchecked(struct snapshot_input *input, void *bytes, size_t size);
ndlife_status input_take_bytes(struct snapshot_input *input, void *bytes, size_t size);
/* Little-endian, in `size` bytes. */
ndlife_status input_take_number(struct snapshot_input *input, uint64_t *number, size_t size);
/* Takes a stored check, and refuses it if it differs from the running one. */
ndlife_status input_take_check(struct snapshot_input *input);

/* Has the sink load the folded form from the numbers that `take` gives. */
ndlife_status input_load_folded(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink,
                                number_take_fn *take, void *user);

/* Of either version. Refuses by name what the format allows but this program cannot hold. */
ndlife_status snapshot_take_header(struct snapshot_input *input, struct snapshot_header *header);
/* These read from the end of the header to the end mark. */
ndlife_status snapshot_read_v1(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink);
ndlife_status snapshot_read_v2(struct snapshot_input *input, const struct snapshot_header *header, struct sink *sink);

#endif
