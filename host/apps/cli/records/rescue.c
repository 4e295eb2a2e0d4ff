#include "apps/cli/records/rescue.h"

#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/shell_word.h"
#include "apps/cli/terminal/signals.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct rescue {
    ndlife_context *context;
    ndlife_world *world;
    ndlife_checkpoint **file;
    char path[PATH_MAX];
};

/* Saves as a new checkpoint does, because that replaces no file, locks out other runs, and may exceed the memory cap.
 */
static ndlife_status save(struct rescue *rescue) {
    signals_hold();
    ndlife_status status =
        ndlife_checkpoint_open(rescue->context, rescue->path, NDLIFE_CHECKPOINT_NEW, &rescue->world, rescue->file);
    signals_release();
    if (!status) status = ndlife_checkpoint_save(*rescue->file, rescue->world);
    signals_hold();
    ndlife_checkpoint_free(*rescue->file);
    *rescue->file = NULL;
    signals_release();
    return status;
}

/* The folder is the start of a path, up to and including a slash. */
static bool save_in(struct rescue *rescue, const char *folder, size_t length) {
    enum { MOST_REFUSALS = 16 }; /* of names that other runs are taking at this moment */
    for (unsigned copy = 1, refusals = 0; refusals < MOST_REFUSALS; copy++) {
        char suffix[16] = "";
        if (copy > 1) snprintf(suffix, sizeof suffix, "-%u", copy);
        if (snprintf(rescue->path, PATH_MAX, "%.*sndlife-rescue-%" PRIu64 "%s.ndl", (int)length, folder,
                     ndlife_world_generation(rescue->world), suffix) >= PATH_MAX)
            return false;
        if (!lstat(rescue->path, &(struct stat){0})) continue;
        ndlife_status status = save(rescue);
        if (status != NDLIFE_BAD_INPUT) return !status;
        refusals++;
    }
    return false;
}

static bool save_beside_output(struct rescue *rescue, const struct path_list *outputs) {
    for (size_t i = 0; i < outputs->count; i++) {
        const char *path = outputs->paths[i];
        if (path_is_stream(path) || !strncmp(path, "/dev/fd/", strlen("/dev/fd/"))) continue;
        return path_name(path) != path && save_in(rescue, path, (size_t)(path_name(path) - path));
    }
    return false;
}

static bool save_in_temporary_folder(struct rescue *rescue) {
    const char *given = getenv("TMPDIR");
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/", given && *given ? given : "/tmp");
    return save_in(rescue, folder, strlen(folder));
}

void rescue_world(ndlife_context *context, const struct options *options, ndlife_world *world,
                  ndlife_checkpoint **file) {
    struct rescue rescue = {.context = context, .world = world, .file = file};
    uint64_t generation = ndlife_world_generation(world);
    if (save_beside_output(&rescue, &options->outputs) || save_in(&rescue, "", 0) || save_in_temporary_folder(&rescue))
        complain("generation %" PRIu64 " is kept in the rescue snapshot %s", generation, shell_word(rescue.path).text);
    else
        complain("no rescue snapshot of generation %" PRIu64 " could be written either: %s", generation,
                 ndlife_message(context));
}
