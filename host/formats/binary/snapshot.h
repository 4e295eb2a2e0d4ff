/* The .ndl snapshot, as docs/snapshots.md lays it out. */
#ifndef NDLIFE_FORMATS_BINARY_SNAPSHOT_H
#define NDLIFE_FORMATS_BINARY_SNAPSHOT_H

#include "formats/format.h"

#define SNAPSHOT_MAGIC "\x89NDL\r\n\x1a\n"

enum {
    SNAPSHOT_MAGIC_BYTES = 8,
    SNAPSHOT_VERSION = 1,
    SNAPSHOT_BLOCK_BYTES = 1 << 15,  /* at most, of coded cells */
    SNAPSHOT_PACKED_BYTES = 1 << 16, /* at most, of a block once deflated */
    SNAPSHOT_WINDOW_BITS = -15,      /* zlib's name for raw deflate */
};

/* With the rule and the dimension, this identifies the world that a run began with. */
struct snapshot_start {
    uint64_t generation, digest;
};

struct snapshot_header {
    unsigned dims, folded_axes;
    uint64_t generation, population; /* that counts patches if axes are folded */
    struct snapshot_start start;
    char rule[LONGEST_RULE];
};

/* Reads no further than the header. */
ndlife_status snapshot_read_header(struct source *source, struct snapshot_header *header);
ndlife_status snapshot_read(struct source *source, struct sink *sink);

/* Refuses a rule that the header has no room for. */
ndlife_status snapshot_check_rule(struct stream *stream, const char *rule);
/* Of the pattern's summary it needs only the population. It takes nothing from the memory budget. */
ndlife_status snapshot_write(struct stream *stream, const struct pattern *pattern, struct snapshot_start start);
/* For a world whose form has folded axes. A null start is the world itself. */
ndlife_status snapshot_write_folded(struct stream *stream, ndlife_world *world, const struct compact_form *form,
                                    const struct snapshot_start *start);

#endif
