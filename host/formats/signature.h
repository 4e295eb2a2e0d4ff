/* The comment "ndlife dims=2 rule=B3/S23 generation=7", which keeps these facts in formats with no field for them. */
#ifndef NDLIFE_FORMATS_SIGNATURE_H
#define NDLIFE_FORMATS_SIGNATURE_H

#include "formats/format.h"

/* What the sink has no place for. Starts zeroed. */
struct signature {
    unsigned dims;
    int64_t position[2]; /* of a drawing's top-left corner */
};

/* Drops the name and leaves the pairs, unless this is some other comment. */
bool signature_take(struct span *comment);
/* Once the cells have begun, the pairs may only repeat what is known, as when lists are joined with cat. */
ndlife_status signature_read(struct signature *signature, struct span pairs, struct source *source, struct sink *sink);
/* Leaves the line open. */
void signature_write(struct stream *stream, const char *comment_mark, const struct pattern *pattern);

#endif
