/* One candidate's runs of one workload: a warm-up, then timed repeats, each from a fresh start. */
#include "apps/bench/bench.h"
#include "apps/cli/terminal/console.h"
#include "apps/cli/terminal/signals.h"
#include "util/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum phase { LOAD, SETUP, STEPPING, READ_BACK, PHASES };

struct trial {
    struct workload *workload;
    struct candidate *candidate;
    const struct time_limits *limits;
    struct result *result;
    ndlife_world *world;
    enum phase phase;
    double phase_began, deadline;
    double seconds[PHASES][1 + MOST_REPEATS]; /* by run; run 0 is the warm-up */
    unsigned run;
};

static bool must_stop(void *user) {
    return signal_caught() || clock_seconds() > ((const struct trial *)user)->deadline;
}

static void begin_phase(struct trial *trial, enum phase phase) {
    trial->phase = phase;
    trial->phase_began = clock_seconds();
    trial->deadline = trial->limits->hard;
    if (phase == STEPPING) trial->deadline = fmin(trial->deadline, trial->phase_began + trial->limits->stepping);
}

static double end_phase(struct trial *trial) {
    trial->deadline = trial->limits->hard;
    return trial->seconds[trial->phase][trial->run] = clock_seconds() - trial->phase_began;
}

static ndlife_status copy_cells(struct trial *trial) {
    enum { BATCH_NUMBERS = 1 << 14 };
    int64_t cells[BATCH_NUMBERS];
    uint8_t states[BATCH_NUMBERS];
    bool has_states = ndlife_world_states(trial->world) > 2;
    ndlife_cursor *cursor;
    ndlife_status reading = ndlife_world_read(trial->workload->start, NULL, NULL, &cursor), adding = NDLIFE_OK;
    for (size_t count = 1; !reading && !adding && count;) {
        reading =
            ndlife_cursor_next_states(cursor, cells, states, BATCH_NUMBERS / workload_dims(trial->workload), &count);
        if (!reading)
            adding = must_stop(trial) ? NDLIFE_CANCELLED
                                      : ndlife_world_add_states(trial->world, cells, has_states ? states : NULL, count);
    }
    ndlife_cursor_free(cursor);
    if (reading) COPY_TEXT(trial->result->note, "the start could not be read back");
    return reading ? reading : adding;
}

static ndlife_status load(struct trial *trial) {
    const struct workload *workload = trial->workload;
    if (workload->kind == OWN_WORLD && !strcmp(ndlife_world_engine(workload->start), "hashlife")) {
        /* A tree is handed over whole, since its cells may be too many to list. */
        TRY(ndlife_world_transform(trial->candidate->context, workload->start, NULL, &trial->world));
        ndlife_world_set_generation(trial->world, 0);
        return NDLIFE_OK;
    }
    TRY(ndlife_world_new(trial->candidate->context, workload_dims(workload), workload->rule, &trial->world));
    return workload->kind == OWN_WORLD ? copy_cells(trial) : describe_start(workload, trial->world);
}

/* Sums the population before each generation, interpolating linearly between samples. */
static ndlife_status count_work(struct trial *trial) {
    enum { SAMPLES = 64 };
    begin_phase(trial, LOAD); /* not STEPPING, whose time limit does not allow for the stops to count */
    TRY(load(trial));
    struct workload *workload = trial->workload;
    uint64_t stride = (workload->generations - 1) / SAMPLES + 1, before, after;
    TRY(ndlife_world_population(trial->world, &before));
    workload->first_population = before;
    workload->cell_generations = 0;
    for (uint64_t left = workload->generations; left; left -= stride, before = after) {
        if (stride > left) stride = left;
        TRY(ndlife_world_step(trial->world, stride));
        TRY(ndlife_world_population(trial->world, &after));
        workload->cell_generations +=
            (double)stride * (double)before + ((double)after - (double)before) * (double)(stride - 1) / 2;
    }
    workload->is_counted = true;
    return NDLIFE_OK;
}

static void check_digest(struct workload *workload, struct result *result) {
    if (!workload->has_digest) workload->digest = result->digest;
    workload->has_digest = true;
    if (result->digest == workload->digest) return;
    result->status = DISAGREED;
    snprintf(result->note, sizeof result->note, "digest %016" PRIx64 ", but %s %016" PRIx64, result->digest,
             workload->digest_is_known ? "the known one is" : "the first run to finish gave", workload->digest);
}

