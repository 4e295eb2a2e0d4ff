#include "formats/frames.h"

#include "base/memory.h"
#include "formats/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct waiting_file {
    struct waiting_file *next;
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
    if (!destination->temporary[0]) return NDLIFE_OK;
    struct waiting_file *file =
        memory_new(frames->context, 1, sizeof *file + strlen(destination->temporary) + strlen(destination->target) + 2);
    if (!file) return NDLIFE_OUT_OF_MEMORY;
    file->target = stpcpy(file->temporary, destination->temporary) + 1;
    stpcpy(file->target, destination->target);
    destination->temporary[0] = '\0';
    *(frames->first ? &frames->last->next : &frames->first) = file;
    frames->last = file;
    return NDLIFE_OK;
}

static void drop_first(struct frames *frames) {
    struct waiting_file *file = frames->first;
    frames->first = file->next;
    memory_free(frames->context, file);
}

ndlife_status frames_commit(struct frames *frames, struct destination *destination) {
    while (frames->first) {
        stpcpy(destination->name, frames->first->target);
        stpcpy(destination->target, frames->first->target);
        stpcpy(destination->temporary, frames->first->temporary);
        drop_first(frames);
        TRY(destination_commit(destination));
    }
    return NDLIFE_OK;
}

void frames_close(struct frames *frames) {
    for (; frames->first; drop_first(frames)) unlink(frames->first->temporary);
}
