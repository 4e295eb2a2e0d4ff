/* run, and its two short forms: info and convert. */
#include "apps/cli/command.h"
#include "apps/cli/options/paths.h"
#include "apps/cli/options/start.h"
#include "apps/cli/records/animation.h"
#include "apps/cli/records/checkpoint.h"
#include "apps/cli/records/rescue.h"
#include "apps/cli/records/trace.h"
#include "apps/cli/reports/outcome.h"
#include "apps/cli/terminal/signals.h"
#include "util/clock.h"
#include "util/macros.h"

#include <inttypes.h>
#include <string.h>

struct run {
    ndlife_context *context;
    const struct options *options;
    struct outcome outcome;
    struct outputs outputs;
    struct animation animation;
    struct checkpoint checkpoint;
    struct trace *trace;
    uint64_t origin; /* the generation from which --every counts */
    uint64_t until;  /* the generation to reach */

    ndlife_checkpoint *rescue_file;
    bool has_stepped;   /* so loading the input again would not give this world */
    bool step_failed;   /* the failure came from stepping, not from a file or the summary */
    bool has_committed; /* at least one output */
};

/* -g counts from the input's generation, even if a checkpoint then replaces the input. */
static ndlife_status count_generations(struct run *run) {
    TRY(generations_asked(run->options, run->outcome.world, &run->outcome.generations));
    run->origin = ndlife_world_generation(run->outcome.world);
    run->until = run->origin + run->outcome.generations;
    return NDLIFE_OK;
}

static bool has_limits(const struct options *options) {
    return options->stop_above.given || options->stop_below.given || options->stop_extinct;
}

static ndlife_status step_within_limits(const struct run *run, ndlife_world *world, uint64_t generations,
                                        ndlife_stop *stop) {
    const struct options *options = run->options;
    uint64_t least = MAX(options->stop_below.value, options->stop_extinct ? 1 : 0);
    uint64_t most = options->stop_above.given ? options->stop_above.value : UINT64_MAX;
    return explain(run->context, ndlife_world_step_within(world, generations, least, most, stop));
}

/* An animation is planned for a known number of generations, so a copy goes ahead to find where the run will stop. */
static ndlife_status find_last_generation(struct run *run) {
    ndlife_world *copy;
    ndlife_stop stop;
    TRY_LIBRARY(run->context, ndlife_world_copy(run->outcome.world, &copy));
    ndlife_status status = step_within_limits(run, copy, run->outcome.generations, &stop);
    if (!status) run->until = ndlife_world_generation(copy);
    run->outcome.generations = run->until - run->origin;
    ndlife_world_free(copy);
    return status;
}

static ndlife_status open_checkpoint(struct run *run) {
    uint64_t first = ndlife_world_generation(run->outcome.world);
    TRY(checkpoint_open(&run->checkpoint, &run->outcome.world));
    uint64_t now = ndlife_world_generation(run->outcome.world);
    if (now - first > run->outcome.generations)
        return REFUSE("%s is at generation %" PRIu64 ", past the %" PRIu64 " asked for", run->options->checkpoint, now,
                      run->until);
    run->outcome.generations -= now - first;
    return NDLIFE_OK;
}

static ndlife_status open_trace(struct run *run) {
    ndlife_world *world = run->outcome.world;
    bool is_resumed = run->checkpoint.is_input || ndlife_world_generation(world) != run->origin;
    TRY(trace_open(run->context, run->options, world, is_resumed, &run->trace));
    /* When the checkpoint is the input, only the trace knows where the run began. */
    if (run->checkpoint.is_input) run->origin = trace_first_generation(run->trace, run->origin);
    return NDLIFE_OK;
}

/* The library finds the generation of an extinction even in a long step, but not in one that saves checkpoints. */
static bool step_stops_itself(const struct options *options) {
    return has_limits(options) && !options->stop_above.given && options->stop_below.value <= 1 && !options->checkpoint;
}

static ndlife_status step_by(struct run *run, uint64_t generations) {
    double start = clock_seconds();
    uint64_t before = ndlife_world_generation(run->outcome.world);
    ndlife_stop stop;
    ndlife_status status =
        step_stops_itself(run->options)
            ? step_within_limits(run, run->outcome.world, generations, &stop)
            : explain(run->context, checkpoint_step(&run->checkpoint, run->outcome.world, generations));
    run->outcome.seconds += clock_seconds() - start;
    run->has_stepped |= ndlife_world_generation(run->outcome.world) != before;
    run->step_failed = status;
    return status;
}

