#include "checkpoint.h"

#include "console.h"
#include "paths.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

ndlife_status checkpoint_check(struct checkpoint *checkpoint) {
    const struct options *options = checkpoint->options;
    const char *path = options->checkpoint;
    if (!path) {
        const char *stray = options_first_given(options, CHECKPOINT_OPTIONS);
        return stray ? REFUSE("--%s needs --checkpoint PATH", stray) : NDLIFE_OK;
    }
    for (size_t i = 0; i < options->outputs.count; i++)
        if (paths_clash(path, options->outputs.paths[i], STDOUT_FILENO))
            return REFUSE("%s cannot be both the checkpoint and an output; the checkpoint holds the final world too",
                          path);
    checkpoint->is_input = options->operand_count && is_same_file(path, options->operands[0], STDIN_FILENO);
    if (checkpoint->is_input && options->resume && options->generations.given)
        return REFUSE("%s is both input and checkpoint, so a repeated -g would go further each time; use --until",
                      path);
    return NDLIFE_OK;
}

ndlife_status checkpoint_open(struct checkpoint *checkpoint, ndlife_world **world) {
    const struct options *options = checkpoint->options;
    if (!options->checkpoint) return NDLIFE_OK;
    ndlife_checkpoint_mode mode = options->resume ? NDLIFE_CHECKPOINT_RESUME : NDLIFE_CHECKPOINT_NEW;
    if (checkpoint->is_input) mode = NDLIFE_CHECKPOINT_IS_INPUT;
    return explain(checkpoint->context,
                   ndlife_checkpoint_open(checkpoint->context, options->checkpoint, mode, world, &checkpoint->file));
}

ndlife_status checkpoint_step(const struct checkpoint *checkpoint, ndlife_world *world, uint64_t generations) {
    if (!checkpoint->file) return ndlife_world_step(world, generations);
    return ndlife_checkpoint_step(checkpoint->file, world, generations, checkpoint->options->checkpoint_every);
}

void checkpoint_save(struct checkpoint *checkpoint, ndlife_world *world) {
    if (!checkpoint->file || checkpoint->last_save != UNTRIED) return;
    checkpoint->last_save = ndlife_checkpoint_save(checkpoint->file, world) ? FAILED : SAVED;
    if (checkpoint->last_save == FAILED)
        complain("no checkpoint at generation %" PRIu64 ": %s", ndlife_world_generation(world),
                 ndlife_message(checkpoint->context));
}

struct shell_word {
    char text[512];
};

/* A path too long to show is called PATH. */
static struct shell_word shell_word(const char *path) {
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+,-./:=@_";
    struct shell_word word = {""};
    if (2 * strlen(path) + 3 > sizeof word.text) return (struct shell_word){"PATH"};
    char *out = stpcpy(word.text, *path == '-' ? "./" : "");
    for (; *path; *out++ = *path++)
        if (!strchr(plain, *path) && (unsigned char)*path < 0x80) *out++ = '\\';
    return word;
}

void checkpoint_rescue(struct checkpoint *checkpoint, ndlife_world *world, ndlife_status failure, uint64_t until) {
    if (!checkpoint->options->checkpoint) {
        if (failure == NDLIFE_CANCELLED && world && ndlife_world_generation(world) < until)
            complain("nothing was saved; a run with --checkpoint PATH can be resumed");
        return;
    }
    bool can_go_on = failure == NDLIFE_CANCELLED || failure == NDLIFE_OUT_OF_MEMORY;
    if (can_go_on || failure == NDLIFE_OUT_OF_RANGE) checkpoint_save(checkpoint, world);
    if (checkpoint->last_save != SAVED || failure == NDLIFE_PIPE_CLOSED) return;
    struct shell_word path = shell_word(checkpoint->options->checkpoint);
    uint64_t generation = ndlife_world_generation(world);
    if (!can_go_on)
        complain("saved generation %" PRIu64 " in %s", generation, path.text);
    else
        complain("saved generation %" PRIu64 "; to resume%s, %srun: ndlife run %s --until %" PRIu64 " --checkpoint %s",
                 generation, failure == NDLIFE_OUT_OF_MEMORY ? " with more memory" : "",
                 checkpoint->is_input ? "" : "repeat the command with --resume, or ", path.text, until, path.text);
}
