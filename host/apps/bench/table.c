/* The results of a bench for people to read: one table for each workload. */
#include "apps/bench/bench.h"
#include "apps/cli/terminal/printable.h"

#include <inttypes.h>
#include <string.h>

static struct label factor(struct speed_up speed_up) {
    struct label label = {"-"};
    if (speed_up.factor > 0)
        snprintf(label.text, sizeof label.text, "%s%.*fx", speed_up.is_lower_bound ? ">" : "",
                 speed_up.factor < 10 ? 2 : speed_up.factor < 100, speed_up.factor);
    return label;
}

static void print_heading(const struct bench *bench) {
    platform_print(&bench->platform, stdout);
    puts("\nStepping is the median of the runs after a warm-up. An OpenCL engine's twin is the native engine that\n"
         "stores cells in the same way.");
    puts(bench->options->details
             ? "Spread is the range of the runs over their median. The other speed-ups are over cpu-hash, the classic\n"
               "CPU engine, and over the fastest native engine."
             : "--details adds more columns.");
}

#define COLUMNS "  %-16s %9s %9s %9s"
#define DETAILS " %7s %5s %8s %9s %9s %9s %9s"

static void print_details(const struct bench *bench, size_t workload, size_t candidate) {
    const struct result *result = result_of(bench, workload, candidate);
    struct label spread = {""}, runs = {""};
    label_add(&spread, "%.0f%%", 100 * (result->most - result->least) / result->median);
    label_add(&runs, "%u", result->runs);
    printf(DETAILS, result->runs > 1 ? spread.text : "-", runs.text,
           factor(speed_up_of(bench, workload, candidate, OVER_HASH)).text,
           factor(speed_up_of(bench, workload, candidate, OVER_FASTEST_NATIVE)).text,
           label_of_duration(result->load).text, label_of_duration(result->setup).text,
           label_of_duration(result->read_back).text);
}

/* The last column, and after it any reason to doubt the time. */
static void print_twin(const struct bench *bench, size_t workload, size_t candidate) {
    const struct result *result = result_of(bench, workload, candidate);
    struct speed_up speed_up = speed_up_of(bench, workload, candidate, OVER_TWIN);
    struct label twin = {""};
    if (speed_up.factor > 0) label_add(&twin, "%s %s", factor(speed_up).text, bench->candidates[candidate].twin);
    if (result->runs == 1)
        printf("  %-17s  %sone run", twin.text, is_noisy(result) ? "noisy: " : "");
    else if (is_noisy(result))
        printf("  %-17s  noisy: %s to %s", twin.text, label_of_duration(result->least).text,
               label_of_duration(result->most).text);
    else if (*twin.text)
        printf("  %s", twin.text);
    putchar('\n');
}

static void print_row(const struct bench *bench, size_t workload, size_t candidate) {
    static const char *const status_names[] = {
        [TOO_SLOW] = "skipped",        [NOT_RUN] = "skipped", [REFUSED] = "refused",
        [NO_MEMORY] = "out of memory", [FAILED] = "FAILED",   [DISAGREED] = "DISAGREES"};
    const struct result *result = result_of(bench, workload, candidate);
    struct label name = candidate_label(&bench->candidates[candidate]);
    if (bench->candidates[candidate].runs_only_foldable && !bench->workloads[workload].is_foldable) return;
    if (result->status != FINISHED) {
        const char *status = status_names[result->status];
        bool says_it = !strncmp(result->note, status, strlen(status));
        print_line(stdout, "  %-16s %s%s%s", name.text, says_it ? "" : status, says_it ? "" : ": ", result->note);
        return;
    }
    printf(COLUMNS, name.text, label_of_duration(result->median).text,
           label_of_amount(rate_of(bench, workload, candidate)).text, label_of_bytes((double)result->peak_bytes).text);
    if (bench->options->details) print_details(bench, workload, candidate);
    print_twin(bench, workload, candidate);
}

static void print_agreement(const struct bench *bench, size_t index) {
    const struct workload *workload = &bench->workloads[index];
    const struct result *last = NULL;
    unsigned finished = 0;
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++) {
        const struct result *result = result_of(bench, index, candidate);
        if (result->status != FINISHED) continue;
        finished++;
        last = result;
    }
    if (!last) return;
    printf("  %" PRIu64 " cells became %" PRIu64 "; digest %016" PRIx64 " from %u engine%s%s\n",
           workload->first_population, last->population, last->digest, finished, finished == 1 ? "" : "s",
           workload->digest_is_known ? ", as known"
           : finished == 1           ? ", so not checked"
                                     : "");
}

static void print_workload(const struct bench *bench, size_t index) {
    putchar('\n');
    print_line(stdout, "%s", workload_title(&bench->workloads[index]).text);
    printf(COLUMNS, "engine", "stepping", "cells/s", "memory");
    if (bench->options->details)
        printf(DETAILS, "spread", "runs", "vs hash", "vs native", "load", "set-up", "read back");
    puts(bench->platform.device_count ? "  speed vs twin" : "");
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++) print_row(bench, index, candidate);
    print_agreement(bench, index);
    for (size_t candidate = 0; candidate < bench->candidate_count && bench->options->profile; candidate++) {
        const struct result *result = result_of(bench, index, candidate);
        if (result->status != FINISHED || !bench->candidates[candidate].device) continue;
        printf("\n  profile of %s\n", candidate_label(&bench->candidates[candidate]).text);
        profile_print(&result->profile, stdout);
    }
}

static void print_crossover(const struct bench *bench, size_t candidate, enum baseline baseline) {
    const char *baseline_name = baseline == OVER_HASH ? "cpu-hash" : "the fastest native engine";
    struct crossover crossover = crossover_of(bench, candidate, baseline);
    printf("%s: ", candidate_label(&bench->candidates[candidate]).text);
    if (!crossover.was_compared)
        printf("could not be compared with %s\n", baseline_name);
    else if (crossover.overtakes)
        printf("overtakes %s from %" PRIu64 " starting cells\n", baseline_name, crossover.population);
    else
        printf("did not overtake %s; still behind at %" PRIu64 " starting cells\n", baseline_name,
               crossover.population);
}

static void print_crossovers(const struct bench *bench) {
    puts(bench->platform.device_count ? "" : "\nNo OpenCL engine ran, so no device overtook the CPU.");
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++) {
        if (!bench->candidates[candidate].device) continue;
        print_crossover(bench, candidate, OVER_HASH);
        print_crossover(bench, candidate, OVER_FASTEST_NATIVE);
    }
}

static void print_answers(const struct bench *bench) {
    const char *remark = hardware_remark(&bench->platform);
    putchar('\n');
    if (remark) puts(remark);
    for (size_t workload = 0; workload < bench->workload_count; workload++)
        print_line(stdout, "%s: %s", bench->workloads[workload].name, workload_answer(bench, workload).text);
    if (bench->options->sweep) print_crossovers(bench);
}

const struct bench_format bench_table = {print_heading, print_workload, print_answers};
