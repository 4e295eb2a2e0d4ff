/* Numbered files, as in frame-%04d.png. They wait under temporary names until all are committed. */
#ifndef NDLIFE_FILES_FRAMES_H
#define NDLIFE_FILES_FRAMES_H

#include "io/destination.h"

/* Starts zeroed. */
struct frames {
    ndlife_context *context;
    char before[PATH_MAX], after[PATH_MAX]; /* the path, on each side of the number */
    int digits;
    bool is_numbered;
    uint64_t count;
    /* Newest first, so that a file that holds a lock outlasts those that it covers. Atomic for a signal handler. */
    struct waiting_file *_Atomic waiting;
};

/* Reads a path's file name, in which %d or %04d is the number and %% a percent sign. Any other % before a letter is
 * refused. A path without a number is left as it is. */
ndlife_status frames_parse(struct frames *frames, ndlife_context *context, const char *path);
ndlife_status frames_open_next(const struct frames *frames, struct destination *destination);
/* Takes over the file that the destination has ended. */
ndlife_status frames_keep(struct frames *frames, struct destination *destination);
ndlife_status frames_commit(struct frames *frames, struct destination *destination);
/* Removes what was not committed. */
void frames_close(struct frames *frames);
/* The part of that which is safe in a signal handler. */
void frames_unlink(const struct frames *frames);

#endif
