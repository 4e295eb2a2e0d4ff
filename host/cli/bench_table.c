/* A bench as tables for people, one a workload. */
#include "bench.h"

#include <inttypes.h>
#include <string.h>

struct cell {
    char text[32];
};

static struct cell duration(double seconds) {
    struct cell cell;
    if (seconds >= 0.9995)
        snprintf(cell.text, sizeof cell.text, "%.2f s", seconds);
    else
        snprintf(cell.text, sizeof cell.text, "%.3g %s", seconds * (seconds < 0.9995e-3 ? 1e6 : 1e3),
                 seconds < 0.9995e-3 ? "us" : "ms");
    return cell;
}

static struct cell scaled(double number, double step, const char *const units[5]) {
    size_t unit = 0;
    for (; number >= 999.5 && unit < 4; unit++) number /= step;
    struct cell cell;
    snprintf(cell.text, sizeof cell.text, "%.3g%s", number, units[unit]);
    return cell;
}

static struct cell factor(struct speed_up speed_up) {
    struct cell cell = {"-"};
    if (speed_up.factor > 0)
        snprintf(cell.text, sizeof cell.text, "%s%.*fx", speed_up.is_lower_bound ? ">" : "",
                 speed_up.factor < 10 ? 2 : speed_up.factor < 100, speed_up.factor);
    return cell;
}

static struct cell label(const struct entrant *entrant) {
    struct cell cell;
    if (entrant->device)
        snprintf(cell.text, sizeof cell.text, "%s, %s %u", entrant->engine, entrant->device->info.type,
                 entrant->device->info.index);
    else
        COPY_TEXT(cell.text, entrant->engine);
    return cell;
}

static void print_heading(const struct bench *bench) {
    platform_print(&bench->platform, stdout);
    puts("\nStepping is the median of the runs after a warm-up, and spread is their range over it. The speed-ups\n"
         "compare stepping alone: with cpu-hash, the classic CPU engine, and with the fastest native engine.");
}

#define ROW "  %-16s %9s %7s %5s %8s %9s %9s %9s %9s %9s %9s\n"

static void print_row(const struct bench *bench, size_t workload, size_t entrant) {
    static const char *const counts[] = {"", " k", " M", " G", " T"};
    static const char *const bytes[] = {" B", " KiB", " MiB", " GiB", " TiB"};
    static const char *const verdicts[] = {
        [TOO_SLOW] = "skipped",        [NOT_RUN] = "skipped", [REFUSED] = "refused",
        [NO_MEMORY] = "out of memory", [FAILED] = "FAILED",   [DISAGREED] = "DISAGREES"};
    const struct result *result = result_of(bench, workload, entrant);
    struct cell name = label(&bench->entrants[entrant]), spread, runs;
    if (result->verdict != FINISHED) {
        const char *verdict = verdicts[result->verdict];
        bool says_it = !strncmp(result->note, verdict, strlen(verdict));
        printf("  %-16s %s%s%s\n", name.text, says_it ? "" : verdict, says_it ? "" : ": ", result->note);
        return;
    }
    snprintf(spread.text, sizeof spread.text, "%.0f%%", 100 * (result->most - result->least) / result->median);
    snprintf(runs.text, sizeof runs.text, "%u", result->runs);
    printf(ROW, name.text, duration(result->median).text, result->runs > 1 ? spread.text : "-", runs.text,
           scaled(bench->workloads[workload].cell_generations / result->median, 1000, counts).text,
           factor(speed_up_of(bench, workload, entrant, OVER_HASH)).text,
           factor(speed_up_of(bench, workload, entrant, OVER_FASTEST_NATIVE)).text,
           scaled((double)result->peak_bytes, 1024, bytes).text, duration(result->load).text,
           duration(result->setup).text, duration(result->read_back).text);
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
    const struct workload *workload = &bench->workloads[index];
    printf("\n%s: %s in %uD, %" PRIu64 " generations\n", workload->name,
           workload->rule ? workload->rule : "the default rule", workload_dims(workload), workload->generations);
    printf(ROW, "engine", "stepping", "spread", "runs", "cells/s", "vs hash", "vs native", "memory", "load", "set-up",
           "read back");
    for (size_t entrant = 0; entrant < bench->entrant_count; entrant++) print_row(bench, index, entrant);
    print_agreement(bench, index);
    for (size_t entrant = 0; entrant < bench->entrant_count && bench->options->profile; entrant++) {
        const struct result *result = result_of(bench, index, entrant);
        if (result->verdict != FINISHED || !bench->entrants[entrant].device) continue;
        printf("\n  profile of %s\n", label(&bench->entrants[entrant]).text);
        profile_print(&result->profile, stdout);
    }
}

static void print_crossover(const struct bench *bench, size_t entrant, enum baseline baseline) {
    const char *rival = baseline == OVER_HASH ? "cpu-hash" : "the fastest native engine";
    struct crossover crossover = crossover_of(bench, entrant, baseline);
    printf("%s: ", label(&bench->entrants[entrant]).text);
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
