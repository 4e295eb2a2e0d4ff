/* What the files of `ndlife bench` share. Each candidate runs each workload, which gives a result. */
#ifndef NDLIFE_APPS_BENCH_BENCH_H
#define NDLIFE_APPS_BENCH_BENCH_H

#include "apps/bench/platform.h"
#include "apps/cli/options/start.h"
#include "apps/cli/reports/profile.h"
#include "util/label.h"

#include <limits.h>

enum { MOST_WORKLOADS = 32, MOST_ENGINES = 8, MOST_CANDIDATES = MOST_ENGINES * MOST_DEVICES, MOST_REPEATS = 1000 };

struct workload {
    char name[PATH_MAX];
    enum { SOUP, SWARM, OWN_WORLD } kind;
    ndlife_world *start;   /* the user's own; a swarm's is never made */
    struct soup_size size; /* of a swarm, only the axes */
    double density;
    const int64_t *pattern;
    const uint8_t *pattern_states; /* null if all are live */
    size_t pattern_cells;
    ndlife_orientation orientation;
    uint64_t seed, copies, spread;
    const char *rule;
    uint64_t generations;
    bool is_foldable;

    bool has_digest;
    bool digest_is_known; /* it came from the table of workloads, not from the first candidate to finish */
    uint64_t digest;

    /* From the first candidate to finish, so that all are rated on the same work. */
    bool is_counted;
    uint64_t first_population;
    double cell_generations; /* the sum of the populations that were stepped */
};

/* An engine on a device. */
struct candidate {
    const char *engine;
    const char *twin;                        /* of an OpenCL engine: the native one that stores cells as it does */
    const struct device_description *device; /* null for a native engine */
    ndlife_context *context;
    double copy_rate; /* of its device, once that is measured */
    bool runs_only_foldable;
};

enum result_status { FINISHED, TOO_SLOW, NOT_RUN, REFUSED, NO_MEMORY, FAILED, DISAGREED };

struct result {
    enum result_status status;
    char note[1024];
    unsigned runs;
    double median, least, most; /* of the stepping */
    double slower_than;         /* how long a TOO_SLOW run stepped before it was stopped */
    double load, setup, first_setup, read_back;
    uint64_t population, digest, peak_bytes;
    struct profile profile;
};

struct bench {
    const struct options *options;
    struct platform platform;
    size_t workload_count, candidate_count;
    struct workload workloads[MOST_WORKLOADS];
    struct candidate candidates[MOST_CANDIDATES];
    struct result *results;
    struct pattern_cells own_pattern;
    double time_limit; /* for one run's stepping */
    double budget;     /* for the whole bench; infinite if there is none */
};

static inline struct result *result_of(const struct bench *bench, size_t workload, size_t candidate) {
    return &bench->results[workload * bench->candidate_count + candidate];
}

/* Live cells a second, of a result that finished. */
static inline double rate_of(const struct bench *bench, size_t workload, size_t candidate) {
    return bench->workloads[workload].cell_generations / result_of(bench, workload, candidate)->median;
}

static inline unsigned workload_dims(const struct workload *workload) {
    return workload->start ? ndlife_world_dims(workload->start) : workload->size.axes;
}

/* workloads.c and candidates.c. The user's own start is loaded into the context. */
ndlife_status plan_workloads(struct bench *bench, ndlife_context *context);
/* Adds a soup or a swarm to the world. */
ndlife_status describe_start(const struct workload *workload, ndlife_world *world);
ndlife_status plan_candidates(struct bench *bench);
/* Unless -e lists the engines, fold runs only the workloads that the library would choose it for. Call this once the
 * workloads are planned, with a context whose engine is "cpu". */
ndlife_status add_fold_if_it_applies(struct bench *bench, ndlife_context *context);
/* Likewise hashlife runs only when -g is long, as that of no built-in workload is. */
ndlife_status add_hashlife_if_it_applies(struct bench *bench);

/* measure.c */
struct time_limits {
    unsigned repeats;
    double stepping;   /* seconds for each run */
    double soft, hard; /* clock times: no repeat begins after `soft`, and all work stops at `hard` */
    bool profile;
};
#define SPENT_BUDGET_NOTE "the time for the whole set was spent"
void measure(struct workload *workload, struct candidate *candidate, const struct time_limits *limits,
             struct result *result);

/* compare.c */
enum baseline { OVER_HASH, OVER_FASTEST_NATIVE, OVER_TWIN };
struct speed_up {
    double factor;       /* 0 if there is nothing to compare */
    bool is_lower_bound; /* the baseline was stopped at its time limit */
};
struct speed_up speed_up_of(const struct bench *bench, size_t workload, size_t candidate, enum baseline baseline);
struct crossover {
    bool was_compared, overtakes;
    uint64_t population; /* of the soup from which on it is always faster; else of the largest that was compared */
};
struct crossover crossover_of(const struct bench *bench, size_t candidate, enum baseline baseline);
size_t count_results(const struct bench *bench, enum result_status status);
/* Whether a result finished with a time that another run may well not repeat. */
bool is_noisy(const struct result *result);

/* answer.c */
struct label workload_answer(const struct bench *bench, size_t workload);
/* Null if OpenCL ran on a GPU, or was not wanted. */
const char *hardware_remark(const struct platform *platform);

/* names.c */
const char *status_name(enum result_status status);
struct label candidate_label(const struct candidate *candidate);
struct workload_title {
    char text[PATH_MAX + 2 * NAME_BYTES];
};
struct workload_title workload_title(const struct workload *workload);

/* chart.c */
ndlife_status check_charts(ndlife_context *context, const struct path_list *paths);
ndlife_status save_charts(const struct bench *bench, ndlife_context *context);

/* table.c and report.c */
struct bench_format {
    /* Each may be null. */
    void (*begin)(const struct bench *bench);
    void (*workload)(const struct bench *bench, size_t workload);
    void (*end)(const struct bench *bench);
};
extern const struct bench_format bench_table, bench_csv, bench_json;

#endif
