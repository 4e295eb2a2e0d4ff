#include "apps/cli/records/checkpoint.h"

#include "apps/cli/options/paths.h"
#include "apps/cli/options/start.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/shell_word.h"

#include <inttypes.h>
#include <unistd.h>

ndlife_status checkpoint_check(struct checkpoint *checkpoint) {
    const struct options *options = checkpoint->options;
    const char *path = options->checkpoint;
    if (!path) {
        const char *misplaced = options_first_given(options, CHECKPOINT_OPTIONS);
        return misplaced ? REFUSE("--%s needs --checkpoint PATH", misplaced) : NDLIFE_OK;
    }
    for (size_t i = 0; i < options->outputs.count; i++)
        if (paths_clash(path, options->outputs.paths[i], STDOUT_FILENO))
            return REFUSE("%s cannot be both the checkpoint and an output; the checkpoint holds the final world too",
                          path);
    checkpoint->is_input = options->operand_count && is_same_file(path, options->operands[0], STDIN_FILENO);
    if (checkpoint->is_input && start_is_swarm(options))
        return REFUSE("%s cannot be both the pattern to copy and the checkpoint", path);
    if (start_reads(options, path) && (options->turn || options->place_count))
        return REFUSE("%s cannot be both the checkpoint and an input to --orient or --place", path);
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

void checkpoint_advise(const struct checkpoint *checkpoint, ndlife_world *world, ndlife_status failure,
                       uint64_t until) {
    const struct options *options = checkpoint->options;
    struct shell_word path = shell_word(options->checkpoint);
    uint64_t generation = ndlife_world_generation(world);
    bool can_go_on = failure == NDLIFE_CANCELLED || failure == NDLIFE_OUT_OF_MEMORY ||
                     (generation < until && failure != NDLIFE_OUT_OF_RANGE);
    if (!can_go_on)
        complain("saved generation %" PRIu64 " in %s", generation, path.text);
    else
        complain("saved generation %" PRIu64 "; to resume%s, %srun: %s run %s --until %" PRIu64 " --checkpoint %s",
                 generation, failure == NDLIFE_OUT_OF_MEMORY ? " with more memory" : "",
                 checkpoint->is_input ? "" : "repeat the command with --resume, or ", options->program, path.text,
                 until, path.text);
}