/* Records the world in the trace, if that is due, and gives the generations to its next row. */
static ndlife_status stop_for_trace(struct run *run, uint64_t left, uint64_t *interval) {
    enum { MOST_EMPTY_STOPS = 100000 }; /* beyond this many rows, an extinct world skips to the end */
    ndlife_world *world = run->outcome.world;
    uint64_t every = run->options->every.given ? run->options->every.value : 1;
    uint64_t past_stop = (ndlife_world_generation(world) - run->origin) % every;
    if (!past_stop && !trace_counts_changes(run->trace)) TRY(trace_record(run->trace, NULL, world));
    *interval = MIN(left, every - past_stop);
    if (left / every <= MOST_EMPTY_STOPS) return NDLIFE_OK;
    const char *population;
    TRY_LIBRARY(run->context, ndlife_world_population_text(world, &population));
    if (!strcmp(population, "0")) *interval = left;
    return NDLIFE_OK;
}

/* Births and deaths compare two generations. A copy steps ahead to the row, so that no checkpoint can be at that
 * generation before the row is written. Under limits, any generation may turn out to be the last. */
static ndlife_status record_next_generation(struct run *run, bool is_due) {
    ndlife_world *next;
    ndlife_stop stop = NDLIFE_STOP_NONE;
    TRY_LIBRARY(run->context, ndlife_world_copy(run->outcome.world, &next));
    ndlife_status status = step_within_limits(run, next, 1, &stop);
    run->step_failed = status;
    if (!status && (is_due || stop != NDLIFE_STOP_GENERATION))
        status = trace_record(run->trace, run->outcome.world, next);
    ndlife_world_free(next);
    return status;
}

/* Records what is due, and gives the generations until something next may be. */
static ndlife_status record(struct run *run, uint64_t left, uint64_t *interval) {
    ndlife_world *world = run->outcome.world;
    *interval = left;
    if (run->trace) TRY(stop_for_trace(run, left, interval));
    if (trace_counts_changes(run->trace)) {
        if (*interval == 1 || has_limits(run->options)) TRY(record_next_generation(run, *interval == 1));
        *interval = MAX(*interval - 1, 1);
    }
    TRY(animation_record(&run->animation, world));
    *interval = MIN(*interval, animation_next_frame(&run->animation, world));
    return NDLIFE_OK;
}

/* Whether the population could yet pass a limit. One of 0 stays so. */
static ndlife_status check_limits(struct run *run, bool *may_stop) {
    *may_stop = false;
    if (!has_limits(run->options)) return NDLIFE_OK;
    const char *population;
    TRY(step_within_limits(run, run->outcome.world, 0, &run->outcome.stop));
    TRY_LIBRARY(run->context, ndlife_world_population_text(run->outcome.world, &population));
    *may_stop = strcmp(population, "0") != 0;
    return NDLIFE_OK;
}

static ndlife_status step_with_stops(struct run *run) {
    ndlife_world *world = run->outcome.world;
    for (;;) {
        uint64_t left = run->until - ndlife_world_generation(world), interval;
        bool may_stop;
        TRY(check_limits(run, &may_stop));
        if (!left || run->outcome.stop > NDLIFE_STOP_GENERATION) {
            run->outcome.generations -= left;
            return trace_record(run->trace, NULL, world);
        }
        TRY(record(run, left, &interval));
        if (may_stop && (!step_stops_itself(run->options) || trace_counts_changes(run->trace))) interval = 1;
        /* Choose the engine for all the generations that are left, not just for this interval. */
        ndlife_status status = ndlife_world_prepare(world, left);
        run->step_failed = status;
        TRY_LIBRARY(run->context, status);
        TRY(step_by(run, interval));
    }
}

static ndlife_status step(struct run *run, double started) {
    struct outcome *outcome = &run->outcome;
    const struct options *options = run->options;
    TRY_LIBRARY(run->context, ndlife_world_prepare(outcome->world, outcome->generations));
    if (options->profile) TRY_LIBRARY(run->context, profile_begin(run->context));
    outcome->setup_seconds = clock_seconds() - started;
    progress_begin(run->context, ndlife_world_generation(outcome->world), outcome->generations);
    bool has_stops = run->trace || run->animation.every || has_limits(options);
    ndlife_status status = has_stops ? step_with_stops(run) : step_by(run, outcome->generations);
    progress_end(run->context);
    if (status || !options->profile) return status;
    return explain(run->context, profile_end(run->context, outcome->generations, outcome->seconds, &outcome->profile));
}