static ndlife_status run_once(struct trial *trial) {
    ndlife_context *context = trial->candidate->context;
    struct result *result = trial->result;
    uint64_t generations = trial->workload->generations;
    bool profiles = trial->limits->profile && trial->run;
    ndlife_take_peak_memory(context);
    begin_phase(trial, LOAD);
    TRY(load(trial));
    end_phase(trial);

    begin_phase(trial, SETUP);
    TRY(ndlife_world_prepare(trial->world, generations));
    end_phase(trial);

    if (profiles) TRY(profile_begin(context));
    begin_phase(trial, STEPPING);
    TRY(ndlife_world_step(trial->world, generations));
    double seconds = end_phase(trial);
    result->peak_bytes = ndlife_take_peak_memory(context);

    trial->phase = READ_BACK;
    if (profiles) TRY(profile_end(context, generations, seconds, &result->profile));
    begin_phase(trial, READ_BACK);
    TRY(ndlife_world_digest(trial->world, &result->digest));
    end_phase(trial);
    check_digest(trial->workload, result);
    return ndlife_world_population(trial->world, &result->population);
}

static void record_failure(const struct trial *trial, ndlife_status status) {
    struct result *result = trial->result;
    if (status != NDLIFE_CANCELLED) {
        bool has_no_digest = status == NDLIFE_OUT_OF_RANGE && trial->phase == READ_BACK;
        result->status = status == NDLIFE_BAD_INPUT || has_no_digest ? REFUSED
                         : status == NDLIFE_OUT_OF_MEMORY            ? NO_MEMORY
                                                                     : FAILED;
        if (!*result->note) COPY_TEXT(result->note, ndlife_message(trial->candidate->context));
    } else if (trial->run > 1) {
        return; /* keep the repeats that finished */
    } else if (trial->phase == STEPPING && trial->deadline > trial->phase_began) {
        result->status = TOO_SLOW;
        result->slower_than = trial->deadline - trial->phase_began;
        snprintf(result->note, sizeof result->note, "at generation %" PRIu64 " after the time limit of %.3g s",
                 ndlife_world_generation(trial->world), result->slower_than);
    } else {
        result->status = NOT_RUN;
        COPY_TEXT(result->note, SPENT_BUDGET_NOTE);
    }
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the array. */
static double median_of(double *seconds, unsigned count) {
    qsort(seconds, count, sizeof *seconds, compare_seconds);
    return (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
}

static void summarise(struct trial *trial) {
    struct result *result = trial->result;
    unsigned runs = result->runs = trial->run - 1;
    result->first_setup = trial->seconds[SETUP][0];
    result->load = median_of(trial->seconds[LOAD] + 1, runs);
    result->setup = median_of(trial->seconds[SETUP] + 1, runs);
    result->read_back = median_of(trial->seconds[READ_BACK] + 1, runs);
    result->median = median_of(trial->seconds[STEPPING] + 1, runs);
    result->least = trial->seconds[STEPPING][1];
    result->most = trial->seconds[STEPPING][runs];
}

/* Returns whether the candidate should make further runs. */
static bool attempt(struct trial *trial, ndlife_status (*work)(struct trial *trial)) {
    ndlife_status status = work(trial);
    if (status) record_failure(trial, status);
    ndlife_world_free(trial->world);
    trial->world = NULL;
    return !status && trial->result->status == FINISHED;
}

static void run_all(struct trial *trial) {
    if (!attempt(trial, run_once)) return;
    double counting_began = clock_seconds();
    if (!trial->workload->is_counted && !attempt(trial, count_work)) return;
    /* Building kernels and counting happen only once, so their time is not taken from the repeats. */
    double last_start = trial->limits->soft + trial->seconds[SETUP][0] + clock_seconds() - counting_began;
    for (trial->run = 1; trial->run <= trial->limits->repeats; trial->run++)
        if ((trial->run > 1 && clock_seconds() > last_start) || !attempt(trial, run_once)) return;
}

void measure(struct workload *workload, struct candidate *candidate, const struct time_limits *limits,
             struct result *result) {
    struct trial trial = {.workload = workload, .candidate = candidate, .limits = limits, .result = result};
    *result = (struct result){.status = FINISHED, .profile.copy_rate = candidate->copy_rate};
    ndlife_set_cancel(candidate->context, must_stop, &trial);
    run_all(&trial);
    ndlife_set_cancel(candidate->context, NULL, NULL);
    candidate->copy_rate = result->profile.copy_rate;
    if (result->status == FINISHED) summarise(&trial);
}
