/* The comment "ndlife dims=2 rule=B3/S23 generation=7", which keeps these facts in formats with no field for them. */
#ifndef NDLIFE_FORMATS_SIGNATURE_H
#define NDLIFE_FORMATS_SIGNATURE_H

#include "formats/format.h"

/* The fields that struct sink lacks. Starts zeroed. */
struct signature {
    unsigned dims;
    int64_t position[2]; /* of a drawing's top-left corner */
    bool has_position;
};

/* If the comment is a signature, drops the word "ndlife" and leaves the key=value pairs. */
bool signature_take(struct span *comment);
/* Once the cells have begun, the pairs may only repeat what is known, as when lists are joined with cat. */
ndlife_status signature_read(struct signature *signature, struct span pairs, struct source *source, struct sink *sink);
/* Writes no newline, so that the caller can add pairs. */
void signature_write(struct stream *stream, const char *comment_mark, const struct pattern *pattern);

#endif
