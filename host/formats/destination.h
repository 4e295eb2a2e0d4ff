/* Where an output's bytes go. A file is written under a temporary name beside it and then renamed, so that it is never
 * seen half written; anything else is written in place. */
#ifndef NDLIFE_FORMATS_DESTINATION_H
#define NDLIFE_FORMATS_DESTINATION_H

#include "formats/stream.h"

#include <limits.h>

/* Starts zeroed. */
struct destination {
    char name[PATH_MAX];
    char target[PATH_MAX];    /* with links followed; empty when writing in place */
    char temporary[PATH_MAX]; /* empty unless that file exists */
    unsigned names_tried;
    struct stream stream;
};

/* Checks that the path can be written. It leaves no file behind, so a run that is killed leaves none either. */
ndlife_status destination_open(struct destination *destination, ndlife_context *context, const char *path);
/* The stream is to be used between these two. */
ndlife_status destination_begin(struct destination *destination, uint64_t least_bytes);
ndlife_status destination_end(struct destination *destination);
ndlife_status destination_commit(struct destination *destination);
/* Removes what was not committed. Call it after destination_open, whatever that returned. */
void destination_close(struct destination *destination);

#endif
