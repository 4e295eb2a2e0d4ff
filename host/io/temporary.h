/* The hidden files beside an output: temporaries, and the lock files of checkpoints.
 *
 * A process holds flock on each such file for as long as it needs it. The kernel drops the lock when the process dies,
 * so a file that can be locked is a leftover. */
#ifndef NDLIFE_IO_TEMPORARY_H
#define NDLIFE_IO_TEMPORARY_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Starts zeroed. */
struct temporary {
    char path[PATH_MAX]; /* empty unless the file exists */
    int lock;            /* while it exists: a descriptor, or -1 if its leader's lock covers it */
    unsigned names_tried;
};

/* Creates a file beside `target`, and gives a descriptor to write it, or -1 with errno set. `leader` is null, or the
 * path of a locked temporary that will outlast this one. If they share a folder, this one is its follower: it relies on
 * the leader's lock, so that thousands of frames need no descriptor each. */
int temporary_create(struct temporary *temporary, const char *target, mode_t mode, const char *leader);
/* Call once the file has been renamed. */
void temporary_forget(struct temporary *temporary);
/* Safe in a signal handler, and does nothing if there is no file. */
void temporary_remove(struct temporary *temporary);

/* Takes the lock that stands for `target`, until temporary_remove. False with errno set if it cannot: EWOULDBLOCK when
 * another holds it. The lock is on a file of its own, since each save replaces the target. */
bool temporary_lock(struct temporary *lock, const char *target);
bool temporary_is_locked(const char *target);

/* Removes what dead processes have left in the folder of `target`. */
void temporary_remove_leftovers(const char *target);

#endif
