/* Speed-ups, and the size of soup in a sweep from which a device is faster than the CPU. */
#include "apps/bench/bench.h"

#include <math.h>
#include <string.h>

struct baseline_time {
    double seconds; /* infinite if there is none */
    bool was_stopped;
};

static struct baseline_time time_of(const struct bench *bench, size_t workload, size_t rival, enum baseline baseline) {
    const char *only = baseline == OVER_HASH   ? "cpu-hash"
                       : baseline == OVER_TWIN ? bench->candidates[rival].twin
                                               : NULL;
    if (baseline == OVER_TWIN && !only) return (struct baseline_time){INFINITY, true};
    double finished = INFINITY, stopped = INFINITY;
    for (size_t i = 0; i < bench->candidate_count; i++) {
        const struct candidate *candidate = &bench->candidates[i];
        const struct result *result = result_of(bench, workload, i);
        if (candidate->device || (only && strcmp(candidate->engine, only) != 0)) continue;
        if (result->status == FINISHED) finished = fmin(finished, result->median);
        if (result->status == TOO_SLOW) stopped = fmin(stopped, result->slower_than);
    }
    return isfinite(finished) ? (struct baseline_time){finished, false} : (struct baseline_time){stopped, true};
}

struct speed_up speed_up_of(const struct bench *bench, size_t workload, size_t candidate, enum baseline baseline) {
    const struct result *result = result_of(bench, workload, candidate);
    struct baseline_time time = time_of(bench, workload, candidate, baseline);
    if (result->status != FINISHED || !isfinite(time.seconds) || result->median <= 0) return (struct speed_up){0};
    if (time.was_stopped && time.seconds < result->median) return (struct speed_up){0}; /* either may be the faster */
    return (struct speed_up){time.seconds / result->median, time.was_stopped};
}

struct crossover crossover_of(const struct bench *bench, size_t candidate, enum baseline baseline) {
    struct crossover crossover = {0};
    for (size_t workload = 0; workload < bench->workload_count; workload++) {
        struct baseline_time time = time_of(bench, workload, candidate, baseline);
        const struct result *result = result_of(bench, workload, candidate);
        bool has_time = result->status == FINISHED, baseline_has_time = !time.was_stopped;
        bool wins = has_time && isfinite(time.seconds) && result->median < time.seconds;
        bool loses = baseline_has_time && !wins && (has_time || result->status == TOO_SLOW);
        if (!loses && (!wins || crossover.overtakes)) continue;
        crossover = (struct crossover){true, wins, bench->workloads[workload].first_population};
    }
    return crossover;
}

bool is_noisy(const struct result *result) {
    const double most_spread = 0.25, least_seconds = 1e-3;
    return result->status == FINISHED &&
           (result->most - result->least > most_spread * result->median || result->median < least_seconds);
}

size_t count_results(const struct bench *bench, enum result_status status) {
    size_t count = 0;
    for (size_t i = 0; i < bench->workload_count * bench->candidate_count; i++)
        count += bench->results[i].status == status;
    return count;
}