static ndlife_status commit_outputs(struct run *run) {
    if (signal_caught()) {
        complain("interrupted at generation %" PRIu64, ndlife_world_generation(run->outcome.world));
        return NDLIFE_CANCELLED;
    }
    TRY(outputs_commit(&run->outputs));
    run->has_committed = run->options->outputs.count;
    return NDLIFE_OK;
}

static bool has_standard_output(const struct path_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (path_is_standard_output(list->paths[i])) return true;
    return false;
}

static FILE *summary_stream(const struct options *options) {
    return has_standard_output(&options->outputs) || has_standard_output(&options->traces) ? stderr : stdout;
}

static ndlife_status execute(struct run *run) {
    double started = clock_seconds();
    TRY(checkpoint_check(&run->checkpoint));
    TRY(trace_check(run->options));
    ndlife_set_profiling(run->context, run->options->profile);
    TRY(start_world(run->context, run->options, &run->outcome.world));
    TRY(count_generations(run));
    TRY(bins_check(run->context, run->options, run->outcome.world));
    TRY(outputs_open(&run->outputs, run->outcome.world, run->until));
    if (run->outputs.take_frames && has_limits(run->options)) TRY(find_last_generation(run));
    TRY(animation_plan(&run->animation, run->outcome.world, run->outcome.generations));
    TRY(open_checkpoint(run));
    TRY(open_trace(run));
    TRY(animation_prepare(&run->animation, run->outcome.world));
    TRY(step(run, started));
    /* The outputs are written even if this save fails. */
    checkpoint_save(&run->checkpoint, run->outcome.world);
    TRY(outputs_write(&run->outputs, run->outcome.world));
    TRY(outcome_measure(&run->outcome, run->context, run->options));
    if (run->options->profile) profile_count_transfers(run->context, &run->outcome.profile);
    TRY(commit_outputs(run));
    return outcome_print(&run->outcome, run->options, summary_stream(run->options));
}

/* A run that is refused before its first step must leave no checkpoint, or the corrected command would be refused too.
 */
static void save_after(struct run *run, ndlife_status failure) {
    bool is_refusal = !run->has_stepped && failure != NDLIFE_CANCELLED && failure != NDLIFE_OUT_OF_MEMORY &&
                      failure != NDLIFE_OUT_OF_RANGE && failure != NDLIFE_PIPE_CLOSED;
    if (!is_refusal) checkpoint_save(&run->checkpoint, run->outcome.world);
}

/* Whether a computed result would be lost because a file could not be written. */
static bool needs_rescue(const struct run *run, ndlife_status failure) {
    if (!run->has_stepped || run->checkpoint.last_save == SAVED || failure == NDLIFE_DEVICE_FAILURE) return false;
    if (run->checkpoint.last_save == FAILED) return true;
    return failure != NDLIFE_CANCELLED && failure != NDLIFE_PIPE_CLOSED && !run->step_failed && !run->has_committed;
}

static void rescue_or_advise(struct run *run, ndlife_status failure) {
    ndlife_world *world = run->outcome.world;
    if (needs_rescue(run, failure))
        rescue_world(run->context, run->options, world, &run->rescue_file);
    else if (run->checkpoint.last_save == SAVED && failure != NDLIFE_PIPE_CLOSED)
        checkpoint_advise(&run->checkpoint, world, failure, run->until);
    else if (!run->options->checkpoint && failure == NDLIFE_CANCELLED && world &&
             ndlife_world_generation(world) < run->until)
        complain("nothing was saved; a run with --checkpoint PATH can be resumed");
}

static ndlife_status clean_up(struct run *run, ndlife_status status) {
    /* Free these first: the saves below may need their memory and disk space. */
    outputs_free(&run->outputs);
    animation_free(&run->animation);
    ndlife_status trace_status = trace_close(run->trace);
    if (status) save_after(run, status);
    if (!status) status = trace_status;
    if (!status && run->checkpoint.last_save == FAILED) status = NDLIFE_IO_FAILURE;
    if (status) rescue_or_advise(run, status);
    return status;
}

