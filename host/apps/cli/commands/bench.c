/* bench: runs every candidate on every workload within the time allowed, and prints as it goes. */
#include "apps/bench/bench.h"

#include "apps/cli/command.h"
#include "apps/cli/options/engine_options.h"
#include "apps/cli/terminal/signals.h"
#include "util/clock.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_REPEATS = 3 };

/* The time left is shared evenly among the results to come. Most need little of their share, so one run may take up to
 * twice a share. */
static struct time_limits limits_for(const struct bench *bench, double end, size_t results_left) {
    const struct options *options = bench->options;
    double now = clock_seconds(), share = (end - now) / (double)results_left;
    return (struct time_limits){.repeats = options->repeats.given ? (unsigned)options->repeats.value : DEFAULT_REPEATS,
                                .stepping = fmin(bench->time_limit, 2 * share),
                                .soft = now + share,
                                .hard = end,
                                .profile = options->profile};
}

static const char *reason_not_to_run(const struct bench *bench, size_t workload, size_t candidate, double end) {
    if (bench->candidates[candidate].runs_only_foldable && !bench->workloads[workload].is_foldable)
        return "the start is not flat";
    if (bench->options->sweep && workload && result_of(bench, workload - 1, candidate)->status != FINISHED)
        return "a smaller soup did not finish";
    return clock_seconds() >= end ? SPENT_BUDGET_NOTE : NULL;
}

/* Gives the number of candidates that finished. */
static size_t run_workload(struct bench *bench, size_t workload, double end) {
    size_t finished = 0;
    for (size_t candidate = 0; candidate < bench->candidate_count && !signal_caught(); candidate++) {
        struct result *result = result_of(bench, workload, candidate);
        const char *reason = reason_not_to_run(bench, workload, candidate, end);
        if (reason) {
            result->status = NOT_RUN;
            COPY_TEXT(result->note, reason);
            continue;
        }
        size_t results_left = (bench->workload_count - workload) * bench->candidate_count - candidate;
        struct time_limits limits = limits_for(bench, end, results_left);
        measure(&bench->workloads[workload], &bench->candidates[candidate], &limits, result);
        finished += result->status == FINISHED;
    }
    return finished;
}

static ndlife_status run_all(struct bench *bench, const struct bench_format *format, double started) {
    if (format->begin) format->begin(bench);
    for (size_t workload = 0; workload < bench->workload_count; workload++) {
        TRY(check_printed(stdout));
        size_t finished = run_workload(bench, workload, started + bench->budget);
        if (signal_caught()) {
            complain("interrupted");
            return NDLIFE_CANCELLED;
        }
        if (format->workload) format->workload(bench, workload);
        if (bench->options->sweep && !finished) bench->workload_count = workload + 1;
    }
    if (format->end) format->end(bench);
    return check_printed(stdout);
}

static ndlife_status report_failures(const struct bench *bench) {
    ndlife_status status = NDLIFE_OK;
    for (size_t i = 0; i < bench->workload_count * bench->candidate_count; i++) {
        const struct result *result = &bench->results[i];
        if (result->status != FAILED && result->status != DISAGREED) continue;
        const struct candidate *candidate = &bench->candidates[i % bench->candidate_count];
        complain("%s on %s %s on %s: %s", candidate->engine, candidate->device ? candidate->device->name : "the host",
                 result->status == FAILED ? "failed" : "disagrees", bench->workloads[i / bench->candidate_count].name,
                 result->note);
        status = NDLIFE_DEVICE_FAILURE;
    }
    return status;
}

/* The command's own context is never timed. It holds the user's start, on a native engine. */
static ndlife_status plan(struct bench *bench, ndlife_context *context) {
    const struct options *options = bench->options;
    if (options->csv && options->profile) return REFUSE("CSV has no columns for --profile; use --json");
    TRY(check_charts(context, &options->outputs));
    struct options on_host = *options;
    on_host.engine = "cpu";
    on_host.device = NULL;
    TRY_LIBRARY(context, set_engine_options(context, &on_host));
    TRY(plan_candidates(bench));
    TRY(plan_workloads(bench, context));
    TRY(add_fold_if_it_applies(bench, context));
    TRY(add_hashlife_if_it_applies(bench));
    if (options->time_limit.given) bench->time_limit = (double)options->time_limit.value;
    if (options->time_limit.given || options->repeats.given) bench->budget = INFINITY;
    bench->results = calloc(bench->workload_count * bench->candidate_count, sizeof *bench->results);
    return bench->results ? NDLIFE_OK : out_of_memory();
}

static ndlife_status run_bench(ndlife_context *context, struct options *options) {
    double started = clock_seconds();
    struct bench *bench = calloc(1, sizeof *bench);
    if (!bench) return out_of_memory();
    bench->options = options;
    const struct bench_format *format = wants_report(options) ? &bench_json : options->csv ? &bench_csv : &bench_table;
    ndlife_status status = plan(bench, context);
    if (!status) status = run_all(bench, format, started);
    if (!status) status = save_charts(bench, context);
    if (!status) status = report_failures(bench);
    ndlife_world_free(bench->workloads[0].start);
    for (size_t i = 0; i < bench->candidate_count; i++) ndlife_context_free(bench->candidates[i].context);
    pattern_cells_free(&bench->own_pattern);
    free(bench->results);
    free(bench);
    return status;
}

const struct command bench_command = {
    .name = "bench",
    .operands = " [(FILE | - | --soup SIZE) -g N]",
    .purpose = "Time every engine on every device, and check that they agree. -e takes a list; -o draws an .svg chart.",
    .examples = "  ndlife bench --workloads puzzle4 -e cpu-hash,cpu-tile --csv\n"
                "  ndlife bench data/acorn.rle -g 500 -e cpu\n",
    .option_groups = STEP_OPTIONS | CSV_OPTIONS | INPUT_OPTIONS | SOUP_OPTIONS | COPY_OPTIONS | ENGINE_OPTIONS |
                     PROFILE_OPTIONS | BENCH_OPTIONS | PATH_OPTIONS,
    .sets_engine_options = true,
    .most_operands = 1,
    .fields = PLATFORM_FIELDS ", results, crossovers, answers, gpu_found, agree",
    .run = run_bench,
};
