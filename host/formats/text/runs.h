/* The body of RLE, RLE3 and MCell: items such as "3o", each an optional count and a tag. */
#ifndef NDLIFE_FORMATS_TEXT_RUNS_H
#define NDLIFE_FORMATS_TEXT_RUNS_H

#include "formats/format.h"
#include "formats/text/axis_key.h"

enum { RUN_AXES = sizeof NDCELL_AXES - 1 };

/* Set the first members, and the sink's dims, before the first piece. */
struct run_reader {
    struct source *source;
    struct sink *sink;
    int64_t corner[RUN_AXES];
    bool is_mcell;           /* whose states past X have the prefixes a to j, not p to y */
    bool states_are_colours; /* of live cells, as in MCell under a rule with two states */

    wide at[RUN_AXES];
    int64_t count;         /* negative until a digit comes */
    char last_tag, prefix; /* the second only while the capital of its state, or after % of its axis, is awaited */
    bool ended;
};

/* Reads a line or part of one. The first call also calls sink_begin. */
ndlife_status runs_read(struct run_reader *runs, struct span piece);
/* Call if the file ends without its final !. */
ndlife_status runs_finish(const struct run_reader *runs);

/* The position and size for the header: all zeros for an empty pattern. Sizes saturate at INT64_MAX. */
struct run_bounds {
    int64_t corner[RUN_AXES], size[RUN_AXES];
};
struct run_bounds runs_bounds(const struct pattern *pattern);
ndlife_status runs_write(struct stream *stream, const struct pattern *pattern);

#endif
