/* search: the objects that many soups leave. */
#include "apps/cli/commands/search.h"

#include "apps/cli/command.h"
#include "apps/cli/options/engine_options.h"
#include "apps/cli/options/paths.h"
#include "apps/cli/options/start.h"
#include "apps/cli/records/outputs.h"
#include "apps/cli/reports/search_summary.h"
#include "apps/cli/terminal/shell_word.h"
#include "apps/cli/terminal/signals.h"
#include "util/clock.h"
#include "util/label.h"

#include <strings.h>
#include <unistd.h>

struct job {
    ndlife_context *context;
    const struct options *options;
    ndlife_search *search;
    ndlife_output *sheets[MOST_OUTPUTS]; /* null where the output is JSON */
    bool has_started;
    uint64_t resumed_soups;
    double started, soups_a_second;
};

ndlife_status check_soup_options(const struct options *options, const char *command) {
    if (!options->soup.axes) return REFUSE("%s needs --soup SIZE, such as 16x16 or 8x8x8", command);
    if (!options->seeds.given) return REFUSE("%s needs --seeds A:B, such as 1:1000", command);
    const char *engine = options->engine ? options->engine : "auto",
               *place = engine_is_native(engine) ? "cpu" : "opencl";
    if (strcmp(engine, "auto") != 0 && strcmp(engine, place) != 0)
        complain("warning: %s has kernels of its own, so '-e %s' means only '-e %s'", command, engine, place);
    return NDLIFE_OK;
}

/* ---- Outputs ---- */

static bool is_sheet(const char *path) {
    return !strcasecmp(path_extension(path), "png");
}

static bool is_json(const char *path) {
    size_t length = strlen(path), tail = strlen(".json.gz");
    return !strcasecmp(path_extension(path), "json") ||
           (length > tail && !strcasecmp(path + length - tail, ".json.gz"));
}

/* `-o -` is another way to say --json. */
static ndlife_status take_standard_output(struct options *options) {
    struct path_list *outputs = &options->outputs;
    size_t files = 0;
    for (size_t i = 0; i < outputs->count; i++)
        if (!path_is_standard_output(outputs->paths[i])) outputs->paths[files++] = outputs->paths[i];
    if (files == outputs->count) return NDLIFE_OK;
    outputs->count = files;
    options->json = true;
    return options->csv || options->print ? REFUSE("-o - prints the JSON, so it goes with neither --csv nor --print")
                                          : NDLIFE_OK;
}

static ndlife_status check_options(const struct options *options) {
    const char *misplaced = options->checkpoint ? NULL : options_first_given(options, CHECKPOINT_OPTIONS);
    if (misplaced) return REFUSE("--%s needs --checkpoint PATH", misplaced);
    const char *unused = options_first_given(options, PICTURE_OPTIONS);
    for (size_t i = 0; i < options->outputs.count; i++) {
        const char *path = options->outputs.paths[i];
        if (!is_sheet(path) && !is_json(path))
            return REFUSE("%s: a search writes .json, or a sheet of pictures as .png; --csv and --json print", path);
        if (options->checkpoint && paths_clash(options->checkpoint, path, STDOUT_FILENO))
            return REFUSE("%s cannot be both the checkpoint and an output; the checkpoint holds the result too", path);
        if (is_sheet(path)) unused = NULL;
    }
    if (unused) complain("warning: --%s has no effect without a .png output", unused);
    return NDLIFE_OK;
}

static ndlife_status open_outputs(struct job *job) {
    const struct path_list *outputs = &job->options->outputs;
    unsigned dims = ndlife_search_summarise(job->search)->settings.dims;
    for (size_t i = 0; i < outputs->count; i++) {
        if (is_sheet(outputs->paths[i])) {
            TRY_LIBRARY(job->context, ndlife_output_open(job->context, outputs->paths[i], NULL, dims, &job->sheets[i]));
            TRY_LIBRARY(job->context, style_picture(job->sheets[i], job->options));
        } else if (!path_is_stream(outputs->paths[i])) {
            TRY_LIBRARY(job->context, ndlife_write_file(job->context, outputs->paths[i], NULL, 0));
        }
    }
    return NDLIFE_OK;
}

static ndlife_status write_output(struct job *job, size_t index) {
    if (!job->sheets[index]) return ndlife_search_save(job->search, job->options->outputs.paths[index]);
    TRY(ndlife_output_write_sheet(job->sheets[index], job->search));
    return ndlife_output_commit(job->sheets[index]);
}

/* One failure stops neither the other outputs nor the summary. */
static ndlife_status write_outputs(struct job *job) {
    ndlife_status failure = NDLIFE_OK;
    for (size_t i = 0; i < job->options->outputs.count; i++) {
        ndlife_status status = explain(job->context, write_output(job, i));
        if (!failure) failure = status;
    }
    return failure;
}

/* ---- Merging ---- */

static ndlife_status merge_file(struct job *job, const char *path) {
    ndlife_search *part;
    TRY_LIBRARY(job->context, ndlife_search_load(job->context, path, &part));
    ndlife_status status = ndlife_search_merge(job->search, part);
    ndlife_search_free(part);
    const struct options *options = job->options;
    if (status)
        complain("cannot merge %s%s with %s: %s", options->operands[0],
                 path == options->operands[1] ? "" : " and those after it", path, ndlife_message(job->context));
    return status;
}

static ndlife_status merge(struct job *job) {
    const struct options *options = job->options;
    const char *misplaced =
        options_first_given(options, RULE_OPTIONS | SOUP_OPTIONS | SEARCH_OPTIONS | CHECKPOINT_OPTIONS);
    if (misplaced) return REFUSE("--merge takes its settings from the files, so it has no use for --%s", misplaced);
    if (!options->operand_count)
        return REFUSE("--merge needs the files of saved searches, as in --merge a.json b.json");
    TRY_LIBRARY(job->context, ndlife_search_load(job->context, options->operands[0], &job->search));
    for (int i = 1; i < options->operand_count; i++) TRY(merge_file(job, options->operands[i]));
    return open_outputs(job);
}

