/* A bench as tables for people, one a workload. */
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

static void print_row(const struct bench *bench, size_t workload, size_t entrant) {
    static const char *const verdicts[] = {
        [TOO_SLOW] = "skipped",        [NOT_RUN] = "skipped", [REFUSED] = "refused",
        [NO_MEMORY] = "out of memory", [FAILED] = "FAILED",   [DISAGREED] = "DISAGREES"};
    const struct result *result = result_of(bench, workload, entrant);
    struct label name = entrant_label(&bench->entrants[entrant]), spread, runs;
    if (result->verdict != FINISHED) {
        const char *verdict = verdicts[result->verdict];
        bool says_it = !strncmp(result->note, verdict, strlen(verdict));
        print_line(stdout, "  %-16s %s%s%s", name.text, says_it ? "" : verdict, says_it ? "" : ": ", result->note);
        return;
    }
    snprintf(spread.text, sizeof spread.text, "%.0f%%", 100 * (result->most - result->least) / result->median);
    snprintf(runs.text, sizeof runs.text, "%u", result->runs);
    printf(ROW, name.text, duration_label(result->median).text, result->runs > 1 ? spread.text : "-", runs.text,
           count_label(rate_of(bench, workload, entrant)).text,
           factor(speed_up_of(bench, workload, entrant, OVER_HASH)).text,
           factor(speed_up_of(bench, workload, entrant, OVER_FASTEST_NATIVE)).text,
           bytes_label((double)result->peak_bytes).text, duration_label(result->load).text,
           duration_label(result->setup).text, duration_label(result->read_back).text);
}

static void print_agreement(const struct bench *bench, size_t index) {
    const struct workload *workload = &bench->workloads[index];
    const struct result *last = NULL;
    unsigned finishers = 0;
    for (size_t entrant = 0; entrant < bench->entrant_count; entrant++) {
        const struct result *result = result_of(bench, index, entrant);
        if (result->verdict != FINISHED) continue;
        finishers++;
        last = result;
    }
    if (!last) return;
    printf("  %" PRIu64 " cells became %" PRIu64 "; digest %016" PRIx64 " from %u engine%s%s\n",
           workload->first_population, last->population, last->digest, finishers, finishers == 1 ? "" : "s",
           workload->digest_is_known ? ", as known"
           : finishers == 1          ? ", so not checked"
                                     : "");
}

static void print_workload(const struct bench *bench, size_t index) {
    putchar('\n');
    print_line(stdout, "%s", workload_title(&bench->workloads[index]).text);
    printf(ROW, "engine", "stepping", "spread", "runs", "cells/s", "vs hash", "vs native", "memory", "load", "set-up",
           "read back");
    for (size_t entrant = 0; entrant < bench->entrant_count; entrant++) print_row(bench, index, entrant);
    print_agreement(bench, index);
    for (size_t entrant = 0; entrant < bench->entrant_count && bench->options->profile; entrant++) {
        const struct result *result = result_of(bench, index, entrant);
        if (result->verdict != FINISHED || !bench->entrants[entrant].device) continue;
        printf("\n  profile of %s\n", entrant_label(&bench->entrants[entrant]).text);
        profile_print(&result->profile, stdout);
    }
}

static void print_crossover(const struct bench *bench, size_t entrant, enum baseline baseline) {
    const char *rival = baseline == OVER_HASH ? "cpu-hash" : "the fastest native engine";
    struct crossover crossover = crossover_of(bench, entrant, baseline);
    printf("%s: ", entrant_label(&bench->entrants[entrant]).text);
    if (!crossover.was_compared)
        printf("could not be compared with %s\n", rival);
    else if (crossover.overtakes)
        printf("overtakes %s from %" PRIu64 " starting cells\n", rival, crossover.population);
    else
        printf("did not overtake %s; still behind at %" PRIu64 " starting cells\n", rival, crossover.population);
}

static void print_crossovers(const struct bench *bench) {
    if (!bench->options->sweep) return;
    puts(bench->platform.device_count ? "" : "\nNo OpenCL engine ran, so no device overtook the CPU.");
    for (size_t entrant = 0; entrant < bench->entrant_count; entrant++)
        for (enum baseline baseline = 0; baseline < BASELINES && bench->entrants[entrant].device; baseline++)
            print_crossover(bench, entrant, baseline);
}

const struct bench_format bench_table = {print_heading, print_workload, print_crossovers};
