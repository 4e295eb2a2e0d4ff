/* run, and its two short forms: info and convert. */
#include "apps/cli/command.h"
#include "apps/cli/commands/animation.h"
#include "apps/cli/commands/checkpoint.h"
#include "apps/cli/commands/outcome.h"
#include "apps/cli/commands/rescue.h"
#include "apps/cli/commands/start.h"
#include "apps/cli/commands/trace.h"
#include "apps/cli/options/paths.h"
#include "apps/cli/terminal/signals.h"

#include <inttypes.h>
#include <string.h>

struct run {
    ndlife_context *context;
    const struct options *options;
    struct outcome outcome;
    struct film film;
    struct checkpoint checkpoint;
    struct trace *trace;
    uint64_t origin; /* the generation from which --every counts */
    uint64_t until;  /* the generation to reach */

    ndlife_checkpoint *rescue_file;
    bool has_stepped;   /* so the world is not the one that the run could load again */
    bool step_failed;   /* as against a file or the summary */
    bool has_committed; /* at least one output */
};

/* Counts from the start, even when a checkpoint takes its place. */
static ndlife_status count_generations(struct run *run) {
    TRY(generations_asked(run->options, run->outcome.world, &run->outcome.generations));
    run->origin = ndlife_world_generation(run->outcome.world);
    run->until = run->origin + run->outcome.generations;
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

static ndlife_status open_trace(struct run *run) {
    ndlife_world *world = run->outcome.world;
    bool is_resumed = run->checkpoint.is_input || ndlife_world_generation(world) != run->origin;
    TRY(trace_open(run->context, run->options, world, is_resumed, &run->trace));
    /* When the checkpoint is the input, only the trace knows where the run began. */
    if (run->checkpoint.is_input) run->origin = trace_first_generation(run->trace, run->origin);
    return NDLIFE_OK;
}

static ndlife_status step_by(struct run *run, uint64_t generations) {
    double start = seconds_now();
    uint64_t before = ndlife_world_generation(run->outcome.world);
    ndlife_status status = checkpoint_step(&run->checkpoint, run->outcome.world, generations);
    run->outcome.seconds += seconds_now() - start;
    run->has_stepped |= ndlife_world_generation(run->outcome.world) != before;
    run->step_failed = status;
    return explain(run->context, status);
}

/* Records the world in the trace, if that is due, and gives the generations to its next row. */
static ndlife_status stop_for_trace(struct run *run, uint64_t left, uint64_t *stretch) {
    enum { MOST_EMPTY_STOPS = 100000 }; /* so that an extinct world still finishes any -g at once */
    ndlife_world *world = run->outcome.world;
    uint64_t every = run->options->every.given ? run->options->every.value : 1;
    uint64_t past_stop = (ndlife_world_generation(world) - run->origin) % every;
    if (!past_stop) TRY(trace_record(run->trace, world));
    const char *population;
    TRY_LIBRARY(run->context, ndlife_world_population_text(world, &population));
    bool skips = left / every > MOST_EMPTY_STOPS && !strcmp(population, "0");
    *stretch = skips || left < every - past_stop ? left : every - past_stop;
    return NDLIFE_OK;
}

static ndlife_status step_with_stops(struct run *run) {
    ndlife_world *world = run->outcome.world;
    for (uint64_t left = run->outcome.generations, stretch; left; left -= stretch) {
        stretch = left;
        if (run->trace) TRY(stop_for_trace(run, left, &stretch));
        TRY(film_record(&run->film, world));
        if (stretch > film_next_frame(&run->film, world)) stretch = film_next_frame(&run->film, world);
        /* The engine should suit the whole run, and not the stretch. */
        ndlife_status status = ndlife_world_prepare(world, left);
        run->step_failed = status;
        TRY_LIBRARY(run->context, status);
        TRY(step_by(run, stretch));
    }
    return trace_record(run->trace, world);
}

static ndlife_status step(struct run *run, double started) {
    struct outcome *outcome = &run->outcome;
    const struct options *options = run->options;
    TRY_LIBRARY(run->context, ndlife_world_prepare(outcome->world, outcome->generations));
    if (options->profile) TRY_LIBRARY(run->context, profile_begin(run->context));
    outcome->setup_seconds = seconds_now() - started;
    progress_begin(run->context, ndlife_world_generation(outcome->world), outcome->generations);
    ndlife_status status = run->trace || run->film.every ? step_with_stops(run) : step_by(run, outcome->generations);
    progress_end(run->context);
    if (status || !options->profile) return status;
    return explain(run->context, profile_end(run->context, outcome->generations, outcome->seconds, &outcome->profile));
}

static ndlife_status commit_outputs(struct run *run) {
    if (signal_caught()) {
        complain("interrupted at generation %" PRIu64, ndlife_world_generation(run->outcome.world));
        return NDLIFE_CANCELLED;
    }
    TRY(film_commit(&run->film));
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

static ndlife_status carry_out(struct run *run) {
    double started = seconds_now();
    TRY(checkpoint_check(&run->checkpoint));
    TRY(trace_check(run->options));
    ndlife_set_profiling(run->context, run->options->profile);
    TRY(start_world(run->context, run->options, &run->outcome.world));
    TRY(count_generations(run));
    TRY(film_open(&run->film, run->outcome.world, run->outcome.generations));
    TRY(take_up_checkpoint(run));
    TRY(open_trace(run));
    TRY(film_prepare(&run->film, run->outcome.world));
    TRY(step(run, started));
    /* A save that fails does not also cost the run its outputs. */
    checkpoint_save(&run->checkpoint, run->outcome.world);
    TRY(film_finish(&run->film, run->outcome.world));
    TRY_LIBRARY(run->context, outcome_measure(&run->outcome));
    TRY(commit_outputs(run));
    return outcome_print(&run->outcome, run->options, summary_stream(run->options));
}

/* A run that is refused before its first step must leave no checkpoint, which would bar the corrected command. */
static void save_after(struct run *run, ndlife_status failure) {
    bool is_refusal = !run->has_stepped && failure != NDLIFE_CANCELLED && failure != NDLIFE_OUT_OF_MEMORY &&
                      failure != NDLIFE_OUT_OF_RANGE && failure != NDLIFE_PIPE_CLOSED;
    if (!is_refusal) checkpoint_save(&run->checkpoint, run->outcome.world);
}

/* Whether the run has a result that no file holds, through no wish of the user's. */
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

static ndlife_status conclude(struct run *run, ndlife_status status) {
    film_free(&run->film); /* the saves below may need its memory and its room on the disk */
    ndlife_status trace_status = trace_close(run->trace);
    if (status) save_after(run, status);
    if (!status) status = trace_status;
    if (!status && run->checkpoint.last_save == FAILED) status = NDLIFE_IO_FAILURE;
    if (status) rescue_or_advise(run, status);
    return status;
}

static void remove_temporaries(void *user) {
    struct run *run = user;
    film_remove_temporaries(&run->film);
    ndlife_checkpoint_remove_temporaries(run->checkpoint.file);
    ndlife_checkpoint_remove_temporaries(run->rescue_file);
}

static ndlife_status run_world(ndlife_context *context, struct options *options) {
    bool prints_slices = !options->outputs.count && options->format && !strcmp(options->format, "slices");
    if (prints_slices) TRY(options_add_output(options, "-"));
    struct run run = {.context = context,
                      .options = options,
                      .film = {.context = context, .options = options},
                      .checkpoint = {.context = context, .options = options}};
    signals_set_cleanup(remove_temporaries, &run);
    ndlife_status status = conclude(&run, carry_out(&run));
    signals_hold();
    signals_set_cleanup(NULL, NULL);
    ndlife_checkpoint_free(run.checkpoint.file);
    signals_release();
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

const struct command run_command = {
    .name = "run",
    .operands = " (FILE | - | --soup SIZE) -g N",
    .purpose = "Advance a pattern by N generations and describe the result.",
    .examples = "  ndlife run data/glider.txt --dims 4 -g 6\n"
                "  ndlife run data/acorn.rle -g 5206 -o ash.rle\n"
                "  ndlife run data/gosper-gun.rle -g 120 -o gun.gif\n"
                "  ndlife run data/r-pentomino.rle -g 1200 --trace population.svg\n"
                "  ndlife run data/bays-glider.txt -g 400 -o -\n"
                "  ndlife run --soup 64x64x64 --density 0.1 -g 20 -e opencl --json\n"
                "  ndlife run --soup 256x256 -g 2000 --checkpoint soup.ndl --resume\n",
    .option_groups = STEP_OPTIONS | RECORD_OPTIONS | CHECKPOINT_OPTIONS | INPUT_OPTIONS | SOUP_OPTIONS | PATH_OPTIONS |
                     OUTPUT_OPTIONS | PICTURE_OPTIONS | ENGINE_OPTIONS | PROFILE_OPTIONS,
    .most_operands = 1,
    .fields = OUTCOME_FIELDS ", profile",
    .run = run_generations,
};

const struct command info_command = {
    .name = "info",
    .operands = " (FILE | - | --soup SIZE)",
    .purpose = "Describe a pattern as it stands.",
    .examples = "  ndlife info data/gosper-gun.rle --print population\n",
    .option_groups = INPUT_OPTIONS | SOUP_OPTIONS | PATH_OPTIONS | OUTPUT_OPTIONS | PICTURE_OPTIONS | ENGINE_OPTIONS,
    .most_operands = 1,
    .fields = OUTCOME_FIELDS,
    .run = run_world,
};

const struct command convert_command = {
    .name = "convert",
    .operands = " IN OUT",
    .purpose = "Write a pattern in the format of OUT's extension.",
    .examples = "  ndlife convert data/gosper-gun.rle left-half.csv --window x=0:17\n",
    .option_groups = INPUT_OPTIONS | PATH_OPTIONS | OUTPUT_OPTIONS | PICTURE_OPTIONS | ENGINE_OPTIONS,
    .most_operands = 2,
    .fields = OUTCOME_FIELDS,
    .run = convert,
};