/* ---- Running ---- */

static void note_rate(struct job *job, uint64_t soups) {
    job->soups_a_second = (double)(soups - job->resumed_soups) / (clock_seconds() - job->started);
}

/* The first report comes before any soup is run. */
static void show_progress(void *user, uint64_t soups, uint64_t objects) {
    struct job *job = user;
    if (!job->has_started) {
        job->has_started = true;
        job->resumed_soups = soups;
        job->started = clock_seconds();
        return;
    }
    note_rate(job, soups);
    double all = (double)(job->options->seeds.last - job->options->seeds.first) + 1;
    progress_draw((double)soups / all, "%s soups  %s objects  %s soups/s", label_of_count(soups).text,
                  label_of_amount((double)objects).text, label_of_amount(job->soups_a_second).text);
}

static ndlife_status run_soups(struct job *job, search_prepare_fn *prepare) {
    ndlife_context *context = job->context;
    const struct options *options = job->options;
    if (options->operand_count) return REFUSE("unexpected argument '%s'; files need --merge", options->operands[0]);
    TRY(check_soup_options(options, "search"));
    ndlife_search_settings settings = start_search_settings(options, options->rule);
    TRY_LIBRARY(context, ndlife_search_new(context, &settings, &job->search));
    unsigned dims = ndlife_search_summarise(job->search)->settings.dims;
    if (options->rule) TRY_LIBRARY(context, ndlife_rule_check(context, options->rule, dims));
    TRY(open_outputs(job));
    if (prepare) TRY_LIBRARY(context, prepare(job->search));
    ndlife_set_progress(context, show_progress, job);
    uint64_t first = options->seeds.first, last = options->seeds.last;
    ndlife_status status = options->checkpoint ? ndlife_search_run_saving(job->search, first, last, options->checkpoint,
                                                                          options->resume, options->checkpoint_every)
                                               : ndlife_search_run(job->search, first, last);
    progress_end(context);
    note_rate(job, ndlife_search_summarise(job->search)->soups);
    return explain(context, status);
}

/* Saves to a new file in the current folder. */
static void rescue(struct job *job) {
    struct label path = {"ndlife-rescue-search.json"};
    for (unsigned copy = 2; !access(path.text, F_OK); copy++)
        snprintf(path.text, sizeof path.text, "ndlife-rescue-search-%u.json", copy);
    if (!explain(job->context, ndlife_search_save(job->search, path.text)))
        complain("the soups that were finished are kept in %s; --checkpoint %s --resume goes on from it", path.text,
                 path.text);
}

static void keep_after(struct job *job, ndlife_status failure) {
    const char *checkpoint = job->options->checkpoint;
    signals_hold();
    if (checkpoint && failure != NDLIFE_IO_FAILURE)
        complain("saved %s soups in %s; to go on, repeat the command with --resume",
                 label_of_count(ndlife_search_summarise(job->search)->soups).text, shell_word(checkpoint).text);
    else
        rescue(job);
    signals_release();
}

static ndlife_status execute(struct job *job, search_prepare_fn *prepare) {
    TRY(check_options(job->options));
    ndlife_status status = job->options->merge ? merge(job) : run_soups(job, prepare);
    bool has_new_soups = job->has_started && ndlife_search_summarise(job->search)->soups > job->resumed_soups;
    if (status && has_new_soups) keep_after(job, status);
    TRY(status);
    status = write_outputs(job);
    if (status && has_new_soups && !job->options->checkpoint) keep_after(job, status);
    TRY(print_search(job->context, job->options, job->search, job->soups_a_second));
    return status;
}

static void remove_temporaries(void *user) {
    struct job *job = user;
    for (size_t i = 0; i < MOST_OUTPUTS; i++) ndlife_output_remove_temporaries(job->sheets[i]);
}

ndlife_status search_with(ndlife_context *context, struct options *options, search_prepare_fn *prepare) {
    TRY(take_standard_output(options));
    struct job job = {.context = context, .options = options};
    signals_set_cleanup(remove_temporaries, &job);
    ndlife_status status = execute(&job, prepare);
    signals_set_cleanup(NULL, NULL);
    for (size_t i = 0; i < MOST_OUTPUTS; i++) ndlife_output_free(job.sheets[i]);
    ndlife_search_free(job.search);
    return status;
}

static ndlife_status search(ndlife_context *context, struct options *options) {
    return search_with(context, options, NULL);
}

const struct command search_command = {
    .name = "search",
    .operands = " (--soup SIZE --seeds A:B | --merge FILE...)",
    .purpose = "Run many soups until each settles, and count the objects that they leave.",
    .examples = "  ndlife search --soup 16x16 --seeds 1:1000 -o life.json -o life.png\n"
                "  ndlife search --soup 8x8x8 -r 4555 --density 0.25 --symmetry mirror-x --seeds 1:1000 --csv\n"
                "  ndlife search --merge life.json --print soups\n",
    .option_groups = RULE_OPTIONS | SOUP_OPTIONS | SEARCH_OPTIONS | MERGE_OPTIONS | PATH_OPTIONS | PICTURE_OPTIONS |
                     CHECKPOINT_OPTIONS | ENGINE_OPTIONS | CSV_OPTIONS,
    .most_operands = INT_MAX,
    .fields = "format, version, rule, dims, soup, density, symmetry, max_generations, max_population, seeds, soups, "
              "died, settled, unsettled, exploded, verdict, growth, fates, objects",
    .run = search,
};
