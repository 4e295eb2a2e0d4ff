/* The path of a checkpoint, of a run or of a search: a regular file that one process at a time may replace. */
#ifndef NDLIFE_IO_CHECKPOINT_PATH_H
#define NDLIFE_IO_CHECKPOINT_PATH_H

#include "io/destination.h"

/* Opens the destination and takes its lock. Close the one and remove the other after a failure too. */
ndlife_status checkpoint_path_open(struct destination *destination, struct temporary *lock, ndlife_context *context,
                                   const char *path, bool may_exist, bool *exists);

#endif