static void remove_temporaries(void *user) {
    struct run *run = user;
    outputs_remove_temporaries(&run->outputs);
    ndlife_checkpoint_remove_temporaries(run->checkpoint.file);
    ndlife_checkpoint_remove_temporaries(run->rescue_file);
}

static ndlife_status run_world(ndlife_context *context, struct options *options) {
    bool prints_slices = !options->outputs.count && options->format && !strcmp(options->format, "slices");
    if (prints_slices) TRY(options_add_output(options, "-"));
    struct run run = {.context = context,
                      .options = options,
                      .outputs = {.context = context, .options = options},
                      .animation = {.outputs = &run.outputs},
                      .checkpoint = {.context = context, .options = options}};
    signals_set_cleanup(remove_temporaries, &run);
    ndlife_status status = clean_up(&run, execute(&run));
    signals_hold();
    signals_set_cleanup(NULL, NULL);
    ndlife_checkpoint_free(run.checkpoint.file);
    signals_release();
    bins_free(&run.outcome.bins);
    ndlife_world_free(run.outcome.world);
    return status;
}

static ndlife_status run_generations(ndlife_context *context, struct options *options) {
    if (!options->generations.given && !options->until.given)
        return REFUSE("run needs -g N (generations to advance) or --until N (the generation to reach)");
    return run_world(context, options);
}

static ndlife_status convert(ndlife_context *context, struct options *options) {
    if (options->operand_count != 2) return REFUSE("convert needs two paths: ndlife convert IN OUT");
    TRY(options_add_output(options, options->operands[1]));
    return run_world(context, options);
}

#define SUMMARY_OPTIONS                                                                                                \
    (INPUT_OPTIONS | COPY_OPTIONS | PLACE_OPTIONS | PATH_OPTIONS | OUTPUT_OPTIONS | WINDOW_OPTIONS | PICTURE_OPTIONS | \
     BOX_OPTIONS | ENGINE_OPTIONS)

const struct command run_command = {
    .name = "run",
    .operands = " (FILE | - | --soup SIZE) -g N",
    .purpose = "Advance a pattern by N generations and describe the result.",
    .examples = "  ndlife run data/glider.txt --dims 4 -g 6\n"
                "  ndlife run data/acorn.rle -g 5206 -o ash.rle\n"
                "  ndlife run data/gosper-gun.rle -g 120 -o gun.gif\n"
                "  ndlife run data/r-pentomino.rle -g 1200 --trace population.svg\n"
                "  ndlife run data/bays-glider.txt -g 400 -o -\n"
                "  ndlife run data/bays-glider.txt --copies 1000 --spread 5000 --orient random -g 8\n"
                "  ndlife run data/glider.txt --place data/glider.txt@21,0:-x,y -g 100 --stop-extinct\n"
                "  ndlife run --soup 64x64x64 --density 0.1 -g 20 -e opencl --json\n"
                "  ndlife run --soup 256x256 -g 2000 --checkpoint soup.ndl --resume\n",
    .option_groups = SUMMARY_OPTIONS | SOUP_OPTIONS | STEP_OPTIONS | STOP_OPTIONS | RECORD_OPTIONS |
                     CHECKPOINT_OPTIONS | PROFILE_OPTIONS,
    .most_operands = 1,
    .fields = OUTCOME_FIELDS ", stopped, profile",
    .run = run_generations,
};

const struct command info_command = {
    .name = "info",
    .operands = " (FILE | - | --soup SIZE)",
    .purpose = "Describe a pattern as it stands.",
    .examples = "  ndlife info data/gosper-gun.rle --print population\n",
    .option_groups = SUMMARY_OPTIONS | SOUP_OPTIONS,
    .most_operands = 1,
    .fields = OUTCOME_FIELDS,
    .run = run_world,
};

const struct command convert_command = {
    .name = "convert",
    .operands = " IN OUT",
    .purpose = "Write a pattern in the format of OUT's extension.",
    .examples = "  ndlife convert data/gosper-gun.rle left-half.csv --window x=0:17\n",
    .option_groups = SUMMARY_OPTIONS,
    .most_operands = 2,
    .fields = OUTCOME_FIELDS,
    .run = convert,
};
