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
    puts("\nStepping is the median of the runs after a warm-up, and spread is their range over it. The speed-ups\n"
         "compare stepping alone: with cpu-hash, the classic CPU engine, and with the fastest native engine.");
}

#define ROW "  %-16s %9s %7s %5s %8s %9s %9s %9s %9s %9s %9s\n"

static void print_row(const struct bench *bench, size_t workload, size_t candidate) {
    static const char *const status_names[] = {
        [TOO_SLOW] = "skipped",        [NOT_RUN] = "skipped", [REFUSED] = "refused",
        [NO_MEMORY] = "out of memory", [FAILED] = "FAILED",   [DISAGREED] = "DISAGREES"};
    const struct result *result = result_of(bench, workload, candidate);
    struct label name = candidate_label(&bench->candidates[candidate]), spread = {""}, runs = {""};
    if (result->status != FINISHED) {
        const char *status = status_names[result->status];
        bool says_it = !strncmp(result->note, status, strlen(status));
        print_line(stdout, "  %-16s %s%s%s", name.text, says_it ? "" : status, says_it ? "" : ": ", result->note);
        return;
    }
    label_add(&spread, "%.0f%%", 100 * (result->most - result->least) / result->median);
    label_add(&runs, "%u", result->runs);
    printf(ROW, name.text, label_of_duration(result->median).text, result->runs > 1 ? spread.text : "-", runs.text,
           label_of_amount(rate_of(bench, workload, candidate)).text,
           factor(speed_up_of(bench, workload, candidate, OVER_HASH)).text,
           factor(speed_up_of(bench, workload, candidate, OVER_FASTEST_NATIVE)).text,
           label_of_bytes((double)result->peak_bytes).text, label_of_duration(result->load).text,
           label_of_duration(result->setup).text, label_of_duration(result->read_back).text);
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
    printf(ROW, "engine", "stepping", "spread", "runs", "cells/s", "vs hash", "vs native", "memory", "load", "set-up",
           "read back");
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
    if (!bench->options->sweep) return;
    puts(bench->platform.device_count ? "" : "\nNo OpenCL engine ran, so no device overtook the CPU.");
    for (size_t candidate = 0; candidate < bench->candidate_count; candidate++)
        for (enum baseline baseline = 0; baseline < BASELINES && bench->candidates[candidate].device; baseline++)
            print_crossover(bench, candidate, baseline);
}

const struct bench_format bench_table = {print_heading, print_workload, print_crossovers};
