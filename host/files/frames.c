#include "files/frames.h"

#include "base/memory.h"
#include "io/number.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct waiting_file {
    struct waiting_file *next;
    int lock; /* as in struct temporary */
    char *target;
    char temporary[]; /* then the target */
};

static bool is_letter(char character) {
    return (character | ' ') >= 'a' && (character | ' ') <= 'z';
}

ndlife_status frames_parse(struct frames *frames, ndlife_context *context, const char *path) {
    frames->context = context;
    if (strlen(path) >= PATH_MAX) return NDLIFE_OK; /* for the destination to refuse */
    const char *slash = strrchr(path, '/'), *at = slash ? slash + 1 : path;
    char *out = mempcpy(frames->before, path, (size_t)(at - path));
    while (*at) {
        const char *end = at + 1 + strspn(at + 1, "0123456789");
        if (*at != '%' || !is_letter(*end)) {
            *out++ = *at;
            at += at[0] == '%' && at[1] == '%' ? 2 : 1;
            continue;
        }
        long digits = strtol(at + 1, NULL, 10);
        if (*end != 'd' || frames->is_numbered || digits > LONGEST_INTEGER)
            return FAIL(context, NDLIFE_BAD_INPUT, "%s: frames are numbered by one %%d or %%04d, of up to %d digits",
                        path, LONGEST_INTEGER);
        frames->is_numbered = true;
        frames->digits = (int)digits;
        out = frames->after;
        at = end + 1;
    }
    return NDLIFE_OK;
}

ndlife_status frames_open_next(const struct frames *frames, struct destination *destination) {
    char path[2 * PATH_MAX + LONGEST_INTEGER];
    snprintf(path, sizeof path, "%s%0*" PRIu64 "%s", frames->before, MIN(frames->digits, LONGEST_INTEGER),
             frames->count, frames->after);
    return destination_open(destination, frames->context, path);
}

ndlife_status frames_keep(struct frames *frames, struct destination *destination) {
    frames->count++;
    struct temporary *temporary = &destination->temporary;
    if (!temporary->path[0]) return NDLIFE_OK;
    struct waiting_file *file =
        memory_new(frames->context, 1, sizeof *file + strlen(temporary->path) + strlen(destination->target) + 2);
    if (!file) return NDLIFE_OUT_OF_MEMORY;
    file->target = stpcpy(file->temporary, temporary->path) + 1;
    stpcpy(file->target, destination->target);
    file->lock = temporary->lock;
    file->next = frames->waiting;
    frames->waiting = file;
    temporary->path[0] = '\0';
    if (file->lock >= 0) destination->leader = file->temporary;
    return NDLIFE_OK;
}

static void drop_newest(struct frames *frames) {
    struct waiting_file *file = frames->waiting;
    frames->waiting = file->next;
    memory_free(frames->context, file);
}

ndlife_status frames_commit(struct frames *frames, struct destination *destination) {
    destination->leader = NULL;
    for (const struct waiting_file *file; (file = frames->waiting);) {
        stpcpy(destination->name, file->target);
        stpcpy(destination->target, file->target);
        destination->temporary.lock = file->lock;
        stpcpy(destination->temporary.path, file->temporary);
        drop_newest(frames);
        TRY(destination_commit(destination));
    }
    return NDLIFE_OK;
}

void frames_unlink(const struct frames *frames) {
    for (const struct waiting_file *file = frames->waiting; file; file = file->next) unlink(file->temporary);
}

void frames_close(struct frames *frames) {
    frames_unlink(frames);
    for (; frames->waiting; drop_newest(frames))
        if (frames->waiting->lock >= 0) close(frames->waiting->lock);
}
