/* run, and its two short forms: info and convert. */
#include "checkpoint.h"
#include "command.h"
#include "outcome.h"
#include "signals.h"
#include "start.h"

#include <inttypes.h>
#include <string.h>

struct run {
    ndlife_context *context;
    const struct options *options;
    struct outcome outcome;
    ndlife_output *outputs[MOST_OUTPUTS];
    struct checkpoint checkpoint;
    uint64_t until; /* the generation to reach */
    bool pipe_closed;
};

/* Counts from the start, even when a checkpoint takes its place. */
static ndlife_status count_generations(struct run *run) {
    const struct options *options = run->options;
    uint64_t first = ndlife_world_generation(run->outcome.world);
    if (options->until.given && options->until.value < first)
        return REFUSE("--until %" PRIu64 " is before the input's generation, %" PRIu64, options->until.value, first);
    run->outcome.generations = options->until.given ? options->until.value - first : options->generations.value;
    run->until = first + run->outcome.generations;
    return NDLIFE_OK;
}

static ndlife_status take_up_checkpoint(struct run *run) {
    uint64_t first = ndlife_world_generation(run->outcome.world);
    TRY(checkpoint_open(&run->checkpoint, &run->outcome.world));
    uint64_t now = ndlife_world_generation(run->outcome.world);
    if (now - first > run->outcome.generations)
        return REFUSE("%s is at generation %" PRIu64 ", past the %" PRIu64 " asked for", run->options->checkpoint, now,
                      run->until);
    run->outcome.generations -= now - first;
    return NDLIFE_OK;
}

static ndlife_status open_outputs(struct run *run) {
    const struct options *options = run->options;
    unsigned dims = ndlife_world_dims(run->outcome.world);
    if (options->window.axes > dims)
        return REFUSE("--window names the axis %s, which a %uD world lacks", axis_label(options->window.axes - 1).text,
                      dims);
    const char *idle = options->outputs.count ? NULL : options_first_given(options, OUTPUT_OPTIONS);
    if (idle) complain("warning: --%s has no effect without -o", idle);
    for (size_t i = 0; i < options->outputs.count; i++)
        TRY_LIBRARY(run->context, ndlife_output_open(run->context, options->outputs.paths[i], options->format, dims,
                                                     &run->outputs[i]));
    return NDLIFE_OK;
}

static ndlife_status step(struct run *run, double started) {
    struct outcome *outcome = &run->outcome;
    TRY_LIBRARY(run->context, ndlife_world_prepare(outcome->world, outcome->generations));
    if (run->options->profile) TRY_LIBRARY(run->context, profile_begin(run->context));
    double prepared = seconds_now();
    outcome->setup_seconds = prepared - started;
    progress_begin(run->context, ndlife_world_generation(outcome->world), outcome->generations);
    ndlife_status status = checkpoint_step(&run->checkpoint, outcome->world, outcome->generations);
    outcome->seconds = seconds_now() - prepared;
    progress_end(run->context);
    if (!status && run->options->profile)
        status = profile_end(run->context, outcome->generations, outcome->seconds, &outcome->profile);
    return explain(run->context, status);
}

/* A reader that leaves early, as head does, costs the run none of its other outputs. */
static ndlife_status write_outputs(struct run *run) {
    const struct window *window = &run->options->window;
    for (size_t i = 0; i < run->options->outputs.count; i++) {
        ndlife_status status = ndlife_output_write(
            run->outputs[i], run->outcome.world, window->axes ? window->min : NULL, window->axes ? window->max : NULL);
        if (status != NDLIFE_PIPE_CLOSED) {
            TRY_LIBRARY(run->context, status);
            continue;
        }
        run->pipe_closed = true;
        ndlife_output_free(run->outputs[i]);
        run->outputs[i] = NULL;
    }
    return NDLIFE_OK;
}

static ndlife_status commit_outputs(struct run *run) {
    if (signal_caught()) {
        complain("interrupted at generation %" PRIu64, ndlife_world_generation(run->outcome.world));
        return NDLIFE_CANCELLED;
    }
    for (size_t i = 0; i < run->options->outputs.count; i++)
        if (run->outputs[i]) TRY_LIBRARY(run->context, ndlife_output_commit(run->outputs[i]));
    return run->pipe_closed ? NDLIFE_PIPE_CLOSED : NDLIFE_OK;
}

