/* The .ndl snapshot, as docs/formats.md lays it out. Version 2 is written, and versions 1 and 2 are read. */
#ifndef NDLIFE_FORMATS_BINARY_SNAPSHOT_H
#define NDLIFE_FORMATS_BINARY_SNAPSHOT_H

#include "formats/format.h"

#define SNAPSHOT_MAGIC "\x89NDL\r\n\x1a\n"

enum { SNAPSHOT_MAGIC_BYTES = 8, SNAPSHOT_VERSION = 2 };

/* The values of a field of the header. Those of its grid are enum topology's. */
enum snapshot_form { SNAPSHOT_LISTED, SNAPSHOT_FOLDED, SNAPSHOT_TREE };
_Static_assert(TORUS == 1 && WALLS == 2 && KLEIN_BOTTLE == 3 && CROSS_SURFACE == 4 && SPHERE == 5, "files hold these");

/* With the rule and the dimension, this identifies the world that a run began with. */
struct snapshot_start {
    uint64_t generation, digest;
};

struct snapshot_header {
    unsigned version, dims, folded_axes, states;
    bool is_tree;
    uint64_t generation;
    uint64_t records; /* cells, patches if axes are folded, or the nodes of a tree */
    struct snapshot_start start;
    char rule[LONGEST_RULE];
};

/* Reads no further than the header. */
ndlife_status snapshot_read_header(struct source *source, struct snapshot_header *header);
ndlife_status snapshot_read(struct source *source, struct sink *sink);

/* Refuses a rule that is too long for the header. */
ndlife_status snapshot_check_rule(struct stream *stream, const char *rule);
/* Of the pattern's summary it needs only the population. A list takes nothing from the memory budget. */
ndlife_status snapshot_write(struct stream *stream, const struct pattern *pattern, struct snapshot_start start);
/* For a world whose form has folded axes. A null start is the world itself. */
ndlife_status snapshot_write_folded(struct stream *stream, ndlife_world *world, const struct compact_form *form,
                                    const struct snapshot_start *start);

#endif
