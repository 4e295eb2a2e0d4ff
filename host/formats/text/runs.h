/* The body of RLE and RLE3: counts and tags, from a corner. */
#ifndef NDLIFE_FORMATS_TEXT_RUNS_H
#define NDLIFE_FORMATS_TEXT_RUNS_H

#include "formats/format.h"

/* Set the first three members, and the sink's dims, before the first piece. */
struct run_reader {
    struct source *source;
    struct sink *sink;
    int64_t corner[3];

    wide at[3];
    int64_t count; /* negative until a digit comes */
    char last_tag;
    bool ended;
};

/* The first piece begins the sink. */
ndlife_status runs_read(struct run_reader *runs, struct span piece);
/* Judges a body that lacks its !. `stated_depth` is the header's size on the last axis, or 0. */
ndlife_status runs_finish(const struct run_reader *runs, int64_t stated_depth);

/* What a header states: the origin and no size for an empty pattern. Sizes saturate at INT64_MAX. */
struct run_frame {
    int64_t corner[3], size[3];
};
struct run_frame runs_frame(const struct pattern *pattern);
ndlife_status runs_write(struct stream *stream, const struct pattern *pattern);

#endif