static FILE *summary_stream(const struct path_list *outputs) {
    for (size_t i = 0; i < outputs->count; i++)
        if (!strcmp(outputs->paths[i], "-") || !strcmp(outputs->paths[i], "/dev/stdout")) return stderr;
    return stdout;
}

static ndlife_status carry_out(struct run *run) {
    double started = seconds_now();
    TRY(checkpoint_check(&run->checkpoint));
    ndlife_set_profiling(run->context, run->options->profile);
    TRY(start_world(run->context, run->options, &run->outcome.world));
    TRY(count_generations(run));
    TRY(open_outputs(run));
    TRY(take_up_checkpoint(run));
    TRY(step(run, started));
    /* A save that fails does not also cost the run its outputs. */
    checkpoint_save(&run->checkpoint, run->outcome.world);
    TRY(write_outputs(run));
    TRY_LIBRARY(run->context, outcome_measure(&run->outcome));
    TRY(commit_outputs(run));
    return outcome_print(&run->outcome, run->options, summary_stream(&run->options->outputs));
}

static ndlife_status run_world(ndlife_context *context, struct options *options) {
    struct run run = {.context = context, .options = options, .checkpoint = {.context = context, .options = options}};
    ndlife_status status = carry_out(&run);
    if (status) checkpoint_rescue(&run.checkpoint, run.outcome.world, status, run.until);
    if (!status && run.checkpoint.last_save == FAILED) status = NDLIFE_IO_FAILURE;
    ndlife_checkpoint_free(run.checkpoint.file);
    for (size_t i = 0; i < options->outputs.count; i++) ndlife_output_free(run.outputs[i]);
    ndlife_world_free(run.outcome.world);
    return status;
}

static ndlife_status run_generations(ndlife_context *context, struct options *options) {
    if (options->generations.given && options->until.given) return REFUSE("give -g or --until, not both");
    if (!options->generations.given && !options->until.given)
        return REFUSE("run needs -g N (generations to advance) or --until N (the generation to reach)");
    return run_world(context, options);
}

static ndlife_status convert(ndlife_context *context, struct options *options) {
    if (options->operand_count != 2) return REFUSE("convert needs two paths: ndlife convert IN OUT");
    TRY(options_add_output(options, options->operands[1]));
    return run_world(context, options);
}

const struct command run_command = {
    .name = "run",
    .operands = " (FILE | - | --soup SIZE) -g N",
    .purpose = "Advance a pattern by N generations and describe the result.",
    .examples = "  ndlife run data/glider.txt --dims 4 -g 6\n"
                "  ndlife run data/acorn.rle -g 5206 -o ash.rle\n"
                "  ndlife run data/bays-glider.txt -g 400 -o -\n"
                "  ndlife run --soup 64x64x64 --density 0.1 -g 20 -e opencl --json\n"
                "  ndlife run --soup 256x256 -g 2000 --checkpoint soup.ndl --resume\n",
    .option_groups = STEP_OPTIONS | CHECKPOINT_OPTIONS | INPUT_OPTIONS | SOUP_OPTIONS | OUTPUT_OPTIONS |
                     ENGINE_OPTIONS | PROFILE_OPTIONS,
    .most_operands = 1,
    .fields = OUTCOME_FIELDS ", profile",
    .run = run_generations,
};

const struct command info_command = {
    .name = "info",
    .operands = " (FILE | - | --soup SIZE)",
    .purpose = "Describe a pattern as it stands.",
    .examples = "  ndlife info data/gosper-gun.rle --print population\n",
    .option_groups = INPUT_OPTIONS | SOUP_OPTIONS | OUTPUT_OPTIONS | ENGINE_OPTIONS,
    .most_operands = 1,
    .fields = OUTCOME_FIELDS,
    .run = run_world,
};

const struct command convert_command = {
    .name = "convert",
    .operands = " IN OUT",
    .purpose = "Write a pattern in the format of OUT's extension.",
    .examples = "  ndlife convert data/gosper-gun.rle left-half.csv --window x=0:17\n",
    .option_groups = INPUT_OPTIONS | OUTPUT_OPTIONS | ENGINE_OPTIONS,
    .most_operands = 2,
    .fields = OUTCOME_FIELDS,
    .run = convert,
};
