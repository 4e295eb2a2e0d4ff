/* Where an output's bytes go. A file is written under a temporary name beside it and then renamed, so that it is never
 * seen half written; anything else is written in place. */
#ifndef NDLIFE_IO_DESTINATION_H
#define NDLIFE_IO_DESTINATION_H

#include "io/stream.h"
#include "io/temporary.h"

#include <limits.h>

/* Starts zeroed. */
struct destination {
    char name[PATH_MAX];
    char target[PATH_MAX]; /* with links followed; empty when writing in place */
    struct temporary temporary;
    const char *leader; /* as for temporary_create */
    bool has_removed_leftovers;
    struct stream stream;
};

/* Checks that the path can be written, and is not the checkpoint of a running process. It leaves no file behind. The
 * first call removes the temporary files of killed runs from the folder. */
ndlife_status destination_open(struct destination *destination, ndlife_context *context, const char *path);
/* The same for bytes that go to the caller. */
void destination_open_to(struct destination *destination, ndlife_context *context, const char *name,
                         ndlife_write_fn *write, void *user);
ndlife_status destination_refuse_locked(struct destination *destination);
/* Write to the stream between these two. `least_bytes` is checked against the free disk space. */
ndlife_status destination_begin(struct destination *destination, uint64_t least_bytes);
ndlife_status destination_end(struct destination *destination);
ndlife_status destination_commit(struct destination *destination);
/* Removes what was not committed. Call it after destination_open, whatever that returned. */
void destination_close(struct destination *destination);

#endif
