#include "formats/binary/snapshot.h"

static ndlife_status write_as_own_start(struct stream *stream, const struct pattern *pattern) {
    return snapshot_write(stream, pattern, (struct snapshot_start){pattern->generation, pattern->digest});
}

const struct format snapshot_format = {.name = "ndl",
                                       .title = "an ndlife snapshot",
                                       .extensions = "ndl",
                                       .magic = SNAPSHOT_MAGIC,
                                       .holds_trees = true,
                                       .read = snapshot_read,
                                       .write = write_as_own_start};
