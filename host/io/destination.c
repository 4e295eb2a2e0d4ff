#include "io/destination.h"

#include "base/memory.h"
#include "io/descriptor.h"
#include "io/number.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static ndlife_status fail_with(struct destination *destination, int error) {
    errno = error;
    return stream_fail(&destination->stream);
}

/* Unlike realpath, this also follows a link to a file that is yet to be made. */
static ndlife_status follow_links(struct destination *destination) {
    memcpy(destination->target, destination->name, PATH_MAX);
    for (int hops = 0; hops < MOST_LINKS; hops++) {
        char link[PATH_MAX] = "";
        if (readlink(destination->target, link, sizeof link - 1) < 0) return NDLIFE_OK;
        if (!path_beside(destination->target, destination->target, link)) return fail_with(destination, ENAMETOOLONG);
    }
    return fail_with(destination, ELOOP);
}

/* The descriptor that the path stands for, or -1. Renaming over the file behind it would undo a shell's >>. */
static int descriptor_called(const char *path) {
    if (!strcmp(path, "-") || !strcmp(path, "/dev/stdout")) return STDOUT_FILENO;
    if (!strcmp(path, "/dev/stderr")) return STDERR_FILENO;
    struct span rest = span_of(path);
    int64_t fd;
    if (!span_take(&rest, "/dev/fd/") && !span_take(&rest, "/proc/self/fd/")) return -1;
    return parse_number(rest, false, &fd) == INTEGER && fd >= 0 && fd <= INT_MAX ? (int)fd : -1;
}

static ndlife_status create_temporary(struct destination *destination) {
    struct stat old;
    bool replaces = !stat(destination->target, &old);
    int fd = destination->stream.fd =
        temporary_create(&destination->temporary, destination->target, replaces ? 0600 : 0666, destination->leader);
    if (fd < 0) return stream_fail(&destination->stream);
    if (!replaces) return NDLIFE_OK;
    /* Only root can keep the owner, and some file systems have no modes; neither is a reason to fail. */
    (void)!(fchown(fd, old.st_uid, old.st_gid) && fchown(fd, (uid_t)-1, old.st_gid));
    (void)fchmod(fd, old.st_mode & 0777);
    return NDLIFE_OK;
}

ndlife_status destination_refuse_locked(struct destination *destination) {
    return FAIL(destination->stream.context, NDLIFE_BAD_INPUT,
                "%s is in use: it is locked as the checkpoint of another run; stop that run, or choose another path",
                destination->name);
}

static ndlife_status check_file(struct destination *destination) {
    if (access(destination->name, W_OK) && errno != ENOENT) return stream_fail(&destination->stream);
    TRY(follow_links(destination));
    if (!destination->has_removed_leftovers) temporary_remove_leftovers(destination->target);
    destination->has_removed_leftovers = true;
    if (temporary_is_locked(destination->target)) return destination_refuse_locked(destination);
    TRY(create_temporary(destination));
    destination_close(destination);
    return NDLIFE_OK;
}

void destination_open_to(struct destination *destination, ndlife_context *context, const char *name,
                         ndlife_write_fn *write, void *user) {
    struct stream *stream = &destination->stream;
    stream->context = context;
    stream->name = destination->name;
    stream->fd = -1;
    stream->write = write;
    stream->user = user;
    stream->cache = (struct page_cache){0};
    destination->target[0] = '\0';
    snprintf(destination->name, PATH_MAX, "%s", name);
}

ndlife_status destination_open(struct destination *destination, ndlife_context *context, const char *path) {
    struct stream *stream = &destination->stream;
    destination_open_to(destination, context, strcmp(path, "-") ? path : "standard output", NULL, NULL);
    if (!path[0]) return FAIL(context, NDLIFE_BAD_INPUT, "the output's path is empty");
    if (strlen(path) >= PATH_MAX) return FAIL(context, NDLIFE_BAD_INPUT, "the output's path is too long");

    struct stat existing;
    int inherited = descriptor_called(path);
    if (inherited >= 0)
        stream->fd = fcntl(inherited, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    else if (!stat(path, &existing) && !S_ISREG(existing.st_mode))
        TRY(descriptor_open(context, path, O_WRONLY, &stream->fd));
    else
        return check_file(destination);
    return stream->fd < 0 ? stream_fail(stream) : NDLIFE_OK;
}

ndlife_status destination_begin(struct destination *destination, uint64_t least_bytes) {
    if (!destination->target[0]) return NDLIFE_OK;
    TRY(create_temporary(destination));
    destination->stream.cache = page_cache_for_writing(least_bytes);
    struct statvfs disk;
    if (fstatvfs(destination->stream.fd, &disk) || !disk.f_blocks) return NDLIFE_OK;
    /* Only root may fill the reserved blocks. */
    uint64_t free_bytes = (uint64_t)(geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize;
    if (least_bytes <= free_bytes) return NDLIFE_OK;
    return FAIL(destination->stream.context, NDLIFE_IO_FAILURE, "%s: needs at least %s, but the disk has %s free",
                destination->name, bytes_in_words(least_bytes).text, bytes_in_words(free_bytes).text);
}

ndlife_status destination_end(struct destination *destination) {
    struct stream *stream = &destination->stream;
    TRY(stream_finish(stream));
    if (stream->write) return NDLIFE_OK;
    if (destination->temporary.path[0] && fsync(stream->fd) && errno != EINVAL) return stream_fail(stream);
    int fd = stream->fd;
    stream->fd = -1;
    return close(fd) && errno != EINTR ? stream_fail(stream) : NDLIFE_OK;
}

/* Makes the rename survive a power cut, if the folder can be synced. */
static void sync_folder_of(const char *path) {
    char folder[PATH_MAX];
    int fd = path_beside(folder, path, ".") ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) return;
    fsync(fd);
    close(fd);
}

ndlife_status destination_commit(struct destination *destination) {
    if (!destination->temporary.path[0]) return NDLIFE_OK;
    if (rename(destination->temporary.path, destination->target)) return stream_fail(&destination->stream);
    /* A leader (see temporary.h) is renamed after its followers, so its sync covers them all. */
    bool has_leader = destination->temporary.lock < 0;
    temporary_forget(&destination->temporary);
    if (!has_leader) sync_folder_of(destination->target);
    return NDLIFE_OK;
}

void destination_close(struct destination *destination) {
    if (destination->stream.fd >= 0) close(destination->stream.fd);
    destination->stream.fd = -1;
    temporary_remove(&destination->temporary);
}
