#include "io/checkpoint_path.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static ndlife_status take_lock(struct destination *destination, struct temporary *lock) {
    if (temporary_lock(lock, destination->target)) return NDLIFE_OK;
    if (errno == EWOULDBLOCK) return destination_refuse_locked(destination);
    context_warn(destination->stream.context, "%s: cannot lock it (%s), so start no other run on this path",
                 destination->name, strerror(errno));
    return NDLIFE_OK;
}

ndlife_status checkpoint_path_open(struct destination *destination, struct temporary *lock, ndlife_context *context,
                                   const char *path, bool may_exist, bool *exists) {
    struct stat file;
    destination->stream.fd = -1;
    if (!strcmp(path, "-") || (!stat(path, &file) && !S_ISREG(file.st_mode)))
        return FAIL(context, NDLIFE_BAD_INPUT, "%s: a checkpoint must be a regular file", path);
    TRY(destination_open(destination, context, path));
    if (!destination->target[0])
        return FAIL(context, NDLIFE_BAD_INPUT, "%s: a checkpoint cannot go to an open descriptor", path);
    TRY(take_lock(destination, lock));
    *exists = !stat(path, &file);
    if (!*exists || may_exist) return NDLIFE_OK;
    return FAIL(context, NDLIFE_BAD_INPUT,
                "%s already exists; carry on from it with --resume, or remove it to start afresh", path);
}
